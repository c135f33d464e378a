"""History in plain words."""

from collections import Counter
from collections.abc import Sequence

from firmware.store.results import FIVE_ACES, Verdict
from firmware.table.results import Move
from rules.actions import FOULS
from rules.dice import write_dice
from rules.words import listed

_ONE_DIE = ("", "an ace", "a two", "a three", "a four", "a five", "a six")


def counted(count: int, thing: str) -> str:
    return f"{count} {thing}{'' if count == 1 else 's'}"


def purchases(verdict: Verdict, names: Sequence[str]) -> str:
    """Who bought what, the loser first."""
    sentences = []
    for (place, for_whom, why), times in Counter(verdict.buys).items():
        often = {1: "", 2: ", twice"}.get(times, f", {times} times")
        if why == FIVE_ACES:
            what = "the whole bar a round" if for_whom == "bar" else "the others a drink"
            sentences.append(f"{names[place]} bought {what} for five aces{often}.")
        else:
            sentences.insert(0, f"{names[place]} bought the {'drink' if verdict.one_drink else 'round'}.")
    return " ".join(sentences)


def move(made: Move, names: Sequence[str]) -> str:
    calls = made.calls.format(*names)
    ending = "" if not calls or calls.endswith((".", "!")) else "."
    return f"{_deed(made, names[made.up], [names[place] for place in made.players])}. {calls}{ending}".strip()


def _deed(made: Move, up: str, named: Sequence[str]) -> str:
    dice = _ONE_DIE[made.faces[0]] if len(made.faces) == 1 else write_dice(made.faces)
    match made.kind:
        case "toss":
            return f"{up} tossed {dice}"
        case "throw":
            return (
                f"{up} kept {write_dice(made.farm)} and threw {dice}" if made.farm else f"{up} threw {dice}"
            )
        case "farm":
            return f"{up} kept {dice or 'nothing'}"
        case "foul":
            return f"{up}'s throw didn't count: {FOULS.get(str(made.foul), 'a foul').lower()}"
        case "stand":
            return f"{up} stood"
        case "skip":
            return f"{up} was away, and was skipped"
        case "join":
            return f"{named[0]} joined, after {named[1]}"
        case "leave":
            return f"{named[0]} left"
        case "seats":
            return f"The order became {listed(named)}"
        case "concede":
            return f"{named[0]} gave up"
