"""The odds in a line, for any game."""

import rules
from firmware.table.snapshot import Odds
from rules.dice import write_dice


def worded(odds: rules.Odds, player: str, of: str, keep: str) -> Odds:
    """Such as "Ann: 68% to win this horse. Best: farm 1-1"."""
    # Only what is certain may be shown as certain.
    percent = min(99, max(1, round(odds.win * 100))) if 0 < round(odds.win, 12) < 1 else round(odds.win * 100)
    text = f"{player}: {percent}% {of}"
    if odds.best == "stand":
        text += ". Best: stand"
    elif odds.best is not None:
        text += f". Best: {f'{keep} {write_dice(odds.best)}' if odds.best else 'shake all five'}"
    return Odds(player, odds.win, odds.best, text)
