"""Whose throw it was: what people said, or else what the dice and the arm show."""

from dataclasses import replace

from msgspec import structs

from firmware.table.plays import Play
from firmware.table.session import questions
from firmware.table.session.inference import in_doubt, one_short, took_all
from firmware.table.session.judging import judge
from firmware.table.session.progress import Act, Progress
from rules import actions


def rule(so_far: Progress, play: Play) -> None:
    if so_far.question:
        so_far.show(play, "void" if play.void else "queued")
        so_far.question = structs.replace(so_far.question, queued=so_far.question.queued + (not play.void))
        return
    if not so_far.game.farming:
        play = replace(play, throw=structs.replace(play.throw, kept=()))
    if play.stood and so_far.position.can_stand:
        so_far.act(play.id, actions.Stand())
    if play.void:
        so_far.show(play, "void", reason="It didn't count.")
    elif play.throw.tossed and not so_far.position.tossing:
        so_far.show(play, "void", reason="The toss was over.")
    elif so_far.position.up is None:
        so_far.ask(play, questions.after_the_end(play))
    elif play.seat is None:
        _infer(so_far, play)
    else:
        _credit(so_far, play, so_far.roster.names[play.seat])


def _infer(so_far: Progress, play: Play) -> None:
    position, throw = so_far.position, play.throw
    if position.tossing and len(throw.thrown) > 1 and not throw.tossed:
        seats = {name: so_far.roster.seats[name] for name in position.seats if name not in position.left}
        return so_far.ask(play, questions.who_came_out(play, seats))
    if play.stood is not None or play.seen.by_hand or not position.can_stand:
        return judge(so_far, play)
    if not (took_all(position, throw) or _lost_a_die(so_far, play)):
        return judge(so_far, play)
    if so_far.stand_would_end and throw.thrown:
        so_far.asked_for = "stand"
        return so_far.ask(play, questions.stood_and_lost(play, str(position.up)))
    stood = _has_stood(so_far, play)
    up = so_far.state.up_after_stand if stood else position.up
    if stood and not in_doubt(throw):
        so_far.act(play.id, actions.Stand())
    return judge(so_far, replace(play, stood=stood), up)


def _has_stood(so_far: Progress, play: Play) -> bool:
    """Of the player who picked up all five dice before this throw. The arm outweighs the dice."""
    following = so_far.state.up_after_stand
    if following is None or so_far.shaking_on:
        return False
    up, seats = str(so_far.position.up), so_far.roster.seats
    thrower = so_far.arms.which(seats[up], seats[following], play.throw.arm_deg)
    if thrower is None or (thrower == seats[up] and () not in so_far.position.farms):
        return so_far.assumes_stand
    return thrower == seats[following]


def _lost_a_die(so_far: Progress, play: Play) -> bool:
    """Whether four dice are the next player's five, as against this one's with a farm in the fist."""
    if not one_short(so_far.position, play.throw) or not _has_stood(so_far, play):
        return False
    up, arm_deg = str(so_far.position.up), play.throw.arm_deg
    same_arm = so_far.arms.fits(so_far.roster.seats[up], arm_deg)
    next_arm = so_far.arms.fits(so_far.roster.seats[str(so_far.state.up_after_stand)], arm_deg)
    if same_arm is False or (same_arm and not next_arm):
        return not same_arm
    return play.seen.picked_up and up not in so_far.hides_farm


def _credit(so_far: Progress, play: Play, player: str) -> None:
    position = so_far.position
    again = position.can_stand and position.up == player == so_far.state.up_after_stand
    if again and not play.missed:
        # Whether they stood and came out again, or shook on, it is their throw.
        return _infer(so_far, play)
    if _comes_out(so_far, play, player):
        _come_out(so_far, play.id, player)
    elif player != position.up and position.can_stand and so_far.state.up_after_stand == player:
        so_far.act(play.id, actions.Stand())
    if player == so_far.position.up:
        judge(so_far, play)
    elif _may_wait(so_far, player) and not play.missed:
        so_far.early.append(play)
        so_far.show(play, "early", player, reason=f"It counts when {player}'s turn comes.")
    else:
        why = f"It was {position.up}'s turn, not {player}'s. Put the earlier throws right first."
        so_far.ask(play, questions.misfit(play, why))
    return None


def _may_wait(so_far: Progress, player: str) -> bool:
    """With one throw each, order makes no difference to a hand."""
    seat, position = so_far.roster.seats[player], so_far.position
    return position.any_order and player in position.waiting and all(p.seat != seat for p in so_far.early)


def _comes_out(so_far: Progress, play: Play, player: str) -> bool:
    """Whether the game's first flop makes this player the first, as against being out of turn."""
    position = so_far.position
    begun = any(
        isinstance(act.action, actions.InTurn) and not act.state.position.tossing for act in so_far.acts
    )
    if begun or so_far.early or player not in position.seats or player in position.left:
        return False
    if position.tossing:
        return len(play.throw.thrown) > 1
    if player == position.up or not _may_wait(so_far, player):
        return player != position.up
    playing = [name for name in position.seats if name not in position.left]
    clockwise = playing[playing.index(player) :] + playing[: playing.index(player)]
    flops = [p for p in so_far.plays.values() if not (p.void or p.throw.foul or p.throw.tossed)]
    in_turn = all(
        p.seat in (None, so_far.roster.seats[name]) for p, name in zip(flops, clockwise, strict=False)
    )
    return in_turn and so_far.opening[1] is not None


def _come_out(so_far: Progress, id: int, player: str) -> None:
    """Opens the game again with that player first. Whoever has tossed, come or gone still has."""
    position = so_far.position
    so_far.overruled_tosses += [act for act in so_far.acts if isinstance(act.action, actions.Throw)]
    so_far.acts = []
    so_far.open(position.seats, player)
    for leaver in position.left:
        so_far.acts.append(Act(id, actions.Leave(leaver), so_far.state))
        so_far.state = so_far.state.play(actions.Leave(leaver))[0]
