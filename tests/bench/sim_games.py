"""Seeded games of mixed habits, with fouls and nuisances, through pixels and the real reader.

    python -m tests.bench.sim_games [--games N] [--first-seed N] [--game G] [--hide]

Each game has its own mat, dice and light, 10 to 30 frames a second with some lost, and a switch in the cup,
under the mat or not at all. An onlooker answers each question and mends each mistake, so that they can be
counted singly. With --hide, one throw of each game is hidden from the camera, and from then on nobody
taps until the table asks.
"""

import argparse
import json
import statistics
import sys
from collections import Counter
from random import Random

from firmware.engine import Engine
from firmware.sim import Bar
from firmware.sim.demo import calls_of
from firmware.sim.onlooker import Onlooker
from firmware.sim.players import Players
from firmware.table.commands import Start
from vision import Reader

NAMES = ("Ann", "Bo", "Cy", "Di", "Ed")
OUTCOMES = ("right", "asked", "lost", "doubled", "wrongly_credited", "wrong")


def play(seed, tell=print, game=None, hide=False):
    """The tally of one game, and the delay of each fair call."""
    rng = Random(seed)
    names, fps, dropped = NAMES[: rng.randint(2, 5)], rng.randint(10, 30), rng.choice((0, 0.05, 0.1))
    mounting = ("cup", "mat", "none")[seed % 3]
    bar = Bar(seed, mounting=mounting)
    # No game is over before its fourth throw.
    hidden = {rng.randrange(1, len(names) + 2): ("covered", "out_of_view")[seed % 2]} if hide else None
    players = Players(bar, names, seed, game=game, hidden=hidden)
    tally = Counter(games=1)
    with Engine(None, Reader(bar.rig())) as engine:
        engine.settings_file.update({"sensor.mounting": mounting})
        engine.apply(Start(names, game=game))
        onlooker, unasked = Onlooker(engine), hide
        for call in calls_of(players, bar, onlooker, engine, fps, dropped):
            caller = next(one for one in onlooker.watched if call in one.calls)
            hid = any(one.shake.wish.hidden for one in onlooker.watched[: onlooker.watched.index(caller)])
            call["after_hidden"] = unasked and hid
            if call["after_hidden"] and not engine.snapshot.question:
                tally["miscredited_unasked"] += call["player"] != caller.shake.player
                continue
            unasked &= not hid
            onlooker.put_right()
        tally["never_asked"] += unasked
        onlooker.end_game()
        tally["results_right"] += engine.finish() == players.result()
    tally["taps"] = len(onlooker.taps)
    if not tally["results_right"]:
        tell(f"seed {seed}: the result differs")
    delays = []
    for one in onlooker.watched:
        if one.shake.wish.hidden or any(call["after_hidden"] for call in one.calls):
            continue
        outcome = judge(one.shake, one.calls)
        tally.update(["throws", outcome])
        if outcome != "right":
            tell(f"seed {seed}, {mounting}, {fps} fps, {outcome}: {one.shake} was called {one.calls}")
        elif not one.shake.truth.foul:
            delays.append(one.calls[0]["t"] - one.shake.truth.clear_s)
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


def measure(games=20, first_seed=1, game=None, hide=False):
    tally, delays, miscredited = Counter(), [], []
    for seed in range(first_seed, first_seed + games):
        counts, game_delays = play(seed, lambda miss: print(miss, file=sys.stderr), game, hide)
        tally += counts
        delays += game_delays
        miscredited.append(counts["miscredited_unasked"])
    figures = {key: tally[key] for key in ("games", "results_right", "throws", *OUTCOMES, "taps")}
    figures |= {"delay_median_s": round(statistics.median(delays), 3), "delay_max_s": round(max(delays), 3)}
    if hide:
        figures |= {"miscredited_before_asking": miscredited, "never_asked": tally["never_asked"]}
    return figures


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--games", type=int, default=20)
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--game")
    parser.add_argument("--hide", action="store_true")
    print(json.dumps(measure(**vars(parser.parse_args()))))
