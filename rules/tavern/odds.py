"""The exact chance of not buying in a game of one turn each, when every player makes the best choices.

A player who beats the worst score so far is safe. So all that matters to the next player is that score,
how many share it, and how many are still to shake. A play-off is the same game among fewer players.
"""

from collections import defaultdict
from collections.abc import Callable
from functools import cache
from operator import itemgetter

from rules.house import OLD_TIMERS
from rules.odds import SAME_CHANCE, Odds
from rules.tavern.one_turn_each import OneTurnEach, Position

Kind = type[OneTurnEach]
Chances = dict[Position, float]
_Shake = list[tuple[float, tuple[Position, ...], Callable[[Chances], tuple[float, ...]]]]


def odds_for(state: OneTurnEach) -> Odds | None:
    """The odds of the player who is up. `best` is None where there is no choice."""
    if state.stage in ("toss", "over"):
        return None
    field = _field(type(state), _size(len(state.worst_players), len(state.waiting) - 1))
    losing = field.losing(state.worst, len(state.worst_players), len(state.waiting) - 1)[0]
    found = Odds(1 - losing[state.score], "stand") if state.can_stand else None
    has_choice = state.can_stand or len(state.legal_farms) > 1
    # Among equals, standing comes first, then the choice that leaves fewest dice to shake.
    for farm in sorted(state.legal_farms, key=len, reverse=True):
        win = 1 - losing[state.position(farm)]
        if found is None or win > found.win + SAME_CHANCE:
            found = Odds(win, farm if has_choice else None)
    return found


def _size(tied: int, to_come: int) -> int:
    """How many can still lose: those tied for worst, the player who is up, and those still to shake."""
    return tied + 1 + to_come


class _Field:
    """The chances wherever exactly `size` players can still lose.

    `fresh` is each player's chance of losing a new game among them, by their place in its order.
    """

    def __init__(self, kind: Kind, fresh: tuple[float, ...]) -> None:
        self._kind, self.fresh = kind, fresh
        self.finish = cache(self._finish)
        self.tied_loses = cache(self._tied_loses)

    def losing(self, worst: int | None, tied: int, to_come: int) -> tuple[Chances, dict[Position, Chances]]:
        """The chance that the player who is up loses from each position, and where best play leads next."""
        kind, losing, onward = self._kind, Chances(), {}
        for score in kind.scores:
            if worst is not None and kind.beats(score, worst):
                losing[score] = 0.0
            else:
                sharing = tied + 1 if score == worst else 1
                losing[score] = self._among(sharing + to_come).tied_loses(score, sharing, to_come)[-1]
        for position, shake in _shakes(kind).items():
            leads: Chances = defaultdict(float)
            for chance, choices, values_of in shake:
                values = values_of(losing)
                leads[choices[values.index(min(values))]] += chance
            losing[position] = sum(chance * losing[to] for to, chance in leads.items())
            onward[position] = leads
        return losing, onward

    def replayed(self) -> tuple[float, ...]:
        """`fresh`, worked out by playing the game through once. If all tie, the old `fresh` is used."""
        size = len(self.fresh)
        loses = [0.0] * size
        # The chance of each worst score so far and the number who share it, as the cup goes round.
        reached: dict[tuple[int | None, int], float] = {(None, 0): 1.0}
        for place in range(size):
            to_come, before, reached = size - place - 1, reached, defaultdict(float)
            for (worst, tied), so_far in before.items():
                for score, chance in self._among(_size(tied, to_come)).finish(worst, tied, to_come).items():
                    if worst is not None and self._kind.beats(score, worst):
                        reached[worst, tied] += so_far * chance
                        continue
                    sharing = tied + 1 if score == worst else 1
                    reached[score, sharing] += so_far * chance
                    later = self._among(sharing + to_come).tied_loses(score, sharing, to_come)
                    loses[place] += so_far * chance * later[-1]
        return tuple(loses)

    def _among(self, size: int) -> "_Field":
        return self if size == len(self.fresh) else _field(self._kind, size)

    def _finish(self, worst: int | None, tied: int, to_come: int) -> dict[int, float]:
        """The chance of each final score for the player who is up."""
        onward = self.losing(worst, tied, to_come)[1]
        reached: Chances = defaultdict(float, {_opening(self._kind): 1.0})
        for position, leads in reversed(onward.items()):
            for to, chance in leads.items():
                reached[to] += reached[position] * chance
        return {score: reached[score] for score in self._kind.scores if reached[score]}

    def _tied_loses(self, worst: int, tied: int, to_come: int) -> tuple[float, ...]:
        """The chance that each of those who share the worst score loses, in their order."""
        if not to_come:
            return self.fresh
        finish = self.finish(worst, tied, to_come - 1)
        better = sum(chance for score, chance in finish.items() if self._kind.beats(score, worst))
        if_better = self._among(tied + to_come - 1).tied_loses(worst, tied, to_come - 1)
        if_equal = self.tied_loses(worst, tied + 1, to_come - 1)[:-1]
        return tuple(better * a + finish.get(worst, 0) * b for a, b in zip(if_better, if_equal, strict=True))


@cache
def _field(kind: Kind, size: int) -> _Field:
    """All may tie and play again, so the answer depends on itself: it is refined until it holds."""
    field = _Field(kind, (1 / size,) * size)
    while size > 1:
        before, field = field, _Field(kind, field.replayed())
        if max(abs(a - b) for a, b in zip(before.fresh, field.fresh, strict=True)) < SAME_CHANCE:
            return before
    return field


def _opening(kind: Kind) -> Position:
    return kind(OLD_TIMERS, ()).position(())


@cache
def _shakes(kind: Kind) -> dict[Position, _Shake]:
    """What a shake may bring from every position, each position listed after all that it leads to."""
    shakes: dict[Position, _Shake] = {}

    def visit(position: Position) -> None:
        if isinstance(position, int) or position in shakes:
            return
        found = kind.choices(position)
        for choices in found:
            for choice in choices:
                visit(choice)
        # The first choice is named twice, so that `itemgetter` gives a tuple even for a single one.
        shakes[position] = [(n / found.total(), c, itemgetter(*c, c[0])) for c, n in found.items()]

    visit(_opening(kind))
    return shakes
