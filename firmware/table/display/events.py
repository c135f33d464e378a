"""What there is to announce after each entry, so that nothing is announced twice."""

from msgspec import structs

from firmware.table import commands as c
from firmware.table import entries as e
from firmware.table.display.differences import ROUTINE, differences, new_outcomes
from firmware.table.interface import Ruling
from firmware.table.log import Log
from firmware.table.plays import faces_of
from firmware.table.session.session import Session
from firmware.table.snapshot import Event, Shown
from rules.dice import write_dice
from rules.words import capital

_NOT_COUNTED = {
    "void": "not counted",
    "asked": "in question",
    "queued": "waiting",
    "early": "waiting for its turn",
}
_STEPS: dict[type[e.Entry], str] = {
    e.Began: "the new game",
    c.Stand: "the stand",
    c.ShakeAgain: "shaking again",
    e.Skipped: "the skip",
    e.Joined: "joining",
    c.Leave: "leaving",
    c.Seats: "the new seats",
    e.Renamed: "the new name",
    e.RenamedAll: "the new names",
    c.Keep: "keeping the game",
    c.Concede: "conceding",
    c.Abandon: "abandoning the game",
    c.Missed: "the missed throw",
}


def events_of(row: e.Row, before: Session | None, session: Session | None, step: str) -> list[Event]:
    """`step` names what an undo or redo moved. The events are not yet numbered."""
    entry = row.entry
    if isinstance(entry, e.Held):
        return [] if entry.seat else [Event(0, "held", "Held, not counted", throw=row.id)]
    if session is None or isinstance(entry, e.Renamed | e.RenamedAll | c.Keep | e.CountdownStopped):
        return []
    events = _headline(row, before, session, step)
    if before and before.id == session.id:
        told = len(before.rulings)
        # An answer lets the queued throws be called for the first time. A correction calls the difference.
        goes_on = len(session.rulings) > told and session.rulings[:told] == before.rulings
        if goes_on and not isinstance(entry, e.Undone | e.Redone):
            events = [
                called(session, id, ruling)
                for id, ruling in session.rulings[told:]
                if _was_seen(session, id, ruling)
            ]
        elif session is not before:
            events += [called(session, id, ruling) for id, ruling in new_outcomes(before, session)]
    question = session.question
    if question and not (before and before.question and before.question.text == question.text):
        player = session.shown[question.throw].player
        events.append(Event(0, "question", "One question", question.text, player, throw=question.throw))
    return events


def _was_seen(session: Session, id: int, ruling: Ruling) -> bool:
    """What stands in for a throw that nobody remembers is not called, but what comes of it is."""
    return ruling.kind not in ROUTINE or id not in session.shown or session.shown[id].status != "missed"


def called(session: Session, id: int, ruling: Ruling) -> Event:
    throw = id if id in session.shown else None
    return Event(0, ruling.kind, ruling.call, ruling.reason, ruling.player, ruling.hand, throw, ruling.say)


def changes_made(before: Session | None, session: Session) -> tuple[str, ...]:
    """What a correction did to the throws that had been called, and to the outcome."""
    if (
        before is None
        or before.id != session.id
        or before.roster.players.items() - session.roster.players.items()
    ):
        return ()
    throws = [
        f"Throw {number} was {_ruling(old)}; now it is {_ruling(new)}."
        for number, new in enumerate(session.shown.values(), 1)
        if (old := before.shown.get(new.id)) and old.status not in ("asked", "queued")
        if _ruling(old) != _ruling(new)
    ]
    return (
        (*throws, *(one.text for one in differences(before, session)))
        if throws or not before.question
        else ()
    )


def name_undo(log: Log) -> str | None:
    row = e.Row(0, log.game, log.pending.thrown()) if log.pending else log.to_undo
    return None if row is None else name_step(row)


def name_step(row: e.Row) -> str:
    """For "Undo ...": the step in a few words."""
    if isinstance(row.entry, e.Thrown):
        thrown = row.entry.throw.thrown
        return f"the throw of {write_dice(faces_of(thrown))}" if thrown else "the throw"
    return _STEPS.get(type(row.entry), "the correction")


def _headline(row: e.Row, before: Session | None, session: Session, step: str) -> list[Event]:
    up = session.position.up
    match entry := row.entry:
        case e.Began():
            opening = "One die each, from the hand" if session.position.tossing else f"{up} comes out"
            return [Event(0, "game", "New game", f"{opening}.", up)]
        case e.Paused(why):
            idle = "Nobody has thrown for a while. " if why == "idle" else ""
            return [Event(0, "paused", "Paused", f"{idle}Throws are held until the game is resumed.")]
        case e.Resumed():
            return [Event(0, "resumed", "Game on", f"{up} is up.", up)]
        case e.CountdownBegan(has_thrown=True):
            return [Event(0, "countdown", f"Did {up} stand?", "If so, that throw ends the game.", up)]
        case e.CountdownBegan():
            return [
                Event(0, "countdown", f"Does {up} stand?", f"{up} picked up the dice, and would lose.", up)
            ]
        case c.Abandon():
            return [Event(0, "abandoned", "Game abandoned", "Nobody buys.")]
        case e.Undone():
            return [
                _with_differences(
                    Event(0, "undone", "Undone", f"{capital(step)} is taken back."), before, session
                )
            ]
        case e.Redone():
            return [
                _with_differences(Event(0, "redone", "Redone", f"{capital(step)} is back."), before, session)
            ]
        case e.Joined(seat=seat, forgotten=True):
            event = Event(0, "corrected", f"Corrected: {session.roster.names[seat]} is playing too")
            return [_with_differences(event, before, session, "The throws are kept.")]
        case e.Corrected() | c.Correct() | c.Count() | c.Void() | c.Credit() | c.Stood() | c.Missed():
            command = entry.correct if isinstance(entry, e.Corrected) else entry
            shown = session.shown[row.id if isinstance(command, c.Missed) else command.throw]
            event = Event(
                0, "corrected", f"Corrected: {_ruling(shown)}", "", shown.player, shown.hand, shown.id
            )
            return [_with_differences(event, before, session, _other_throws(before, session, shown.id))]
    return []


def _with_differences(event: Event, before: Session | None, session: Session, otherwise: str = "") -> Event:
    found = list(differences(before, session))
    # A new loser says all that there is to say of horses, and the felt has little room.
    if before and session.position.loser not in (None, before.position.loser):
        found = [difference for difference in found if not difference.of_horses]
    reason = " ".join([event.reason, *(difference.text for difference in found)]).strip() or otherwise
    return structs.replace(event, reason=reason, say=tuple(phrase for one in found for phrase in one.say))


def _other_throws(before: Session | None, session: Session, id: int) -> str:
    earlier = before.shown if before else {}
    others = sum(
        new.id != id and new.id in earlier and _ruling(earlier[new.id]) != _ruling(new)
        for new in session.shown.values()
    )
    if not others:
        return "Nothing else changes."
    return "One other throw changes with it." if others == 1 else f"{others} other throws change with it."


def _ruling(shown: Shown) -> str:
    if shown.status in _NOT_COUNTED:
        return _NOT_COUNTED[shown.status]
    if shown.foul or shown.status == "missed":
        return f"{shown.player}'s {'foul' if shown.foul else 'missed throw'}"
    return f"{shown.player}'s {shown.hand.words if shown.hand else write_dice(faces_of(shown.thrown))}"
