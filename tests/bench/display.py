"""From a ruling to pixels in Chromium, the journal's write included: `python -m tests.bench.display`.

The clock starts as the engine is handed a throw and stops when Chromium says that it has presented the
frame with the call in it. The home is made under the current folder, since /tmp may not be on a disk.
"""

import json
import logging
import random
import statistics
import tempfile
import time
from pathlib import Path

from firmware.home import Home
from firmware.table import commands as c
from firmware.throw import SeenDie, Throw
from tests.firmware.web.chromium import chromium
from tests.firmware.web.tavern import Tavern

WATCH_FOR_CALLS = """() => {
  window.seen = [];
  let drawn;
  new MutationObserver(() => {
    drawn = performance.now();
    document.querySelector("#felt .call span")?.setAttribute("elementtiming", "call");
  }).observe(document.getElementById("felt"), { childList: true });
  new PerformanceObserver((list) => {
    const painted = list.getEntries()[0].renderTime;
    seen.push([drawn, painted].map((ms) => ms + performance.timeOrigin));
  }).observe({ type: "element" });
}"""


def measure(throws: int = 60, size: tuple[int, int] = (800, 480)) -> dict[str, float]:
    dice = random.Random(7)
    logging.disable(logging.WARNING)  # The daemon has no camera, and would say so.
    with tempfile.TemporaryDirectory(dir=".", prefix=".bench-") as home, chromium() as browser:
        tavern = Tavern(Home(Path(home))).start()
        try:
            page = browser.new_page(viewport={"width": size[0], "height": size[1]})
            page.goto(tavern.url)
            page.locator("#table").wait_for()
            page.evaluate(WATCH_FOR_CALLS)
            times = [_time_a_throw(tavern, page, dice) for _ in range(throws)]
        finally:
            tavern.stop()
    journal, drawn, painted = zip(*times, strict=True)
    return {
        "ruling_to_journal_ms": statistics.median(journal),
        "ruling_to_page_ms": statistics.median(drawn),
        "ruling_to_pixels_ms": statistics.median(painted),
        "ruling_to_pixels_p95_ms": statistics.quantiles(painted, n=20)[-1],
    }


def _time_a_throw(tavern, page, dice):
    if tavern.state.phase != "go_round":
        tavern.do(c.Start(("Ann", "Bo", "Cy", "Di", "Ed"), first=1))
    throw = Throw(0, tuple(SeenDie(dice.randint(1, 6)) for _ in range(5)))
    # Long enough for the last call's animation to end, and out of step with the display's frames.
    time.sleep(0.7 + dice.random() / 60)
    page.evaluate("seen.length = 0")

    def rule():
        began_ms = time.time() * 1000
        tavern.engine.hear(throw)
        return began_ms, time.time() * 1000

    began_ms, written_ms = tavern.engine.call(rule).result()
    time.sleep(0.15)
    drawn_ms, painted_ms = page.wait_for_function("() => seen[0]", polling=50).json_value()
    return written_ms - began_ms, drawn_ms - began_ms, painted_ms - began_ms


if __name__ == "__main__":
    print(json.dumps(measure()))
