"""Makes a rig from pictures of the empty mat and of flat dice, or says what is wrong with them."""

import math
from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np
from msgspec import structs
from numpy.typing import ArrayLike

from vision.calibration.dice_fit import USUAL_DIE_MM
from vision.calibration.empty_view import unchanged, without_dice
from vision.calibration.geometry import Sizes, fit_geometry
from vision.calibration.mat_finder import clockwise, find_corners
from vision.calibration.measure import Measure, measure, usual_face_mm, usual_spans_mm
from vision.errors import VisionError
from vision.faces.detection import Detection, Detector
from vision.faces.finder import Finder
from vision.faces.logo import aces_among, pattern_of
from vision.faces.photo_search import find_dice
from vision.foreground import Backdrop
from vision.fouls.surroundings import surroundings
from vision.reader import Reader
from vision.reading import Picture
from vision.rig import MOVED_MM, Rig
from vision.view import Floats

_MOST_TIP_SPREAD, _MOST_SIZE_SPREAD = 0.17, 0.09
DICE_IN_A_SET = 5
_SMALLEST_DIE_PX = 22
_DARKEST, _MOST_BURNT = 12, 0.25


def calibrate(
    empty: Picture | None,
    flats: Sequence[Picture],
    *,
    mat_mm: tuple[float, float] | None = None,
    die_mm: float | None = None,
    camera_mm: float | None = None,
    corners: ArrayLike | None = None,
    names: Sequence[str] = (),
) -> Rig:
    """`names`, the empty picture's first, are what a refusal calls the pictures.

    No size is needed. Those that the dice contradict are corrected, and the rig's `notes` say so.
    With no `empty` picture, one is made from the others.
    """
    names = names or ["The empty picture", *(f"Dice picture {n + 1}" for n in range(len(flats)))]
    typed = Sizes(mat_mm, die_mm, camera_mm)
    _check_sizes(typed)
    if not flats:
        raise VisionError(
            "There is no picture of dice. Give at least one, of five dice lying flat and apart."
        )
    for name, picture in zip(names, (empty, *flats), strict=True):
        if picture is not None:
            _check_picture(name, picture, flats[0] if empty is None else empty)
    throws = _find_throws(names, empty, flats)
    if empty is None:
        empty = flats[0]
        for picture, throw in zip(flats, throws, strict=True):
            empty = without_dice(picture, [one.face for one in throw], empty)
    dice = [one for throw in throws for one in throw]
    outline = _find_outline(empty, dice, typed) if corners is None else _given_outline(corners)
    geometry = fit_geometry(empty, outline, list(zip(flats, throws, strict=True)), typed)
    drawn = () if geometry.outline is None else tuple((x, y) for x, y in geometry.outline.tolist())
    rig = Rig(geometry.view, geometry.mat_mm, geometry.die_mm, geometry.die_mm, empty, outline=drawn)
    for name, picture in zip(names[1:], flats, strict=True):
        if rig.drift_mm(picture) > 2 * MOVED_MM:
            raise VisionError(
                f"{name}: the mat or the camera has moved between the pictures. Take them all again."
            )
    rig = _with_dice(rig, flats, throws)
    _check_fit(rig)
    notes = [*geometry.corrections(typed), *_logo_note(rig, dice), *_referee(rig, names[1:], flats)]
    return replace(rig, notes=tuple(notes))


def _with_dice(rig: Rig, flats: Sequence[Picture], throws: list[list[Detection]]) -> Rig:
    backdrop = Backdrop(rig)
    measures: list[Measure] = []
    logos = []
    for picture, throw in zip(flats, throws, strict=True):
        dice = [(one.face, measure(rig.view, rig.die_mm, one)) for one in throw]
        arounds = surroundings(picture, backdrop.compare(picture), rig, dice, np.zeros((len(dice), 2)))
        for one, (_, die), around in zip(throw, dice, arounds, strict=True):
            measures.append(structs.replace(die, shadow=around.shadow))
            logos += [pattern_of(picture, one.face)] if one.has_logo else []
    return replace(
        rig,
        face_mm=usual_face_mm(measures),
        spans_mm=usual_spans_mm(measures),
        flats=tuple(measures),
        logos=aces_among(logos, [die.value for die in measures]),
    )


def _check_fit(rig: Rig) -> None:
    size_spread = float(np.median([abs(math.log(die.face_mm / rig.face_mm)) for die in rig.flats]))
    if not size_spread < _MOST_SIZE_SPREAD:
        raise VisionError(
            f"No place of the camera fits these dice: their sizes differ by {size_spread:.0%}. "
            "Use one set of dice, and do not move or zoom the camera between pictures."
        )
    if not (spread := rig.flat_model.tip_spread) < _MOST_TIP_SPREAD:
        raise VisionError(
            f"No place of the camera fits these dice: they seem to lean by {math.degrees(spread):.0f} "
            "degrees. Lay them flat and apart, check the focus, and do not move the camera between pictures."
        )


