"""How a game is explained to somebody who has never played it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from rules.dice import Faces
from rules.house import House


@dataclass(frozen=True)
class Example:
    thrown: Faces
    caption: str
    kept: Faces = ()


@dataclass(frozen=True)
class Card:
    """One of up to six cards of How to play."""

    title: str
    text: str
    examples: tuple[Example, ...] = ()


@dataclass(frozen=True)
class Guide:
    """`blurb` is one line, for choosing the game. `goal` heads the board, and `notice` fills an idle one.

    `farm_rule` says which dice may be set aside, if any ever are, and `labels` names them by face,
    in the order in which they come.
    """

    blurb: str
    goal: str
    notice: tuple[str, ...]
    cards: tuple[Card, ...]
    farm_rule: str = ""
    labels: Mapping[int, str] = field(default_factory=dict)


def fouls_card(house: House) -> Card:
    off_mat = "off the mat, " if house.off_mat == "reroll" else ""
    return Card(
        "Fouls",
        f"A die that is {off_mat}stacked, leaning, late or lying on something is a foul. There is no "
        "penalty: shake those dice again. If the screen gets anything wrong, tap Fix a throw.",
    )
