"""What a change did to the outcome of a game: who is out, who has a horse, who buys."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from firmware.table.interface import Ruling
from firmware.table.session.session import Session
from firmware.table.session.states import GameState
from firmware.table.snapshot import Buy
from rules.words import NUMBERS, listed

# Rulings on one action, as against what came of it.
ROUTINE = ("toss", "farm", "foul", "shake", "turn", "join", "leave", "seats")


@dataclass(frozen=True)
class Difference:
    """`say` is for the voice, where something is taken away: what is gained has a call of its own."""

    text: str
    say: tuple[str, ...] = ()
    of_horses: bool = False


def purchase(buy: Buy, *, one_drink: bool) -> str:
    """What the buyer buys."""
    if buy.why == "lost":
        return "the drink" if one_drink else "the round"
    return f"{'the whole bar a round' if buy.for_whom == 'bar' else 'the others a drink'} for {buy.why}"


def differences(before: Session | None, session: Session) -> Iterator[Difference]:
    if before is None or before.id != session.id:
        return
    names = session.roster.names
    was, now = ({seat: _standing(of, seat) for seat in names} for of in (before, session))

    def instead(key: object, verb: str, verbs: str, no_longer: str) -> Iterator[Difference]:
        new = [names[seat] for seat in names if now[seat][key] > was[seat][key]]
        old = [names[seat] for seat in names if now[seat][key] < was[seat][key]]
        if new:
            not_old = f", not {listed(old)}" if old else ""
            say = tuple(phrase for name in old for phrase in (name, f"{no_longer}."))
            yield Difference(f"{listed(new)} {verbs if new[1:] else verb}{not_old}.", say)
        else:
            yield from (Difference(f"{name} {no_longer}.", (name, f"{no_longer}.")) for name in old)

    yield from instead("out", "is out", "are out", "is still in")
    for seat, name in names.items():
        if (horses := now[seat]["horse"]) != was[seat]["horse"]:
            has = f"now has {NUMBERS[horses]} {'horses' if horses > 1 else 'horse'}."
            yield Difference(
                f"{name} {has}", (name, has) if horses < was[seat]["horse"] else (), of_horses=True
            )
    buys = {(buy.for_whom, buy.why): buy for of in (before, session) for buy in of.state.view.buys}
    for key, buy in buys.items():
        what = purchase(buy, one_drink=session.game.one_drink)
        yield from instead(key, f"buys {what}", f"buy {what}", f"no longer buys {what}")
    yield from (Difference(text) for text in session.dropped if text not in before.dropped)


def new_outcomes(before: Session, session: Session) -> Iterator[tuple[int, Ruling]]:
    """Those not called before that still hold: the latest, and any that changed how a player stands."""
    told = Counter(
        (ruling.kind, before.roster.seats.get(ruling.player or "")) for _, ruling in before.rulings
    )
    for id, ruling in session.rulings:
        seat = session.roster.seats.get(ruling.player or "")
        told[ruling.kind, seat] -= 1
        is_new = ruling.kind not in ROUTINE and told[ruling.kind, seat] < 0
        if is_new and (id == session.rulings[-1][0] or (seat and _gained(before, session, seat, id))):
            yield id, ruling


def _gained(before: Session, session: Session, seat: int, id: int) -> bool:
    """Whether that entry gave the player something which they did not have before the change."""
    name, acts = session.roster.names[seat], [act for act in session.acts if act.id == id]
    if not acts:
        return False
    gained = _held(acts[-1].state.play(acts[-1].action)[0], name) - _held(acts[0].state, name)
    return bool(gained & (_standing(session, seat) - _standing(before, seat)))


def _standing(session: Session, seat: int) -> Counter[object]:
    return _held(session.state, session.roster.names.get(seat))


def _held(state: GameState, name: str | None) -> Counter[object]:
    view = state.view
    marks = (("mark", place) for place, player in enumerate(view.marks) if player == name)
    buys = ((buy.for_whom, buy.why) for buy in view.buys if buy.buyer == name)
    return Counter(
        [*["out"] * (name in state.position.out), *["horse"] * view.horses.count(name), *marks, *buys]
    )
