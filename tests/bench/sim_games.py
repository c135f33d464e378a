"""Seeded games with fouls and nuisances, through pixels and the real reader.

    python -m tests.bench.sim_games [GAMES [FIRST_SEED]]

Each game has its own mat, dice and light, 10 to 30 frames a second with some lost, and a sensor in the cup,
under the mat or not at all.
"""

import json
import statistics
import sys
from collections import Counter
from random import Random

from firmware.engine import Engine
from firmware.replay import Referee
from firmware.sim import Bar
from firmware.sim.game import Game
from firmware.table.commands import Correct, Start, Void
from vision import Reader

NAMES = ("Ann", "Bo", "Cy", "Di", "Ed")


def play(seed, tell=print):
    """The tally of one game, and the delay of each fair call. Questions get the true answer."""
    rng = Random(seed)
    players, fps, dropped = NAMES[: rng.randint(2, 5)], rng.randint(10, 30), rng.choice((0, 0.05, 0.1))
    bar = Bar(seed, mounting=("cup", "mat", "none")[seed % 3])
    game, throws = Game(bar, players, seed), []
    tally, delays = Counter(games=1), []
    with Engine(None, Reader(bar.rig())) as engine:
        engine.apply(Start(players))
        referee = Referee(engine, guessing=False)
        for shake in game.shakes():
            throws.append((shake, []))
            for call in (
                line for frame, edges in bar.play(fps, dropped) for line in referee.see(frame, edges)
            ):
                lifted = [throw for throw in throws if throw[0].truth.lift_s <= call["t"]] or throws
                lifted[-1][1].append(call)
                if engine.snapshot.question:
                    answer(engine, lifted[-1][0].truth)
        tally["results_right"] += referee.finish() == [{"event": "result", **game.state.result()}]
    for shake, calls in throws:
        outcome = judge(shake, calls)
        tally.update(["throws", outcome])
        if outcome != "right":
            tell(f"seed {seed}, {fps} fps, {outcome}: {shake} was called {calls}")
        elif not shake.truth.foul:
            delays.append(calls[0]["t"] - shake.truth.clear_s)
    return tally, delays


def judge(shake, calls):
    truth = shake.truth
    if len(calls) != 1:
        return "doubled" if calls else "lost"
    (call,) = calls
    if call["foul"] == "unsure":
        return "asked"
    if call["player"] != shake.player:
        return "wrongly_credited"
    if call["foul"] != truth.foul:
        return "wrong"
    same_dice = (tuple(call["kept"]), tuple(call["thrown"])) == (truth.kept, truth.thrown)
    return "right" if truth.foul or same_dice else "wrong"


def answer(engine, truth):
    throw = engine.snapshot.question.throw
    engine.apply(Void(throw) if truth.foul else Correct(throw, truth.thrown, truth.kept))


def measure(games=20, first_seed=1):
    tally, delays = Counter(), []
    for seed in range(first_seed, first_seed + games):
        counts, game_delays = play(seed, lambda miss: print(miss, file=sys.stderr))
        tally += counts
        delays += game_delays
    outcomes = (
        "games",
        "results_right",
        "throws",
        "right",
        "asked",
        "lost",
        "doubled",
        "wrongly_credited",
        "wrong",
    )
    return {key: tally[key] for key in outcomes} | {
        "delay_median_s": round(statistics.median(delays), 3),
        "delay_max_s": round(max(delays), 3),
    }


if __name__ == "__main__":
    print(json.dumps(measure(*map(int, sys.argv[1:]))))
