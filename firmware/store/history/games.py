"""Stored games with today's names put back in."""

from collections.abc import Mapping
from datetime import tzinfo
from typing import Literal

from msgspec import Struct

from firmware.store.entries import PAST_THE_LAST
from firmware.store.history import changes, words
from firmware.store.history.changes import Change
from firmware.store.history.nights import local_time
from firmware.store.regulars import named, names_of, some_names
from firmware.store.result_reader import SELECT, ResultReader
from firmware.store.results import FIRST_KIND, Outcome, read_outcome
from firmware.table.results import Move
from firmware.table.snapshot import Buy
from rules.actions import InTurn
from rules.dice import Faces
from rules.house import House
from rules.notation import write_action, write_name, write_names

StepKind = Literal["throw", "foul", "stand", "skip", "other"]
_STEP_KINDS: Mapping[str, StepKind] = {
    "toss": "throw",
    "throw": "throw",
    "foul": "foul",
    "stand": "stand",
    "skip": "skip",
}


class Summary(Struct, frozen=True):
    """`ended` is ISO 8601, in the bar's zone. `horses` says who each was on. `words` says who bought what."""

    game: int
    ended: str
    players: list[str]
    out: list[str]
    horses: list[str]
    buys: list[Buy]
    loser: str
    house: House
    kind: str
    title: str
    marks: list[str]
    words: str
    changes: list[Change]


class Page(Struct, frozen=True):
    """Newest first. Ask for the games `before` that id to get the next page; None on the last.

    `changes` are those that belong to none of these games: to one with no result, or to the whole record.
    `notices` say what could not be read.
    """

    games: list[Summary]
    before: int | None
    changes: list[Change]
    notices: list[str]


class Step(Struct, frozen=True):
    """`text` is the move as a transcript has it, and `calls` what the referee said. `words` tells both."""

    player: str
    kind: StepKind
    kept: Faces
    thrown: Faces
    text: str
    calls: str
    picture: int | None
    words: str


class Game(Struct, frozen=True):
    summary: Summary
    steps: list[Step]
    notices: list[str]


class GameReader:
    def __init__(self, reader: ResultReader, zone: tzinfo | None, titles: Mapping[str, str]) -> None:
        self._reader, self._db, self._zone, self._titles = reader, reader.db, zone, titles

    def page(self, before: int | None, limit: int) -> Page:
        before = PAST_THE_LAST if before is None else before
        query = f"{SELECT} WHERE game < ? ORDER BY game DESC LIMIT ?"
        rows = self._db.execute(query, (before, limit + 1)).fetchall()
        oldest = rows[limit - 1][0] if len(rows) > limit else None
        changed = changes.of_games(self._db, oldest or 0, before, self._zone)
        games = self._summaries(list(self._reader.read(rows[:limit], read_outcome)), changed)
        shown = {game.game for game in games}
        others = [change for change in reversed(changed) if change.game not in shown]
        self._reader.check_entries(oldest or 0, before)
        return Page(games, oldest, others, self._reader.notices)

    def game(self, game: int) -> Game:
        ended_at, outcome, moves = self._reader.whole(game)
        changed = changes.of_games(self._db, game, game + 1, self._zone)
        (summary,) = self._summaries([(game, ended_at, outcome)], changed)
        # A farm has no step of its own: it shows as the kept dice of the throw that follows.
        steps = [_step(move, summary.players) for move in moves if move.kind != "farm"]
        self._reader.check_entries(game, game + 1)
        return Game(summary, steps, self._reader.notices)

    def transcript(self, game: int) -> str:
        """The text that `dicecup score` referees to the same game, with the calls as comments."""
        _, outcome, moves = self._reader.whole(game)
        names = names_of(self._db, outcome.players)
        lines = [] if outcome.kind == FIRST_KIND else [f"game: {outcome.kind}"]
        lines.append(f"players: {write_names(tuple(names[: outcome.starters]))}")
        if outcome.first is not None:
            lines.append(f"first: {write_name(names[outcome.first])}")
        if str(outcome.house):
            lines.append(f"house: {outcome.house}")
        lines.append("")
        # A toss is left out if somebody else came out all the same.
        lines += [_line(move, names) for move in moves if move.kind != "toss" or outcome.first is None]
        return "\n".join(lines) + "\n"

    def _summaries(self, games: list[tuple[int, float, Outcome]], changed: list[Change]) -> list[Summary]:
        known = some_names(self._db, [player for _, _, outcome in games for player in outcome.players])
        return [self._summary(*game, named(game[2].players, known), changed) for game in games]

    def _summary(
        self, game: int, ended_at: float, outcome: Outcome, names: list[str], changed: list[Change]
    ) -> Summary:
        return Summary(
            game=game,
            ended=local_time(ended_at, self._zone),
            players=names,
            out=[names[place] for place in outcome.out],
            horses=[names[place] for place in outcome.horses],
            buys=[Buy(names[place], for_whom, why) for place, for_whom, why in outcome.buys],
            loser=names[outcome.loser],
            house=outcome.house,
            kind=outcome.kind,
            title=self._titles.get(outcome.kind, outcome.kind),
            marks=[names[place] for place in outcome.marks],
            words=words.purchases(outcome, names),
            changes=[change for change in changed if change.game == game],
        )


def _line(move: Move, names: list[str]) -> str:
    action = move.action(names)
    line = write_action(action)
    if isinstance(action, InTurn):
        line = f"{write_name(names[move.up])}: {line}"
    return f"{line:<24}  # {move.calls.format(*names)}" if move.calls else line


def _step(move: Move, names: list[str]) -> Step:
    kind = _STEP_KINDS.get(move.kind, "other")
    thrown = kind in ("throw", "foul")
    blanks = [f"{{{place}}}" for place in range(len(names))]
    return Step(
        player=names[move.players[0] if move.players and move.kind != "seats" else move.up],
        kind=kind,
        kept=move.farm if thrown else (),
        thrown=move.faces if kind == "throw" else (),
        text=write_action(move.action(blanks)).format(*names),
        calls=move.calls.format(*names),
        picture=move.picture if thrown else None,
        words=words.move(move, names),
    )
