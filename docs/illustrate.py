"""Makes the manual's pictures and the bartender's PDF again: `python -m docs.illustrate`.

The throws are rendered by the simulated bar. The watcher, the reader, the referee and the page are the real
ones. It needs Chromium and the `test` extra.
"""

import io
import re
from collections.abc import Iterator
from pathlib import Path

import cv2
from PIL import Image
from playwright.sync_api import Page

from firmware.engine import Engine
from firmware.sim.bar import Bar, Wish
from firmware.sim.demo import TAVERN
from firmware.table.commands import Start
from firmware.web import serving
from tests.firmware.web.chromium import chromium
from vision import Reader

DOCS = Path(__file__).parent
FPS = 15
CAMERA_SIZE, DISPLAY_SIZE = (384, 288), (480, 288)
ROUND_THE_MAT = (72, 54, 568, 426)
COLOURS = 128
LAST_FRAME_MS = 2500


def main() -> None:
    bar = Bar(seed=4, look=TAVERN)
    with Engine(None, Reader(bar.rig())) as engine, serving(engine, 0) as url, chromium() as browser:
        engine.apply(Start(("Ann", "Bo"), first=1))
        page = browser.new_page(viewport={"width": 800, "height": 480}, reduced_motion="reduce")
        page.goto(url)
        bar.act(Wish(faces=(1, 2, 3, 5, 5)))
        bar.act(Wish(keep=(1, 5, 5), faces=(5, 2)))
        _save_animation(list(_film(bar, engine, page)), DOCS / "throw.gif")
        page.screenshot(path=DOCS / "display.png")

        page.goto((DOCS / "bartender-card.html").as_uri())
        card = page.pdf(prefer_css_page_size=True)
    if len(re.findall(rb"/Type /Page\b", card)) != 1:
        raise SystemExit("The bartender's card no longer fits on one page.")
    (DOCS / "bartender-card.pdf").write_bytes(card)


def _film(bar: Bar, engine: Engine, page: Page) -> Iterator[Image.Image]:
    """What the camera sees, beside what the display shows at that moment."""
    shown = None
    for frame, edges in bar.play(FPS):
        engine.step(frame.t_s, frame, edges)
        if engine.snapshot != shown:
            shown = engine.snapshot
            page.reload()
            page.locator("#table").wait_for()
            display = Image.open(io.BytesIO(page.screenshot())).resize(DISPLAY_SIZE, Image.Resampling.LANCZOS)
        seen = cv2.cvtColor(bar.renderer.preview(bar.script.at(frame.t_s)), cv2.COLOR_BGR2RGB)
        both = Image.new("RGB", (CAMERA_SIZE[0] + DISPLAY_SIZE[0], CAMERA_SIZE[1]))
        both.paste(Image.fromarray(seen).resize(CAMERA_SIZE, Image.Resampling.BOX, ROUND_THE_MAT))
        both.paste(display, (CAMERA_SIZE[0], 0))
        yield both


def _save_animation(frames: list[Image.Image], path: Path) -> None:
    # With one palette and no dithering, what does not move is stored once.
    samples = frames[::FPS]
    sheet = Image.new("RGB", (frames[0].width, frames[0].height * len(samples)))
    for row, sample in enumerate(samples):
        sheet.paste(sample, (0, row * sample.height))
    palette = sheet.quantize(COLOURS, Image.Quantize.MAXCOVERAGE, kmeans=2)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    durations_ms = [1000 / FPS] * len(rest) + [LAST_FRAME_MS]
    first.save(path, save_all=True, append_images=rest, duration=durations_ms, loop=0)


if __name__ == "__main__":
    main()
