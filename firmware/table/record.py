"""What the table needs of a journal, and how a game's ending is written for it."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, Protocol

from msgspec import structs

from firmware.table.entries import Row
from firmware.table.interface import Game, Games, Position, Ruling
from firmware.table.log import Log
from firmware.table.results import Move, MoveKind, Result, Unfinished
from firmware.table.session.progress import Act, Opening
from firmware.table.session.session import Session
from rules import actions
from rules.actions import ECHOES
from rules.house import House
from rules.words import NUMBERS

Ending = Result | Unfinished | None

_KINDS: Mapping[type[actions.Action], MoveKind] = {
    actions.Throw: "throw",
    actions.Farm: "farm",
    actions.Stand: "stand",
    actions.Foul: "foul",
    actions.Skip: "skip",
    actions.Join: "join",
    actions.Leave: "leave",
    actions.Seats: "seats",
    actions.Concede: "concede",
}
_MISSED = "The camera missed a throw here, and this stands in for it"


class Record(Protocol):
    """`recent` has the rows of the last two games as they were at opening."""

    recent: list[Row]
    regulars: dict[int, str | None]
    last_id: int

    def enrol(self, name: str) -> int: ...

    def write(self, rows: Sequence[Row], game_results: Mapping[int, Ending]) -> None:
        """An ending of None withdraws that game's."""


def ending_from(rows: Sequence[Row], games: Games) -> Ending:
    """Of the last game in those rows. Raises `ValueError` or `LookupError` if they cannot be replayed."""
    log = Log(rows)
    return ending_of(Session(log.steps(), {}, games), log.throws[log.game]) if log.game else None


def ending_of(
    session: Session, throws: int, left_as: Literal["abandoned", "replaced"] | None = None
) -> Ending:
    """`throws` counts undone ones too. A game that is no longer the table's was `left_as` something."""
    if session.may_be_fiddling:
        return None
    if session.position.loser is not None:
        return _result(session)
    why = "abandoned" if session.abandoned else left_as
    return _unfinished(session, why, throws) if why and throws else None


def refereed(
    game: Game[Any],
    house: House,
    opening: Opening,
    ids: Mapping[str, int],
    pictured: Sequence[tuple[actions.Action, int | None]],
    ended_by: int,
) -> Result:
    """Plays the actions of a finished game with places for names, so that no name is stored in its calls."""
    starters, first = opening
    joined = (action.player for action, _ in pictured if isinstance(action, actions.Join))
    named = {name: place for place, name in enumerate(dict.fromkeys((*starters, *joined)))}
    blanks = [f"{{{place}}}" for place in named.values()]
    place = {blank: place for place, blank in enumerate(blanks)}
    state = game.start(blanks[: len(starters)], None if first is None else blanks[named[first]], house)
    moves = []
    for action, picture in pictured:
        position = game.position(state)
        move = _move(action, position, place[str(position.up)], named, picture)
        state, rulings = game.play(state, move.action(blanks))
        moves.append(structs.replace(move, calls=_calls(rulings)))
    position, view = game.position(state), game.view(state)
    return Result(
        kind=game.name,
        ended_by=ended_by,
        players=tuple(ids[name] for name in named),
        starters=len(starters),
        first=None if first is None else named[first],
        house=house,
        turns=tuple((place[player], hand.code, hand.shakes) for player, hand in view.turns),
        out=tuple(place[player] for player in position.out),
        left=tuple(place[player] for player in position.left),
        horses=tuple(place[player] for player in view.horses),
        marks=tuple(place[player] for player in view.marks),
        buys=tuple((place[buy.buyer], buy.for_whom, buy.why) for buy in view.buys),
        loser=place[str(position.loser)],
        moves=tuple(moves),
        one_drink=game.one_drink,
    )


def _result(session: Session) -> Result:
    def picture(act: Act) -> int | None:
        thrown = isinstance(act.action, actions.Throw | actions.Foul)
        return session.plays[act.id].seen.picture if thrown else None

    ids = {name: session.roster.players[seat] for name, seat in session.roster.seats.items()}
    pictured = [(act.action, picture(act)) for act in session.acts]
    result = refereed(session.game, session.began.house, session.opening, ids, pictured, session.acts[-1].id)
    moves = (
        structs.replace(move, calls=_MISSED) if _stands_in(session, act) else move
        for act, move in zip(session.acts, result.moves, strict=True)
    )
    starters = session.opening[0]
    tosses = (
        _move(act.action, act.state.position, starters.index(str(act.state.position.up)), {}, picture(act))
        for act in session.overruled_tosses
    )
    return structs.replace(result, moves=(*tosses, *moves))


def _stands_in(session: Session, act: Act) -> bool:
    missed = act.id in session.shown and session.shown[act.id].status == "missed"
    return missed and isinstance(act.action, actions.Throw | actions.Skip)


def _move(
    action: actions.Action, position: Position, up: int, places: Mapping[str, int], picture: int | None
) -> Move:
    named = actions.players_named(action)
    return Move(
        kind="toss" if position.tossing and isinstance(action, actions.Throw) else _KINDS[type(action)],
        up=up,
        faces=action.faces if isinstance(action, actions.Throw | actions.Farm) else (),
        farm=position.farm,
        foul=action.code if isinstance(action, actions.Foul) else None,
        players=tuple(places[name] for name in named),
        picture=picture,
    )


def _calls(rulings: Sequence[Ruling]) -> str:
    return ". ".join(ruling.call for ruling in rulings if ruling.kind not in ECHOES)


def _unfinished(session: Session, why: Literal["abandoned", "replaced"], throws: int) -> Unfinished:
    roster, position, view = session.roster, session.position, session.state.view
    blank = {roster.names[seat]: f"{{{place}}}" for place, seat in enumerate(session.seating)}
    standing = [f"{blank[name]} was out." for name in position.out]
    for name in dict.fromkeys(view.horses):
        horses = view.horses.count(name)
        standing.append(f"{blank[name]} had {'a horse' if horses == 1 else f'{NUMBERS[horses]} horses'}.")
    standing += [
        f"{blank[name]} had {hand.words}." for name, hand in view.hands.items() if name not in position.out
    ]
    standing.append(f"{blank[str(position.up)]} was up{f', with {view.hand.words}' if view.hand else ''}.")
    players = tuple(roster.players[seat] for seat in session.seating)
    return Unfinished(why, session.game.name, players, throws, " ".join(standing))
