"""Things at a bar that are not dice, as flat sprites with an alpha channel, centred on their middle."""

import math
from collections.abc import Callable

import cv2
import numpy as np
from numpy.random import Generator

from vision.reading import Picture
from vision.synth.grounds import Colour, mottle, random_colour, write

PX_PER_MM = 2.5


class _Sheet:
    """A sprite being drawn, in millimetres from its centre."""

    def __init__(self, rng: Generator, width_mm: float, height_mm: float, colour: Colour) -> None:
        self.rng, self.colour = rng, colour
        self.size = int(width_mm * PX_PER_MM) + 4, int(height_mm * PX_PER_MM) + 4
        self.paint = np.full((*self.size[::-1], 3), colour, np.uint8)
        self.alpha = np.zeros(self.size[::-1], np.uint8)

    def at(self, x_mm: float, y_mm: float) -> tuple[int, int]:
        return round(self.size[0] / 2 + x_mm * PX_PER_MM), round(self.size[1] / 2 + y_mm * PX_PER_MM)

    def shaded(self, share: float) -> Colour:
        blue, green, red = (min(part * share, 255) for part in self.colour)
        return blue, green, red

    def ring(
        self, radius_mm: float, colour: Colour, stroke_mm: float = 0, x: float = 0, y: float = 0
    ) -> None:
        """With no stroke, a disc."""
        stroke = max(1, round(stroke_mm * PX_PER_MM)) if stroke_mm else -1
        for layer, ink in ((self.paint, colour), (self.alpha, (255,))):
            cv2.circle(layer, self.at(x, y), round(radius_mm * PX_PER_MM), ink, stroke, cv2.LINE_AA)

    def limb(self, start: tuple[float, float], end: tuple[float, float], width_mm: float) -> None:
        cv2.line(self.alpha, self.at(*start), self.at(*end), (255,), round(width_mm * PX_PER_MM), cv2.LINE_AA)

    def frame(self, inset_mm: float, colour: Colour, stroke_mm: float) -> None:
        inset, stroke = round(inset_mm * PX_PER_MM), max(1, round(stroke_mm * PX_PER_MM))
        cv2.rectangle(
            self.paint, (inset, inset), (self.size[0] - inset, self.size[1] - inset), colour, stroke
        )

    def letter(self, y_mm: float, height_mm: float, colour: Colour, letters: int) -> None:
        x, y = self.at(-letters * height_mm * 0.4, y_mm)
        write(self.rng, self.paint, x, y, height_mm * PX_PER_MM, colour, letters)

    def sprite(self, rough: float = 0.03, grain_mm: float = 4, bulge_mm: float = 0) -> Picture:
        shade = 1 + mottle(self.rng, self.size, grain_mm * PX_PER_MM) * rough
        if bulge_mm:
            inward = np.asarray(cv2.distanceTransform(self.alpha, cv2.DIST_L2, 3), "f4") / PX_PER_MM
            shade *= 0.6 + 0.4 * np.sqrt(np.minimum(inward / bulge_mm, 1))
        return np.dstack([np.clip(self.paint * shade[..., None], 0, 255).astype(np.uint8), self.alpha])


def _pale(rng: Generator, low: float = 190, high: float = 250) -> Colour:
    grey = rng.uniform(low, high)
    return grey * rng.uniform(0.8, 1), grey * rng.uniform(0.95, 1), grey


def _napkin(rng: Generator) -> Picture:
    sheet = _Sheet(rng, 110, 110, _pale(rng) if rng.random() < 0.8 else random_colour(rng))
    sheet.alpha[2:-2, 2:-2] = 255
    sheet.frame(rng.uniform(5, 12), sheet.shaded(0.95), 3)
    if rng.random() < 0.4:
        sheet.letter(rng.uniform(-30, 40), 9, random_colour(rng), 8)
    return sheet.sprite(rng.uniform(0.005, 0.04), rng.uniform(1, 20))


def _slip(rng: Generator) -> Picture:
    """Any printed paper: a ticket, a tab, a card."""
    sheet = _Sheet(rng, 150, 66, (150, 185, 165) if rng.random() < 0.6 else _pale(rng))
    sheet.alpha[2:-2, 2:-2] = 255
    ink = sheet.shaded(rng.uniform(0.2, 0.6))
    sheet.frame(5, ink, rng.uniform(0.5, 4))
    for x in (-45, 0, 45):
        sheet.ring(rng.uniform(4, 20), ink, rng.choice((0, 1, 2)), x)
    for y in (-17, 5, 24):
        sheet.letter(y, rng.uniform(3, 9), ink, 14)
    return sheet.sprite(0.07, rng.uniform(0.5, 3))


def _coaster(rng: Generator) -> Picture:
    sheet, ink = (
        _Sheet(rng, 100, 100, _pale(rng) if rng.random() < 0.7 else random_colour(rng)),
        random_colour(rng),
    )
    sheet.ring(49, sheet.colour)
    sheet.ring(rng.uniform(38, 45), ink, rng.uniform(1, 6))
    sheet.letter(-3, 12, ink, 6)
    sheet.letter(17, 8, ink, 7)
    return sheet.sprite()


def _coin(rng: Generator) -> Picture:
    radius = rng.uniform(10.5, 15)
    metal = _pale(rng, 80, 210) if rng.random() < 0.75 else (60, rng.uniform(90, 150), 175)
    sheet = _Sheet(rng, radius * 2, radius * 2, metal)
    sheet.ring(radius, sheet.shaded(rng.uniform(0.7, 1.25)))
    sheet.ring(radius - 1, metal)
    sheet.ring(radius / 2.5, sheet.shaded(rng.uniform(0.8, 1.2)))
    sheet.letter(radius * 0.7, 2.5, sheet.shaded(0.75), 6)
    return sheet.sprite(rng.uniform(0.02, 0.12), rng.uniform(1, 8))


