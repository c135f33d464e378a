"""When a throw contradicts the table, the ways in which the table's own count may have gone wrong."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from statistics import median

from msgspec import structs

from firmware.table.commands import Credit, Missed, Stood, Void
from firmware.table.plays import Play
from firmware.table.session.arms import SAME_SIDE_DEG
from firmware.table.session.session import Session
from firmware.table.session.states import GameState
from firmware.table.snapshot import Choice, Shown
from firmware.throw import Throw, degrees_apart
from rules.dice import without

# How many throws back the mistake may lie, and how many explanations are offered.
LOOK_BACK = 5
MOST_OFFERED = 3
# A pause this many times the usual has room for a throw.
LONG_PAUSE = 1.5

# Stand-ins for dice that are yet to be tapped in: between them, a poor throw and a good one in any game.
_ANY_DICE = ((2, 3, 4, 5, 6), (1, 6, 6, 6, 6), (3, 3, 3, 3, 2), (6, 5, 4, 6, 6))


@dataclass(frozen=True)
class _Explanation:
    """`likelihood` only ranks. It holds if any of the `trials` makes the throw fit."""

    likelihood: float
    choice: Choice
    trials: tuple[Credit | Missed | Stood | Void, ...]


@lru_cache(maxsize=2)
def explanations(session: Session) -> tuple[Choice, ...]:
    """Corrections after which the throw in question fits, arm and dice, the likeliest first."""
    if session.question is None:
        return ()
    play = session.plays[session.question.throw]
    ranked = []
    for explanation in _candidates(session, play):
        tried = (session.after(trial) for trial in explanation.trials)
        if after := next((after for after in tried if _fits(session, after, play)), None):
            # The throws that wait behind the question are evidence too.
            still_waiting = after.question.queued + 1 if after.question else 0
            ranked.append((still_waiting, after.arms.doubts, -explanation.likelihood, explanation.choice))
    by_label: dict[str, Choice] = {}
    for *_, choice in sorted(ranked, key=lambda entry: entry[:3]):
        by_label.setdefault(choice.label, choice)
    return tuple(by_label.values())[:MOST_OFFERED]


def _fits(session: Session, after: Session, play: Play) -> bool:
    shown = after.shown[play.id]
    if shown.seat is None or shown.foul != play.throw.foul or after.arms.moves > session.arms.moves:
        return False
    in_doubt = after.arms.in_doubt and after.arms.doubts >= session.arms.doubts
    return shown.status in ("counted", "foul", "early") and not in_doubt


def _candidates(session: Session, play: Play) -> Iterator[_Explanation]:
    order = list(session.shown)
    earlier = [session.shown[id] for id in order[: order.index(play.id)]]
    recent = [shown for shown in earlier if shown.status in ("counted", "foul")][-LOOK_BACK:]
    newest_first = [session.shown[play.id], *reversed(recent)]
    for back, shown in enumerate(newest_first):
        if not session.plays[shown.id].said_whose:
            yield from _missed_before(session, session.plays[shown.id], 1.9 - 0.3 * back)
            yield from _other_stand(session, shown, 3 - 0.5 * back)
    for back, (later, shown) in enumerate(pairwise(newest_first)):
        throws = session.plays[shown.id].throw, session.plays[later.id].throw
        if shown.status == "counted" and _threw_again(*throws):
            void, label = Void(shown.id), f"{shown.player} threw again after a foul"
            yield _Explanation(2 - 0.3 * back, Choice(label, void), (void,))
    for name in session.position.waiting:
        credit = Credit(play.id, session.roster.seats[name])
        if session.arms.fits(credit.seat, play.throw.arm_deg):
            yield _Explanation(0.5, Choice(f"{name} threw out of turn", credit), (credit,))


def _threw_again(first: Throw, second: Throw) -> bool:
    """Whether the same arm threw as many dice."""
    if first.arm_deg is None or second.arm_deg is None or len(first.thrown) != len(second.thrown):
        return False
    return degrees_apart(first.arm_deg, second.arm_deg) <= SAME_SIDE_DEG


def _other_stand(session: Session, shown: Shown, likelihood: float) -> Iterator[_Explanation]:
    if shown.stood is not None:
        player, stood = state_before(session, shown.id).position.up, Stood(shown.id, not shown.stood)
        label = f"{player} shook again" if shown.stood else f"{player} had stood"
        yield _Explanation(likelihood, Choice(label, stood), (stood,))


def _missed_before(session: Session, play: Play, likelihood: float) -> Iterator[_Explanation]:
    # People have already said that none was missed there.
    if any(other.missed and other.missed.throw == play.id and other.void for other in session.plays.values()):
        return
    likelihood += 3 * play.throw.after_gap + 1.5 * bool(after_long_pause(session, play))
    kept = tuple(die.face for die in play.throw.kept)
    for state in states_for_a_missed_throw(session, play.id):
        position, player = state.position, str(state.position.up)
        missed = Missed(play.id, session.roster.seats[player])
        if position.skip_means:
            beaten = structs.replace(missed, outcome="beaten")
            label = f"Missed {player}'s throw. {position.skip_means}"
            yield _Explanation(likelihood, Choice(label, beaten), (beaten,))
        if kept:
            went_on = structs.replace(missed, outcome="went_on")
            yield _Explanation(likelihood, Choice(f"Missed a shake of {player}'s", went_on), (went_on,))
        trials = (
            structs.replace(
                missed, thrown=(position.farm + without(dice, position.farm))[: position.dice_in_play]
            )
            for dice in _ANY_DICE
        )
        choice = Choice(f"Missed {player}'s throw: tap it in", missed, dice=position.dice_in_play)
        yield _Explanation(likelihood - 0.05, choice, tuple(trials))


def state_before(session: Session, throw: int) -> GameState:
    """Before any stand that the throw implied."""
    return next(
        (act.state for act in session.acts if act.id == throw), session.before.get(throw, session.state)
    )


def states_for_a_missed_throw(session: Session, throw: int) -> list[GameState]:
    """It was made by whoever was up before that throw or, if they had stood, by the next player."""
    state = state_before(session, throw)
    states = [state, state.after_stand] if state.position.can_stand else [state]
    return list({state.position.up: state for state in reversed(states) if state.position.up}.values())


def after_long_pause(session: Session, play: Play) -> bool | None:
    """None while the pace of this game is not known."""
    seen = [other for other in session.plays.values() if not other.seen.by_hand]
    pauses = {later.id: later.throw.t_s - earlier.throw.t_s for earlier, later in pairwise(seen)}
    pause = pauses.pop(play.id, None)
    return None if pause is None or not pauses else pause > LONG_PAUSE * median(pauses.values())
