"""Measures a page for clipping, overlap, touch targets under 48 px and contrast under WCAG AA."""

from pathlib import Path

SIZES = [(800, 480), (1920, 1080), (720, 1280)]
MEASURE = Path(__file__).with_name("layout.js").read_text(encoding="utf-8")


def faults(page):
    return page.evaluate(MEASURE)


def at_every_size(page):
    """Gives each width with the page at that size. It begins with the present one, to save a resize."""
    for width, height in sorted(SIZES, key=lambda size: size[0] != page.viewport_size["width"]):
        page.set_viewport_size({"width": width, "height": height})
        yield width


def faults_at_every_size(page):
    before = page.viewport_size
    found = [f"{width} wide, {fault}" for width in at_every_size(page) for fault in faults(page)]
    page.set_viewport_size(before)
    return found
