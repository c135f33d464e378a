"""kill -9 at random moments of play, undo, calibration and saving settings: python -m tests.bench.kills [N]

A child plays without a pause and reports each snapshot that it is shown. After each kill the home is opened
again, with the last throw's dice still lying under the camera, and compared with those reports.
"""

import json
import multiprocessing
import random
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing, suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

from firmware.engine import Engine
from firmware.home import Home
from firmware.setup import Rigs
from firmware.sim import Bar
from firmware.store.database import connect
from firmware.store.seals import require_whole
from firmware.table.commands import Redo, RefusedError, Start, Undo
from firmware.throw import Throw
from hw.devices import Frame
from hw.small_stream import small_of
from tests.firmware.engine.faults import stored_throws
from tests.firmware.table.bar import dice, lasting
from vision import Reader
from vision.synth.stage import Pose

ERRANDS = ("play", "undo", "settings", "calibration")


def keep_busy(home, errand, round_, report):
    """Says what it is about to do, and what it has been shown."""
    rng, engine, rigs = random.Random(round_), Engine(home), Rigs(home.rigs)
    rig, _ = rigs.load()
    engine.subscribe(lambda snapshot: report.send(("shown", lasting(snapshot))))
    for serial in count(round_ * 1000):
        now = engine.snapshot
        if not now.turn:
            engine.apply(Start(("Ann", "Bo", "Cy"), first=1))
            continue
        engine.step(serial * 10)
        report.send(("throwing", serial))
        kept = rng.choice(now.turn.farms)
        engine.hear(Throw(serial, dice(rng.choices(range(1, 7), k=5 - len(kept))), dice(kept)))
        report.send(("thrown", serial))
        if errand == "undo":
            for command in (Undo(), Undo(), Redo(), Redo()):
                with suppress(RefusedError):
                    engine.apply(command)
        elif errand != "play":
            report.send((f"{errand} begun", str(serial)))
            if errand == "settings":
                engine.settings_file.update({"bar.name": str(serial)})
            else:
                rigs.add(replace(rig, camera={"serial": str(serial)}), "a test")
            report.send((f"{errand} done", str(serial)))


def kill_once(context, home, errand, round_, after_s):
    reports, report = context.Pipe(duplex=False)
    child = context.Process(target=keep_busy, args=(home, errand, round_, report))
    child.start()
    report.close()
    said = [reports.recv()]
    until_s = time.monotonic() + after_s
    while (left_s := until_s - time.monotonic()) > 0 and reports.poll(left_s):
        said.append(reports.recv())
    child.kill()
    child.join()
    with reports, suppress(EOFError, OSError):
        while True:
            said.append(reports.recv())
    assert child.exitcode == -9
    return said


def lying_there(stage, snapshot):
    shown = snapshot.showing
    lying = shown.kept + shown.thrown if shown else ()
    picture = stage.picture([Pose(50 * place - 100, 0, die.face) for place, die in enumerate(lying)])
    small = small_of(picture)
    return [Frame(number / 15, small, lambda: picture) for number in range(20)]


def writes_after(home, revision):
    """One write may hold several entries, which then share their time."""
    with closing(connect(home.journal)) as db:
        return db.execute("SELECT count(DISTINCT at) FROM entries WHERE id > ?", (revision,)).fetchone()[0]


def measure(kills: int = 200) -> dict[str, float]:
    context, rng, bar = multiprocessing.get_context("forkserver"), random.Random(7), Bar(seed=1)
    context.set_forkserver_preload(["firmware.engine", "firmware.setup", "firmware.sim"])
    figures, shown, last = Counter(kills=kills), set(), {"settings done": "", "calibration done": ""}
    with tempfile.TemporaryDirectory() as scratch:
        home = Home(Path(scratch))
        Rigs(home.rigs).add(replace(bar.rig(), camera={"serial": ""}), "a test")
        with Engine(home) as engine:
            engine.settings_file.update({"bar.name": ""})
            last["shown"] = lasting(engine.snapshot)
        for round_ in range(kills):
            errand = ERRANDS[round_ % len(ERRANDS)]
            said = kill_once(context, home, errand, round_, rng.uniform(0, 0.15))
            last.update(said)
            shown.update(serial for what, serial in said if what == "thrown")
            figures[f"during_{errand}"] += errand in ERRANDS[:2] or said[-1][0] == f"{errand} begun"

            unshown = writes_after(home, last["shown"].revision)
            rig, notice = Rigs(home.rigs).load()
            with Engine(home, Reader(rig)) as engine:
                found = lasting(engine.snapshot)
                for frame in lying_there(bar.renderer.stage, found):
                    figures["counted_again"] += len(engine.step(frame.t_s, frame))
                saved = {"settings": engine.settings.bar.name, "calibration": rig.camera["serial"]}
            stored = stored_throws(home)
            # One write may have been committed, and not yet shown.
            ahead = unshown == 1 and found.revision > last["shown"].revision
            figures["came_back_differently"] += found != last["shown"] and not ahead
            figures["lost"] += len(shown - set(stored))
            figures["doubled"] += len(stored) - len(set(stored))
            figures["damaged"] += bool(notice or found.banners)
            for what, value in saved.items():
                figures["lost"] += value not in (last[f"{what} done"], last.get(f"{what} begun"))
                last[f"{what} done"] = value
            last["shown"] = found
        require_whole(connect(home.journal))
    return {**figures, "throws_shown": len(shown)}


if __name__ == "__main__":
    print(json.dumps(measure(*map(int, sys.argv[1:])), indent=1))
