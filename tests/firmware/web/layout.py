"""Measures a page for clipping, overlap, touch targets under 48 px and contrast under WCAG AA."""

from pathlib import Path

SIZES = [(800, 480), (1920, 1080), (720, 1280)]
MEASURE = Path(__file__).with_name("layout.js").read_text(encoding="utf-8")


def faults(page):
    return page.evaluate(MEASURE)


def faults_at_every_size(page):
    found = []
    before = page.viewport_size
    for width, height in SIZES:
        page.set_viewport_size({"width": width, "height": height})
        found += [f"{width}x{height} {fault}" for fault in faults(page)]
    page.set_viewport_size(before)
    return found