def _token(rng: Generator, radius: float, teeth: int) -> Picture:
    sheet, ink = _Sheet(rng, radius * 2 + 2, radius * 2 + 2, random_colour(rng)), random_colour(rng)
    sheet.ring(radius, sheet.colour)
    tooth = min(radius * 1.6 / teeth, 2.5)
    for angle in np.linspace(0, math.tau, teeth, endpoint=False):
        sheet.ring(tooth, ink, 0, (radius - tooth) * math.cos(angle), (radius - tooth) * math.sin(angle))
    sheet.ring(radius * rng.uniform(0.15, 0.65), ink, rng.choice((0, 1)))
    letters = int(rng.choice((1, 4)))
    sheet.letter(3, 8 - letters, random_colour(rng), letters)
    return sheet.sprite(bulge_mm=1.5)


def _glass(rng: Generator) -> Picture:
    sheet = _Sheet(rng, 92, 92, (215, 220, 220))
    sheet.ring(44, sheet.colour)
    sheet.alpha //= 5
    sheet.ring(44, sheet.shaded(rng.uniform(0.3, 1.1)), 1.5)
    sheet.ring(34, (170, 210, 230), 0, 3, 2)
    pale = rng.uniform(0.3, 3)
    sheet.ring(rng.uniform(10, 30), (15, 45 * pale, 70 * pale), 0, 3, 2)
    return sheet.sprite(0.07, 1.2)


def _wet_ring(rng: Generator) -> Picture:
    sheet = _Sheet(rng, 76, 76, (0, 0, 0))
    sheet.ring(rng.uniform(26, 34), sheet.colour, rng.uniform(2, 6))
    wet = np.clip(mottle(rng, sheet.size, 40) * 0.15 + 0.25, 0, 0.45)
    return np.dstack([sheet.paint, (sheet.alpha * wet).astype(np.uint8)])


def _cup(rng: Generator) -> Picture:
    dark = rng.uniform(0.5, 1.6)
    sheet = _Sheet(rng, 92, 92, (28 * dark, 42 * dark, 75 * dark))
    sheet.ring(45, sheet.shaded(0.75))
    sheet.ring(39, sheet.colour)
    for angle in np.linspace(0, math.tau, 44, endpoint=False):
        sheet.ring(0.9, (130, 170, 190), 0, 33 * math.cos(angle), 33 * math.sin(angle))
    return sheet.sprite(0.06, 1.5, bulge_mm=5)


def _hand(rng: Generator) -> Picture:
    """The palm is at the centre, and the arm comes from the right."""
    tone = rng.uniform(0.35, 1)
    sheet = _Sheet(rng, 900, 170, (175 * tone**1.4, 190 * tone**1.25, 235 * tone))
    sheet.limb((40, 0), (450, 0), 58)
    sheet.limb((-8, 0), (12, 0), 82)
    sheet.limb((10, 25), (-35, 66), 21)
    splay = rng.uniform(1.1, 1.7)
    for y, length in ((-30, 92), (-10, 110), (10, 116), (29, 106)):
        sheet.limb((-25, y), (-length, y * splay), 18)
        cv2.circle(sheet.paint, sheet.at(2 - length, y * splay), round(5 * PX_PER_MM), sheet.shaded(1.15), -1)
    return sheet.sprite(0.025, 9, bulge_mm=9)


PROPS: dict[str, Callable[[Generator], Picture]] = {
    "napkin": _napkin,
    "slip": _slip,
    "coaster": _coaster,
    "coin": _coin,
    "cap": lambda rng: _token(rng, 15, 21),
    "chip": lambda rng: _token(rng, 19, int(rng.choice((6, 8, 60)))),
    "glass": _glass,
    "ring": _wet_ring,
    "cup": _cup,
    "hand": _hand,
}


def warp(
    sprite: Picture, size: tuple[int, int], x: float, y: float, scale: float, turn_deg: float
) -> Picture:
    """The sprite on a clear sheet of `size`, with its centre at x, y."""
    centre = sprite.shape[1] / 2, sprite.shape[0] / 2
    place = np.asarray(cv2.getRotationMatrix2D(centre, -turn_deg, scale), float)
    place[:, 2] += x - centre[0], y - centre[1]
    return np.asarray(cv2.warpAffine(sprite, place, size), np.uint8)


def lay(picture: Picture, layer: Picture, shadow_px: tuple[float, float] | None = None) -> None:
    """Lays a warped sprite over the picture in place, with its shadow falling so far off."""
    alpha = cv2.cvtColor(cv2.extractChannel(layer, 3), cv2.COLOR_GRAY2BGR)
    if shadow_px:
        width = int(math.hypot(*shadow_px) / 2) * 2 + 3
        shift = np.array([[1, 0, shadow_px[0]], [0, 1, shadow_px[1]]])
        shadow = cv2.stackBlur(cv2.warpAffine(alpha, shift, picture.shape[1::-1]), (width, width))
        picture[:] = cv2.subtract(picture, cv2.multiply(picture, shadow, scale=0.35 / 255))
    under = cv2.multiply(picture, cv2.bitwise_not(alpha), scale=1 / 255)
    picture[:] = cv2.add(under, cv2.multiply(cv2.cvtColor(layer, cv2.COLOR_BGRA2BGR), alpha, scale=1 / 255))
