import math
from dataclasses import replace

import numpy as np
import pytest

from firmware.sim import Bar, Wish
from firmware.sim.renderer import SPRITES
from firmware.throw import Context, SetAside
from firmware.watch import Watcher
from hw.devices import Frame
from vision import Die, Reading, Rig

IN_HORSES = Context(thrown_counts=(1, 2, 3, 4, 5))


def called(throw):
    kept, thrown = (tuple(die.face for die in dice) for dice in (throw.kept, throw.thrown))
    return kept, thrown, "unsure" if throw.unsure else throw.foul


class TruthfulReader:
    """Says what the camera could see of the bar, so that these tests fail only for the watcher."""

    def __init__(self, bar):
        self._stage, self._small = stage, _ = bar.renderer.stage, bar.renderer.small_stage
        self.rig = Rig(stage.view, stage.mat_mm, stage.die_mm, stage.die_mm, stage.empty())
        self.state = None
        self.doubts = self.reads = self.empties = 0

    def see_empty(self, picture):
        self.empties += 1

    def read(self, picture, expect=None, off_mat_counts=False):
        self.reads += 1
        props = self.state.props
        layers = [
            self._small.prop_layer(SPRITES.get(kind, kind), prop.x_mm, prop.y_mm, prop.turn_deg)
            for kind, prop in props.items()
            if kind not in ("napkin", "open_cup")
        ]
        dice = []
        for pose in self.state.dice.values():
            x, y = self._stage.to_px(pose.x_mm, pose.y_mm, self._stage.die_mm)
            if not (0 <= x < self.rig.size[0] and 0 <= y < self.rig.size[1]) or self._under_another(pose):
                continue
            if not any(layer[int(y / 4), int(x / 4), 3] > 128 for layer in layers):
                dice.append(Die(x, y, pose.face, 0.99, self.rig.die_px, self._lie(pose, off_mat_counts)))
        if dice and self.doubts:
            self.doubts -= 1
            return Reading((*dice[:-1], replace(dice[-1], sure=False, note="glare")), "unsure")
        if len(dice) < (expect or 0):
            return Reading(tuple(dice), "blocked" if props else "missing")
        return Reading(tuple(dice), "fair")

    def _under_another(self, pose):
        return any(
            other.rest_mm > pose.rest_mm and math.hypot(other.x_mm - pose.x_mm, other.y_mm - pose.y_mm) < 8
            for other in self.state.dice.values()
        )

    def _lie(self, pose, off_mat_counts):
        napkin = self.state.props.get("napkin")
        if pose.rest_mm or abs(pose.lean_deg) > 14:
            return "stacked" if pose.rest_mm else "cocked"
        if napkin and max(abs(napkin.x_mm - pose.x_mm), abs(napkin.y_mm - pose.y_mm)) < 55:
            return "on_object"
        return "off_mat" if abs(pose.x_mm) > self._stage.mat_mm[0] / 2 and not off_mat_counts else "flat"


class Watched:
    """A simulated bar with a watcher over it. `play` gives the throws that were called meanwhile."""

    def __init__(self, seed=1, mounting="cup", fps=15):
        self.bar, self.fps = Bar(seed, mounting=mounting), fps
        self.hands, self.script = self.bar.hands, self.bar.script
        self.reader = TruthfulReader(self.bar)
        self.reasons = []
        self.watcher = Watcher(self.reader, mounting, lambda _t_s, text: self.reasons.append(text))
        self.context, self.hearing = IN_HORSES, True
        self.set_asides, self.phases = [], ["rest"]
        self.now_s = 0.0
        self._blank = np.zeros_like(self.reader.rig.empty)

    def play(self, *wishes, then_s=0.0):
        self.truths = [self.bar.act(wish) for wish in wishes]
        self.script.then(then_s)
        throws = []
        for frame, edges in self.bar.play(self.fps):
            self.now_s, self.reader.state = frame.t_s, self.script.at(frame.t_s)
            cheap = Frame(frame.t_s, frame.small, lambda: self._blank)
            for event in self.watcher.see(cheap, edges if self.hearing else (), self.context):
                if isinstance(event, SetAside):
                    self.set_asides.append(tuple(die.face for die in event.dice))
                else:
                    throws.append(event.throw)
            if self.watcher.phase != self.phases[-1]:
                self.phases.append(self.watcher.phase)
        return throws

    def throw(self, *faces, **wish):
        (throw,) = self.play(Wish(faces=faces or None, **wish))
        return throw


@pytest.fixture
def watched():
    return Watched
