"""Draws up a snapshot."""

from collections.abc import Sequence
from dataclasses import dataclass

from msgspec import structs

from firmware.table import commands as c
from firmware.table.display import offers
from firmware.table.display.board import board, plate
from firmware.table.display.felt import FeltView, tray, welcome
from firmware.table.display.wording import Wording
from firmware.table.entries import Held, Row
from firmware.table.players import HOUSE, MOST
from firmware.table.session.session import Session
from firmware.table.snapshot import Board, Event, Felt, Plate, Seat, Shown, Snapshot, Turn
from firmware.table.validation import Validator
from firmware.table.walk_up import Toss, WalkUp, next_step
from rules.words import capital


@dataclass(frozen=True)
class Drawing:
    """`latest` is what came of the newest throw or command. `toss` is one that may yet begin a game."""

    table: Validator
    latest: Sequence[Event]
    toss: Toss | None
    bar_code: bool
    walk_up: WalkUp

    def finish(self, now: Snapshot) -> Snapshot:
        """Adds the game, what may be tapped and what is drawn to what the table alone knows."""
        table, session = self.table, self.table.session
        words = Wording(session.game if session else next(iter(table.games.values())), self.bar_code)
        otherwise = now.advice and now.advice.otherwise
        if now.advice and otherwise and not table.accepts(otherwise.command):
            now = structs.replace(now, advice=structs.replace(now.advice, otherwise=None))
        now = structs.replace(
            now,
            kind=words.game.name,
            title=words.game.title,
            held=tuple(_summarized(held_view(row, session, self.toss), words) for row in table.log.held),
            offers=offers.offers(table),
            held_choices=() if self.toss or now.countdown else offers.held_choices(table),
        )
        if session:
            now = _with_game(now, table, session, words)
        if self.toss:
            now = structs.replace(now, plate=Plate("Anybody else?", next_step(self.toss, table.games)))
            return _with_toss(now, self.toss, Wording(self.toss.session.game, self.bar_code))
        if session is None or session.abandoned:
            felt = welcome(now.held, self._next_game(now))
            chalked = Board(words.game.title, notice=words.game.summary(table.house))
        else:
            felt, chalked = FeltView(table, session, now, self.latest, words).felt(), board(session, words)
        return structs.replace(
            now, felt=felt, board=chalked, plate=plate(now, session, words, self._next_game(now))
        )

    def _next_game(self, now: Snapshot) -> str:
        if self.walk_up == "off":
            return ""
        if self.walk_up == "rematch" and now.loser and "rematch" in now.offers:
            return f"{now.loser} shakes for a rematch"
        usual = next(iter(self.table.games.values()))
        return (
            "Each toss one die to play" if usual.name == now.kind else f"Each toss one die for {usual.title}"
        )


def held_view(row: Row, session: Session | None, toss: Toss | None) -> Shown:
    """It has a player if the table knows whose it will be."""
    assert isinstance(row.entry, Held)
    throw, seat, player = row.entry.throw, row.entry.seat, None
    if toss and row.id in toss.session.shown:
        seat, player = toss.session.shown[row.id].seat, toss.session.shown[row.id].player
    elif session and seat:
        player = session.roster.names.get(seat)
    foul = "unsure" if throw.unsure else throw.foul
    return Shown(
        row.id, "held", throw.thrown, throw.kept, seat, player, throw.tossed, foul, picture=row.entry.picture
    )


def _summarized(shown: Shown, words: Wording) -> Shown:
    return structs.replace(shown, summary=words.summary(shown))


def _with_game(now: Snapshot, table: Validator, session: Session, words: Wording) -> Snapshot:
    view, throws = session.state.view, tuple(_summarized(shown, words) for shown in session.shown.values())
    seated = tuple(session.roster.seats[name] for name in session.position.seats)
    return structs.replace(
        now,
        phase="idle" if session.abandoned else view.phase,
        game=session.id,
        house=session.began.house,
        seats=tuple(_seat(table, session, seat) for seat in session.seating),
        turn=_turn(session, can_stand="stand" in now.offers),
        tie_break=view.tie_break,
        mark=view.mark if session.is_open else None,
        tally=view.tally,
        has_odds=view.has_odds and session.is_open,
        loser=session.position.loser,
        buys=view.buys,
        showing=next((shown for shown in reversed(throws) if shown.status != "void"), None),
        throws=throws,
        question=offers.question(table, session),
        can_join=table.accepts(c.Join()),
        can_add=not session.abandoned and max(len(session.roster.starters), len(session.at_the_table)) < MOST,
        can_reseat=table.accepts(c.Seats(seated)),
        can_tap_in=table.accepts(c.TapIn(kept=session.position.farms[0], foul="cocked")),
        can_fix=bool(throws) and not session.abandoned,
    )


def _with_toss(now: Snapshot, toss: Toss, words: Wording) -> Snapshot:
    """Only those who have tossed are on the board."""
    session = toss.session
    shown = session.shown[toss.rows[-1].id]
    faces = {one.seat: one.thrown[0].face for one in session.shown.values() if one.status == "counted"}
    rows = (
        structs.replace(row, up=False, die=faces[row.seat])
        for row in board(session, words).rows
        if row.seat in faces
    )
    headline = capital(words.outcome(shown))
    felt = Felt("dice", now.held[-1], tray(shown), None, headline, f"for {shown.player or 'nobody'}")
    return structs.replace(now, felt=felt, board=Board("High die starts", tuple(rows)))


def _seat(table: Validator, session: Session, seat: int) -> Seat:
    name, position, view = session.roster.names[seat], session.position, session.state.view
    return Seat(
        seat=seat,
        name=name,
        house=session.roster.players[seat] == HOUSE,
        out=position.out.index(name) + 1 if name in position.out else None,
        left=name in position.left or (seat in session.departed and not session.is_open),
        horses=view.horses.count(name),
        hand=view.hands.get(name),
        toss=view.tosses.get(name),
        sitting_out=name not in position.seats,
        choices=offers.seat_choices(table, session, seat),
    )


def _turn(session: Session, *, can_stand: bool) -> Turn | None:
    position = session.position
    if position.up is None or session.abandoned:
        return None
    return Turn(
        seat=session.roster.seats[position.up],
        player=position.up,
        shakes=position.shakes,
        shakes_left=position.shakes_left,
        dice=position.dice,
        farm=position.farm,
        farms=tuple(sorted(position.farms, key=lambda farm: (len(farm), farm))),
        hand=session.state.view.hand,
        can_stand=can_stand,
        dice_in_play=position.dice_in_play,
        waiting=position.waiting,
        farm_rule=session.game.farm_rule(session.began.house),
        fouled=session.foul is not None and not position.can_stand,
    )
