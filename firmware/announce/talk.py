"""Bar talk. A line is made of stock phrases and names, so that each can be recorded once."""

from collections.abc import Iterator, Sequence

from firmware.table.snapshot import Event, Hand
from rules.actions import FOULS
from rules.hands import ALL_HANDS
from rules.words import FACE, NUMBERS, capital

_TENS = ("", "", "twenty", "thirty", "forty", "fifty")
_TEENS = ("", "", "twelve", "thirteen", "fourteen", "fifteen", "sixteen")
_SHAKES = {2: "in two.", 3: "all day."}
_NAME, _HAND, _CALL = "{name}", "{hand}", "{call}"
_LINES = {
    "game": ("New game.",),
    "toss": (_CALL,),
    "toss_tie": ("Toss again.",),
    "starts": (_NAME, "comes out."),
    "shake": (_HAND,),
    "turn": (_NAME, _HAND),
    "foul": (_CALL, "Shake again."),
    "five_aces": ("Five aces!",),
    "out": (_NAME, "is out."),
    "tie": (_CALL,),
    "horses": ("Down to horses.", _NAME, "comes out."),
    "horse": ("A horse on", _NAME),
    "horse_apiece": ("Horse apiece!",),
    "lost": (_NAME, "buys the round!"),
    "join": (_NAME, "is in."),
    "leave": (_NAME, "has left."),
    "question": ("Hold on. Check the screen.",),
    "countdown": ("Standing on that?",),
    "corrected": ("Correction.", _HAND),
    "undone": ("Taken back.",),
    "redone": ("Put back.",),
    "paused": ("Paused.",),
    "resumed": ("Back to it.",),
    "abandoned": ("Game's off.",),
}


def line(events: Sequence[Event], *, bar_code: bool) -> list[str]:
    return [phrase for event in events for phrase in _phrases(event, bar_code)]


def stock_phrases(*, bar_code: bool) -> list[str]:
    """What may be said, but for names, the commonest first."""
    hands = [_hand_name(hand.code, str(hand), bar_code) for hand in ALL_HANDS]
    fixed = [
        phrase for phrases in _LINES.values() for phrase in phrases if phrase not in (_NAME, _HAND, _CALL)
    ]
    calls = [*FACE[1:], "One tie, all tie", "A tie", *FOULS.values()]
    return [*hands, *_SHAKES.values(), *fixed, *map(_sentence, calls)]


def _phrases(event: Event, bar_code: bool) -> Iterator[str]:
    for phrase in _LINES.get(event.kind, ()):
        if phrase == _NAME:
            yield from [event.player] if event.player else []
        elif phrase == _CALL:
            yield _sentence(event.call)
        elif phrase == _HAND:
            yield from _hand(event.hand, event.kind, bar_code) if event.hand else []
        else:
            yield phrase


def _hand(hand: Hand, kind: str, bar_code: bool) -> Iterator[str]:
    # Five aces have a line of their own.
    if hand.code != "five aces" or kind != "turn":
        yield _hand_name(hand.code, hand.words, bar_code)
        if kind == "turn" and hand.shakes in _SHAKES:
            yield _SHAKES[hand.shakes]


def _hand_name(code: str, words: str, bar_code: bool) -> str:
    if not (bar_code and code.isdigit()):
        return _sentence(words.replace("twos", "ducks"))
    count, value = map(int, code)
    return _sentence(f"{_TENS[count]}-{NUMBERS[value]}" if count > 1 else _TEENS[value])


def _sentence(words: str) -> str:
    return f"{capital(words)}."
