"""What may be tapped. Nothing is offered that has not been tried on a copy of the table."""

from collections.abc import Iterable, Iterator

from msgspec import structs

from firmware.table import commands as c
from firmware.table.display.events import name_step, name_undo
from firmware.table.players import name_of
from firmware.table.plays import faces_of
from firmware.table.session.out_of_step import explanations, state_before, states_for_a_missed_throw
from firmware.table.session.session import Session
from firmware.table.snapshot import Choice, HeldChoices, Question, Shown
from firmware.table.validation import Validator
from rules import actions
from rules.dice import without
from rules.words import listed


def accepted(table: Validator, choices: Iterable[Choice]) -> tuple[Choice, ...]:
    return tuple(choice for choice in choices if table.accepts(choice.command))


def offers(table: Validator) -> dict[str, Choice]:
    log, session = table.log, table.session
    wanted = {
        "undo": Choice(f"Undo {name_undo(log)}", c.Undo()),
        "redo": log.to_redo and Choice(f"Redo {name_step(log.to_redo)}", c.Redo()),
        "stand": Choice("Stand", c.Stand()) if session and not session.question else None,
        "skip": Choice("Skip this turn", c.Skip()),
        "rematch": Choice("Rematch", c.Rematch()),
        "pause": None if log.paused or log.held else Choice("Pause", c.Pause()),
        "resume": None if log.counting_down else Choice("Resume", c.Resume()),
        "abandon": Choice("Abandon", c.Abandon(), "The game ends with no loser. Undo brings it back."),
        "last_names": session and _last_names(table, session),
    }
    return {name: choice for name, choice in wanted.items() if choice and table.accepts(choice.command)}


def question(table: Validator, session: Session) -> Question | None:
    """Where the throw contradicts the table, the table's own mistakes are the first answers."""
    asked = session.question
    if asked is None or session.abandoned:
        return None
    choices = asked.choices
    if asked.kind == "out_of_step":
        # That nothing went wrong comes second, where the display always has room for it.
        miscounts = explanations(session)
        choices = (*miscounts[:1], choices[0], *miscounts[1:], *choices[1:])
    elif session.asked_for == "fault":
        choices = (*explanations(session), *choices)
    elif session.asked_for == "stand":
        choices += explanations(session)
    elif asked.kind == "farm" and (throw := session.plays[asked.throw].throw).kept:
        *farms, void = choices
        missed = explanations(session)
        # One die may be misread, but hardly two.
        strangers = without(faces_of(throw.kept), session.position.dice)
        missed_first = throw.after_gap or len(strangers) > 1
        choices = (*missed, *farms, void) if missed_first else (*farms, *missed, void)
    elif asked.kind == "after_end" and session.lying is not None:
        choices += tuple(_other_stand(session, session.shown[session.lying]))
    return structs.replace(asked, choices=accepted(table, choices))


def seat_choices(table: Validator, session: Session, seat: int) -> tuple[Choice, ...]:
    name, choices = session.roster.names[seat], []
    if table.accepts(c.Leave(seat)):
        loser = session.state.play(actions.Leave(name))[0].position.loser
        choices.append(
            Choice("Leave the game", c.Leave(seat), f"That ends the game: {loser} buys." if loser else "")
        )
    return (
        *choices,
        *accepted(table, [Choice("Concede", c.Concede(seat), f"{name} loses the game and buys.")]),
    )


def held_choices(table: Validator) -> tuple[HeldChoices, ...]:
    def ways(id: int) -> tuple[Choice, ...]:
        return accepted(
            table, (Choice("Resume from here", c.Resume(id)), Choice("Rematch from here", c.Rematch(id)))
        )

    return tuple(HeldChoices(row.id, ways(row.id)) for row in table.log.held)


def overrule(table: Validator, foul: Shown) -> tuple[Choice, ...]:
    return accepted(table, [Choice("It was fine: count it", c.Count(foul.id))])


def throw_choices(table: Validator, id: int) -> tuple[Choice, ...]:
    """Each way of putting that throw right that would change it, but for correcting its dice."""
    session = table.session
    if session is None or id not in session.shown:
        return ()
    shown = session.shown[id]
    choices = [*_other_stand(session, shown)]
    if shown.status == "foul":
        choices.append(Choice("It was fine: count it", c.Count(id)))
    elif shown.status in ("void", "asked"):
        choices.append(Choice("It counts", c.Count(id)))
    if shown.status != "void":
        choices.append(Choice("Didn't count", c.Void(id)))
    for seat in session.seating:
        credit = c.Credit(id, seat)
        if seat != shown.seat and session.after(credit).shown[id].seat == seat:
            choices.append(Choice(f"That was {session.roster.names[seat]}'s", credit))
    changing = [choice for choice in accepted(table, choices) if _changes(session, shown, choice)]
    return (*changing, *accepted(table, _missed(session, shown)))


def _changes(session: Session, shown: Shown, choice: Choice) -> bool:
    assert isinstance(choice.command, c.Amendment)
    after = session.after(choice.command).shown[shown.id]
    return (after.status, after.seat, after.hand, after.reason) != (
        shown.status,
        shown.seat,
        shown.hand,
        shown.reason,
    )


def _other_stand(session: Session, shown: Shown) -> Iterator[Choice]:
    if shown.stood is not None:
        player = state_before(session, shown.id).position.up
        label = f"That was {player} shaking again" if shown.stood else f"{player} had stood"
        yield Choice(label, c.Stood(shown.id, not shown.stood))


def _missed(session: Session, shown: Shown) -> Iterator[Choice]:
    if shown.status in ("counted", "foul", "asked"):
        for state in states_for_a_missed_throw(session, shown.id):
            player = str(state.position.up)
            missed = c.Missed(shown.id, session.roster.seats[player])
            yield Choice(f"Missed {player}'s throw before this", missed, dice=state.position.dice_in_play)


def _last_names(table: Validator, session: Session) -> Choice | None:
    if max(session.roster.players.values()) >= 0 or not session.began.last_named:
        return None
    names = tuple(name_of(player, table.regulars) or "" for player in session.began.last_named)
    return Choice(f"We're {listed(filter(None, names))}", c.RenameAll(names)) if any(names) else None
