"""A throw and a hand in a few words, as the owner likes them."""

from dataclasses import dataclass
from typing import Any

from firmware.table.interface import Game
from firmware.table.snapshot import Hand, Shown
from rules.words import FACE, capital

FOUL_NAMES = {
    "off_mat": "Off the mat",
    "on_object": "On something",
    "stacked": "Stacked",
    "cocked": "Cocked",
    "late": "Late die",
    "missing": "Too few dice",
    "extra": "Too many dice",
}
_NOT_COUNTED = {
    "void": "didn't count",
    "asked": "in question",
    "queued": "waiting",
    "early": "out of turn",
    "held": "dice not counted",
    "missed": "not seen",
}


@dataclass(frozen=True)
class Wording:
    game: Game[Any]
    bar_code: bool

    def hand(self, hand: Hand, *, paced: bool = True) -> str:
        return self.game.hand_name(hand, bar_code=self.bar_code) + (self.game.paced(hand) if paced else "")

    def foul(self, code: str | None) -> str:
        return FOUL_NAMES.get(code or "", f"Not a {self.game.farm_name}")

    def outcome(self, shown: Shown) -> str:
        if shown.status == "foul":
            return f"foul: {self.foul(shown.foul).lower()}"
        if shown.status in _NOT_COUNTED:
            return _NOT_COUNTED[shown.status]
        if shown.hand:
            return self.hand(shown.hand)
        return " ".join(f"{'an' if die.face == 1 else 'a'} {FACE[die.face]}" for die in shown.thrown)

    def summary(self, shown: Shown) -> str:
        return f"{shown.player}: {self.outcome(shown)}" if shown.player else capital(self.outcome(shown))
