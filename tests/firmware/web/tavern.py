"""A running daemon whose throws are handed to it, and a patron who taps its page."""

import json
import time
from contextlib import ExitStack, contextmanager
from functools import cache
from urllib.parse import urlsplit

from playwright.sync_api import expect

from firmware.daemon import running
from firmware.throw import SeenDie, Throw
from hw.devices import Devices
from vision.synth.stage import Pose, Stage

FACES = ["", "ace", "two", "three", "four", "five", "six"]
PLACES_MM = [(-70, 20), (-30, -35), (5, 25), (45, -20), (80, 30)]

expect.set_options(timeout=20_000)


class NoFrames:
    """A camera with nothing to say, unless it is given a fault."""

    fault = None

    def capture(self, timeout_s):
        time.sleep(timeout_s)
        raise self.fault or TimeoutError


@cache
def stage():
    return Stage(3)


class Tavern:
    def __init__(self, home, plugins=()):
        self.home, self.camera, self.port = home, NoFrames(), 0
        self._plugins = plugins
        self._running = ExitStack()

    def start(self):
        daemon = running(self.home, Devices(self.camera), port=self.port, plugins=self._plugins)
        daemon = self._running.enter_context(daemon)
        self.engine, self.url, self.port = daemon.engine, daemon.url, urlsplit(daemon.url).port
        return self

    def stop(self):
        self._running.close()

    @property
    def state(self):
        return self.engine.snapshot

    def do(self, command):
        self.engine.submit(command, None).result()

    def set(self, **settings):
        self.engine.settings_file.update({key.replace("__", "."): value for key, value in settings.items()})

    def throw(self, *throws, kept="", pictured=False, marked=None, **more):
        """Each throw is its faces, as in "12556". `marked` is the place of the die to ring."""
        for thrown in throws:
            poses = [
                Pose(*at, int(face), 25 * at[0]) for at, face in zip(PLACES_MM, kept + thrown, strict=False)
            ]
            dice = [self._seen(pose, place == marked) for place, pose in enumerate(poses)]
            picture = stage().empty().copy() if pictured else None
            if pictured:
                stage().draw_dice(picture, poses)
            more = {**more, "tossed": len(dice) == 1}
            self._hear(Throw(0, tuple(dice[len(kept) :]), tuple(dice[: len(kept)]), **more), picture)

    def _hear(self, throw, picture):
        self.engine.call(lambda: self.engine.hear(throw, picture)).result()

    def _seen(self, pose, marked):
        x, y = map(float, stage().to_px(pose.x_mm, pose.y_mm, stage().die_mm))
        edge = float(stage().to_px(pose.x_mm + stage().die_mm, pose.y_mm, stage().die_mm)[0])
        return SeenDie(pose.face, x, y, abs(edge - x), marked=marked)


class Patron:
    """Taps what is on the topmost screen, once it shows where the `tavern` stands, and counts the taps."""

    def __init__(self, page, tavern=None):
        self.page, self.taps, self._tavern = page, 0, tavern
        page.locator("#table").wait_for()

    @property
    def top(self):
        return self.page.locator("#table, dialog.screen").last

    def button(self, label, within=None):
        place = self.top.locator(within) if within else self.top
        return place.get_by_role("button", name=label, exact=isinstance(label, str)).first

    def tap(self, *labels, within=None):
        self._look()
        for label in labels:
            self.taps += 1
            self.button(label, within).click()

    def touch(self, label, *after_ms, within=None):
        """A finger on one place, once and then at each later time, whatever has come under it by then."""
        box = self.button(label, within).bounding_box()
        devtools, began_s = self.page.context.new_cdp_session(self.page), time.time()
        for count, ms in enumerate((0, *after_ms)):
            point = {"x": box["x"] + box["width"] / 2 + count % 2 * 9, "y": box["y"] + box["height"] / 2}
            for kind, points in (("touchStart", [point]), ("touchEnd", [])):
                event = {"type": kind, "touchPoints": points, "timestamp": began_s + ms / 1000}
                devtools.send("Input.dispatchTouchEvent", event)

    def act(self, *labels, within=None):
        """Taps, and waits until the table has moved on."""
        with self._moving_on():
            self.tap(*labels, within=within)

    def tap_in(self, *throws, within="#pad"):
        for thrown in throws:
            with self._moving_on():
                self.tap_faces(thrown, within)

    def tap_faces(self, faces, within):
        """Dice that are tapped in are not counted as taps."""
        for face in faces:
            self.button(FACES[int(face)], within).click()

    @contextmanager
    def _moving_on(self):
        self._look()
        revision = self.page.locator("#table").get_attribute("data-revision")
        yield
        self.page.locator(f"#table:not([data-revision={json.dumps(revision)}])").wait_for(state="attached")

    def farm(self, faces):
        for face in faces:
            self.taps += 1
            self.page.locator(f"#felt button[aria-pressed=false]:has([data-face='{face}'])").first.click()

    def _look(self):
        if self._tavern:
            self.catch_up(self._tavern)

    def catch_up(self, tavern):
        shown = "revision => +document.getElementById('table').dataset.revision >= revision"
        self.page.wait_for_function(shown, arg=tavern.state.revision)

    def sees(self, *texts, within=None):
        for text in texts:
            expect(self.page.locator(within) if within else self.top).to_contain_text(text)

    def back_to_the_table(self):
        # In one step, since a screen may close by itself between looking and tapping.
        back = "dialog.screen > header > button"
        self.page.locator(back).evaluate_all("buttons => buttons.reverse().forEach((one) => one.click())")
