"""One line of a transcript, read and written."""

import re

from rules.actions import Action, Concede, Farm, Foul, Join, Leave, Seats, Skip, Stand, Throw
from rules.dice import parse_dice, write_dice
from rules.errors import MalformedError
from rules.words import nearest, quoted

HEADERS = ("game", "players", "first", "house")

_VERBS = ("keep", "farm", "stand", "foul", "skip", "join", "leave", "seats", "concede")
# As in CSV, a name may stand in double quotes, with any quotes of its own doubled.
_IN_QUOTES = r'(?<![^\s:,])"(?:[^"]|"")*+"'
_NEEDS_QUOTES = re.compile(rf'[#:,"]|\bafter\b|^(?:{"|".join(HEADERS)})$', re.IGNORECASE)


def split_line(line: str) -> tuple[str | None, str]:
    """What stands before the colon, if there is one, and after it, with any comment gone.

    >>> split_line('"No. #1": keep 1-1  # two aces')
    ('"No. #1"', 'keep 1-1')
    """
    label, *rest = _split(_split(line, "#")[0], ":")
    return (label.strip(), ":".join(rest).strip()) if rest else (None, label.strip())


def parse_name(text: str) -> str:
    text = text.strip()
    return text[1:-1].replace('""', '"') if re.fullmatch(_IN_QUOTES, text) else text


def parse_names(text: str) -> tuple[str, ...]:
    return tuple(parse_name(name) for name in _split(text, ",") if name.strip())


def parse_action(text: str, speaker: str | None = None) -> Action:
    """`speaker` is the line's prefix, who leaves or concedes if nobody else is named."""
    if not text:
        raise MalformedError("Nothing follows the name. Add the dice, or what the player did.")
    word = re.match(r"[^\W\d]*", text)
    verb, rest = (word[0].lower(), text[word.end() :].strip()) if word else ("", text)
    match verb:
        case "":
            return Throw(parse_dice(rest))
        case "keep" | "farm":
            return Farm(parse_dice(rest))
        case "stand" | "skip" if rest:
            raise MalformedError(
                f"Nothing follows {verb}, which is for whoever is up. Take out {quoted(rest)}."
            )
        case "stand":
            return Stand()
        case "skip":
            return Skip()
        case "foul":
            return Foul(re.sub(r"[-\s]+", "_", rest.lower()))
        case "join":
            names = _split(rest, r"(?i:\safter\s)")
            if len(names) != 2:
                raise MalformedError("A newcomer needs a seat. Write it as: join Cy after Ann")
            return Join(parse_name(names[0]), parse_name(names[1]))
        case "seats":
            return Seats(parse_names(rest))
        case "leave" | "concede":
            if not (player := parse_name(rest) or speaker):
                raise MalformedError(f"Nobody is named. Write it as: {verb} Cy")
            return Leave(player) if verb == "leave" else Concede(player)
    if verb in HEADERS:
        raise MalformedError(f"The colon is missing. Write it as {verb}: {rest}")
    raise MalformedError(f"{quoted(text)} is neither dice nor an action. {nearest(verb, _VERBS)}")


def write_name(name: str) -> str:
    """
    >>> write_name("Ann"), write_name("Bo, Jr.")
    ('Ann', '"Bo, Jr."')
    """
    return '"' + name.replace('"', '""') + '"' if _NEEDS_QUOTES.search(name) else name


def write_names(names: tuple[str, ...]) -> str:
    return ", ".join(map(write_name, names))


def write_action(action: Action) -> str:
    match action:
        case Throw(faces):
            return write_dice(faces)
        case Farm(faces):
            return f"keep {write_dice(faces)}".rstrip()
        case Stand():
            return "stand"
        case Foul(code):
            return f"foul {code}"
        case Skip():
            return "skip"
        case Join(player, neighbour):
            return f"join {write_name(player)} after {write_name(neighbour)}"
        case Leave(player):
            return f"leave {write_name(player)}"
        case Seats(players):
            return f"seats {write_names(players)}"
        case Concede(player):
            return f"concede {write_name(player)}"


def _split(text: str, separator: str) -> list[str]:
    """Splits on the pattern wherever it is not inside a quoted name."""
    parts, start = [], 0
    for found in re.finditer(f"{_IN_QUOTES}|(?P<separator>{separator})", text):
        if found["separator"]:
            parts.append(text[start : found.start()])
            start = found.end()
    return [*parts, text[start:]]