def _logo_note(rig: Rig, dice: list[Detection]) -> list[str]:
    if rig.logos:
        return ["These dice have a logo, which is read as the ace."]
    if any(one.has_logo for one in dice):
        return ["These dice have a logo that may not be the ace, so the table will ask what it is each time."]
    return []


def _referee(rig: Rig, names: Sequence[str], flats: Sequence[Picture]) -> list[str]:
    """A rig that calls a foul on its own flat dice would do so all night."""
    reader, doubts = Reader(rig), []
    for name, picture in zip(names, flats, strict=True):
        reading = reader.read(picture, DICE_IN_A_SET)
        if reading.verdict == "unsure":
            doubts.append(f"{name} would be asked about. {reading.reason}")
        elif reading.verdict != "fair":
            raise VisionError(
                f"{name} would be called {reading.verdict}. {reading.reason} Lay five dice flat and "
                "apart, well inside the corners, with nothing else on the mat, and take it again."
            )
        reader.forget()
    return doubts


def _check_sizes(typed: Sizes) -> None:
    for what, size, low, high in (
        *(("A side of the mat", side, 100, 2000) for side in typed.mat_mm or ()),
        ("A die", typed.die_mm, 8, 40),
        ("The camera's height", typed.camera_mm, 120, 3000),
    ):
        if size is not None and not low <= size <= high:
            raise VisionError(f"{what} is given as {size:g}. Give it in millimetres, from {low} to {high}.")


def _check_picture(name: str, picture: Picture, empty: Picture) -> None:
    if picture.shape != empty.shape:
        raise VisionError(
            f"{name} is {picture.shape[1]}x{picture.shape[0]}, but the first picture is "
            f"{empty.shape[1]}x{empty.shape[0]}. Take them all with the same camera mode."
        )
    sample = picture[::8, ::8]
    if (brightness := float(np.percentile(sample.max(2), 90))) < _DARKEST:
        raise VisionError(
            f"{name} is too dark: {brightness:.0f} of 255. Switch the lamp on and uncover the lens."
        )
    if (burnt := float((sample.min(2) > 250).mean())) > _MOST_BURNT:
        raise VisionError(f"{name} is {burnt:.0%} pure white. Dim or move the lamp to get rid of the glare.")


def _find_throws(
    names: Sequence[str], empty: Picture | None, flats: Sequence[Picture]
) -> list[list[Detection]]:
    finder, detector = Finder(), Detector(at_table=True)
    found = [find_dice(picture, finder, detector) for picture in flats]
    if empty is None:
        return [_five(name, throw) for name, throw in zip(names[1:], found, strict=True)]
    sizes = [one.face.size for throw in found for one in throw if one.counts]
    lying = find_dice(empty, finder, detector, float(np.median(sizes))) if sizes else []
    plain = [die for die in lying if die.beyond_doubt]
    # A die that is the same in every picture is printed on the mat.
    if len(plain) >= DICE_IN_A_SET or not all(
        unchanged(die.face, empty, flat) for die in plain for flat in flats
    ):
        raise VisionError(f"{names[0]} has dice in it. Clear the mat and take it again.")
    return [
        _five(name, [die for die in throw if not unchanged(die.face, empty, picture)])
        for name, picture, throw in zip(names[1:], flats, found, strict=True)
    ]


def _five(name: str, likeliest: list[Detection]) -> list[Detection]:
    # Five are expected, so a fifth gets the benefit of the doubt and a sixth does not.
    throw = [die for n, die in enumerate(likeliest) if die.presence > (0.3 if n < DICE_IN_A_SET else 0.97)]
    if len(throw) != DICE_IN_A_SET:
        raise VisionError(
            f"{name} shows {len(throw)} dice, not five. Lay five flat and apart, and check the focus."
        )
    if (size := float(np.median([die.face.size for die in throw]))) < _SMALLEST_DIE_PX:
        raise VisionError(
            f"{name}: the dice are {size:.0f} px wide; reading needs {_SMALLEST_DIE_PX}. Lower the camera."
        )
    if (unread := sum(not (one.has_logo or one.die().sure) for one in throw)) > 3:
        raise VisionError(f"{name}: {unread} dice cannot be read for sure. Check the focus and the light.")
    return throw


def _find_outline(empty: Picture, dice: list[Detection], typed: Sizes) -> Floats | None:
    px_per_mm = float(np.median([one.face.size for one in dice])) / (typed.die_mm or USUAL_DIE_MM)
    mat_px = typed.mat_mm and (typed.mat_mm[0] * px_per_mm, typed.mat_mm[1] * px_per_mm)
    return find_corners(empty, np.array([(one.face.x, one.face.y) for one in dice]), mat_px)


def _given_outline(corners: ArrayLike) -> Floats:
    outline = clockwise(np.asarray(corners, float).reshape(4, 2))
    if cv2.contourArea(outline.astype("f4")) < 1e4 or not cv2.isContourConvex(outline.astype("f4")):
        raise VisionError("The corners do not make a mat. Give four of them, in pixels, as x,y each.")
    return outline
