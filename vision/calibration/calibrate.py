"""Makes a rig from pictures of the empty mat and of flat dice, or says what is wrong with them."""

import math
from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np
from msgspec import structs
from numpy.typing import ArrayLike

from vision.calibration.geometry import Sizes, fit_geometry
from vision.calibration.mat_finder import clockwise, find_corners
from vision.calibration.measure import Measure, measure, usual_face_mm, usual_spans_mm
from vision.crops import cut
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
_SAME_PATCH = 0.8


def calibrate(
    empty: Picture,
    flats: Sequence[Picture],
    *,
    mat_mm: tuple[float, float],
    die_mm: float,
    camera_mm: float,
    corners: ArrayLike | None = None,
    names: Sequence[str] = (),
) -> Rig:
    """`names`, the empty picture's first, are what a refusal calls the pictures.

    Sizes that the dice contradict are corrected, and the rig's `notes` say so.
    """
    names = names or ["The empty picture", *(f"Dice picture {n + 1}" for n in range(len(flats)))]
    _check_sizes(mat_mm, die_mm, camera_mm)
    if not flats:
        raise VisionError(
            "There is no picture of dice. Give at least one, of five dice lying flat and apart."
        )
    for name, picture in zip(names, (empty, *flats), strict=True):
        _check_picture(name, picture, empty)
    throws = _find_throws(names, empty, flats)
    dice, typed = [one for throw in throws for one in throw], Sizes(mat_mm, die_mm, camera_mm)
    outline = _find_outline(names[0], empty, dice, typed) if corners is None else _given_outline(corners)
    geometry = fit_geometry(empty, outline, list(zip(flats, throws, strict=True)), typed)
    drawn = () if geometry.outline is None else tuple((x, y) for x, y in geometry.outline.tolist())
    rig = Rig(geometry.view, geometry.mat_mm, geometry.die_mm, geometry.die_mm, empty, outline=drawn)
    for name, picture in zip(names[1:], flats, strict=True):
        if rig.drift_mm(picture) > 2 * MOVED_MM:
            raise VisionError(
                f"{name}: the mat or the camera has moved since the empty picture. Take them all again."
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
        faces, unknown = [one.face for one in throw], np.zeros((len(throw), 2))
        dice = [(one.face, measure(rig.view, rig.die_mm, one)) for one in throw]
        arounds = surroundings(picture, backdrop.compare(picture), rig, faces, dice, unknown)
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


def _check_sizes(mat_mm: tuple[float, float], die_mm: float, camera_mm: float) -> None:
    for what, size, low, high in (
        ("The mat's width", mat_mm[0], 100, 2000),
        ("The mat's height", mat_mm[1], 100, 2000),
        ("A die", die_mm, 8, 40),
        ("The camera's height", camera_mm, 120, 3000),
    ):
        if not low <= size <= high:
            raise VisionError(f"{what} is given as {size:g}. Give it in millimetres, from {low} to {high}.")


def _check_picture(name: str, picture: Picture, empty: Picture) -> None:
    if picture.shape != empty.shape:
        raise VisionError(
            f"{name} is {picture.shape[1]}x{picture.shape[0]}, but the empty picture is "
            f"{empty.shape[1]}x{empty.shape[0]}. Take them all with the same camera mode."
        )
    sample = picture[::8, ::8]
    if (brightness := float(np.percentile(sample.max(2), 90))) < _DARKEST:
        raise VisionError(
            f"{name} is too dark: {brightness:.0f} of 255. Switch the lamp on and uncover the lens."
        )
    if (burnt := float((sample.min(2) > 250).mean())) > _MOST_BURNT:
        raise VisionError(f"{name} is {burnt:.0%} pure white. Dim or move the lamp to get rid of the glare.")


def _find_throws(names: Sequence[str], empty: Picture, flats: Sequence[Picture]) -> list[list[Detection]]:
    finder, detector = Finder(), Detector(at_table=True)
    found = [find_dice(picture, finder, detector) for picture in flats]
    sizes = [one.face.size for throw in found for one in throw if one.counts]
    lying = find_dice(empty, finder, detector, float(np.median(sizes))) if sizes else []
    plain = [die for die in lying if die.beyond_doubt]
    # A die that is the same in every picture is printed on the mat.
    if len(plain) >= DICE_IN_A_SET or not all(
        _unchanged(die, empty, flat) for die in plain for flat in flats
    ):
        raise VisionError(f"{names[0]} has dice in it. Clear the mat and take it again.")
    return [
        _five(name, [die for die in throw if not _unchanged(die, empty, picture)])
        for name, picture, throw in zip(names[1:], flats, found, strict=True)
    ]


def _unchanged(die: Detection, empty: Picture, picture: Picture) -> bool:
    """It allows for a change of light, and for a shift of a tenth of a die."""
    centre, steps = (die.face.x, die.face.y), np.eye(2) * die.face.size / 20
    before, after = cut(empty, centre, steps, 28), cut(picture, centre, steps, 24)
    return float(cv2.matchTemplate(before, after, cv2.TM_CCOEFF_NORMED).max()) > _SAME_PATCH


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


def _find_outline(name: str, empty: Picture, dice: list[Detection], typed: Sizes) -> Floats:
    px_per_mm = float(np.median([one.face.size for one in dice])) * (1 / typed.die_mm - 1 / typed.camera_mm)
    inside, (width, height) = np.array([(one.face.x, one.face.y) for one in dice]), typed.mat_mm
    # The sizes may be wrong, but they are tried first.
    for scale in px_per_mm * np.array([1, 1.3, 0.77, 1.6, 0.6]):
        if (outline := find_corners(empty, (width * scale, height * scale), inside)) is not None:
            return outline
    raise VisionError(
        f"{name}: no mat of {width:g}x{height:g} mm shows round the dice. Bring all four "
        "edges into view and check the sizes of mat and die, or give the mat's corners."
    )


def _given_outline(corners: ArrayLike) -> Floats:
    outline = clockwise(np.asarray(corners, float).reshape(4, 2))
    if cv2.contourArea(outline.astype("f4")) < 1e4 or not cv2.isContourConvex(outline.astype("f4")):
        raise VisionError("The corners do not make a mat. Give four of them, in pixels, as x,y each.")
    return outline
