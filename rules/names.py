"""What a player may be called."""

import unicodedata
from collections.abc import Iterable

from rules.errors import MalformedError
from rules.words import quoted

MAX_NAME = 40

# Control characters, halves of a surrogate pair, and the marks that reverse the text after them.
_UNPRINTABLE = ("Cc", "Cs")
_REVERSING = ("LRE", "RLE", "LRO", "RLO", "LRI", "RLI", "FSI")


def clean_name(text: str) -> str:
    """The name with its spacing tidied. Anything printable will do.

    >>> clean_name("  Mary   Jo ")
    'Mary Jo'
    """
    name = _tidy(text)
    if all(unicodedata.category(letter) in ("Cf", "Zs") for letter in name):
        raise MalformedError("A name is empty. Give every player a name.")
    if len(name) > MAX_NAME:
        raise MalformedError(f"The name {quoted(name)} is too long. Keep it to {MAX_NAME} letters.")
    for letter in name:
        if unicodedata.category(letter) in _UNPRINTABLE or unicodedata.bidirectional(letter) in _REVERSING:
            raise MalformedError(f"The name {quoted(name)} holds a control character. Take it out.")
    return name


def name_key(name: str) -> str:
    """Equal for names that differ only in case, spacing, a phone's apostrophe or an accent's encoding."""
    return _tidy(name).casefold().replace("\u2019", "'")


def require_distinct(names: Iterable[str]) -> None:
    seen = set()
    for name in names:
        if name_key(name) in seen:
            raise MalformedError(f"{name} is named twice. Tell two players apart with an initial.")
        seen.add(name_key(name))


def _tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())
