"""What there is to announce after each entry, so that nothing is announced twice."""

from dataclasses import dataclass, field
from typing import assert_never

import rules
from firmware.table import commands as c
from firmware.table.entries import (
    Began,
    CountdownBegan,
    CountdownStopped,
    Entry,
    Held,
    Joined,
    Paused,
    Redone,
    Renamed,
    Resumed,
    Row,
    Skipped,
    Thrown,
    Undone,
)
from firmware.table.game import Game, hand_in
from firmware.table.plays import faces_of
from firmware.table.snapshot import Event, Question, Shown
from rules.dice import write_dice
from rules.words import capital, listed

_NOT_COUNTED = {
    "void": "not counted",
    "asked": "in question",
    "queued": "waiting",
    "early": "waiting for its turn",
}


@dataclass(frozen=True)
class Before:
    """What had been called before an entry."""

    game: int = 0
    events: tuple[tuple[int, rules.Event], ...] = ()
    shown: dict[int, Shown] = field(default_factory=dict)
    state: rules.State | None = None
    question: Question | None = None

    @classmethod
    def of(cls, game: Game | None) -> "Before":
        if game is None:
            return cls()
        return cls(game.id, tuple(game.events), dict(game.shown), game.state, game.question)


def news(row: Row, before: Before, game: Game | None, step: str, changes: tuple[str, ...]) -> list[Event]:
    """`step` names what an undo or redo moved. The events are not yet numbered."""
    entry = row.entry
    if isinstance(entry, Held):
        return [Event(0, "held", "Held, not counted", throw=row.id)]
    if game is None or isinstance(entry, Renamed | CountdownStopped):
        return []
    events = _headline(entry, game, step, changes)
    told = len(before.events) if before.game == game.id else 0
    # An answer lets the queued throws be called for the first time. A correction is one call for all.
    goes_on = tuple(game.events[:told]) == before.events and len(game.events) > told
    if goes_on and not isinstance(entry, Undone | Redone):
        events = [_called(game, id, event) for id, event in game.events[told:]]
    elif game.id == before.game and before.state and game.state.loser not in (None, before.state.loser):
        events += [_called(game, id, event) for id, event in game.events if event.kind == "lost"]
    question = game.question
    if question and (not before.question or before.question.text != question.text):
        player = game.shown[question.throw].player
        events.append(Event(0, "question", "One question", question.text, player, throw=question.throw))
    return events


def changes_made(before: Before, game: Game) -> tuple[str, ...]:
    """What a correction did to the throws that had been called, and to the outcome."""
    if before.game != game.id or before.state is None:
        return ()
    lines = [
        f"Throw {number} was {_ruling(old)}; now it is {_ruling(new)}."
        for number, new in enumerate(game.shown.values(), 1)
        if (old := before.shown.get(new.id)) and old.status not in ("asked", "queued")
        if _ruling(old) != _ruling(new)
    ]
    was, now = before.state, game.state
    for title, old_names, new_names in (
        ("Out", was.out, now.out),
        ("Horses on", was.horses, now.horses),
        ("Buying", (was.loser,) if was.loser else (), (now.loser,) if now.loser else ()),
    ):
        if old_names != new_names and (lines or not before.question):
            lines.append(f"{title}: {_names(new_names)}, not {_names(old_names)}.")
    return (*lines, *game.dropped) if lines else ()


def name_step(row: Row) -> str:
    """For "Undo ...": the step in a few words."""
    match entry := row.entry:
        case Thrown(throw):
            return f"the throw of {write_dice(faces_of(throw.thrown))}" if throw.thrown else "the throw"
        case Began():
            return "the new game"
        case c.Stand():
            return "the stand"
        case c.ShakeAgain():
            return "shaking again"
        case Skipped():
            return "the skip"
        case Joined():
            return "joining"
        case c.Leave():
            return "leaving"
        case c.Seats():
            return "the new seats"
        case Renamed():
            return "the new name"
        case c.Concede():
            return "conceding"
        case c.Abandon():
            return "abandoning the game"
        case c.Correct() | c.Count() | c.Void() | c.Credit() | c.Stood():
            return "the correction"
        case Held() | Paused() | Resumed() | CountdownBegan() | CountdownStopped() | Undone() | Redone():
            return ""
    assert_never(entry)


def _headline(entry: Entry, game: Game, step: str, changes: tuple[str, ...]) -> list[Event]:
    up = game.state.up
    match entry:
        case Began():
            opening = "One die each, from the hand" if game.state.stage == "toss" else f"{up} comes out"
            return [Event(0, "game", "New game", f"{opening}.", up)]
        case Paused(why):
            idle = "Five minutes without a throw. " if why == "idle" else ""
            return [Event(0, "paused", "Paused", f"{idle}Throws are held until the game is resumed.")]
        case Resumed():
            return [Event(0, "resumed", "Game on", f"{up} is up.", up)]
        case CountdownBegan():
            return [
                Event(0, "countdown", f"Does {up} stand?", f"{up} picked up the farm, and would lose.", up)
            ]
        case c.Abandon():
            return [Event(0, "abandoned", "Game abandoned", "Nobody buys.")]
        case Undone():
            return [Event(0, "undone", "Undone", f"{capital(step)} is taken back.")]
        case Redone():
            return [Event(0, "redone", "Redone", f"{capital(step)} is back.")]
        case c.Correct() | c.Count() | c.Void() | c.Credit() | c.Stood():
            shown = game.shown[entry.throw]
            reason = " ".join(changes) or "Nothing else changes."
            call = f"Corrected: {_ruling(shown)}"
            return [Event(0, "corrected", call, reason, shown.player, shown.hand, shown.id)]
    return []


def _called(game: Game, id: int, event: rules.Event) -> Event:
    hand = None if event.hand is None else hand_in(event.hand, event.shakes)
    return Event(
        0, event.kind, event.call, event.reason, event.player, hand, id if id in game.shown else None
    )


def _ruling(shown: Shown) -> str:
    if shown.status in _NOT_COUNTED:
        return _NOT_COUNTED[shown.status]
    if shown.foul:
        return f"{shown.player}'s foul"
    return f"{shown.player}'s {shown.hand.words if shown.hand else write_dice(faces_of(shown.thrown))}"


def _names(names: tuple[str, ...]) -> str:
    return listed(names) if names else "nobody"
