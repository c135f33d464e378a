"""Makes a rig from pictures of the empty mat and of flat dice, or says what is wrong with them."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import ArrayLike

from vision.errors import VisionError
from vision.faces import Face
from vision.finder import Finder
from vision.gauge import gauge, usual_face_mm, usual_spans_mm
from vision.mat import clockwise, find_corners
from vision.photo import find_dice
from vision.reading import Picture
from vision.rig import MOVED_MM, Rig
from vision.survey import corners_px, snap_to_edges, view_from_corners
from vision.view import Floats, View
from vision.witnesses import Testimony, Witnesses

DICE_IN_A_SET = 5
_SMALLEST_DIE_PX = 22
_DARKEST, _MOST_BURNT = 12, 0.25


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
    """`names`, the empty picture's first, are what a refusal calls the pictures."""
    names = names or ["The empty picture", *(f"Dice picture {n + 1}" for n in range(len(flats)))]
    _check_sizes(mat_mm, die_mm, camera_mm)
    if not flats:
        raise VisionError(
            "There is no picture of dice. Give at least one, of five dice lying flat and apart."
        )
    for name, picture in zip(names, (empty, *flats), strict=True):
        _check_picture(name, picture, empty)
    finder, witnesses = Finder(), Witnesses()
    lying, *throws = (find_dice(picture, finder, witnesses) for picture in (empty, *flats))
    dice = [
        one
        for name, throw in zip(names[1:], throws, strict=True)
        for one in _five(name, throw, lying, names[0])
    ]
    view = _survey(names[0], empty, [one.face for one in dice], mat_mm, die_mm, camera_mm, corners)
    gauged = [gauge(view, die_mm, one) for one in dice]
    face_mm = usual_face_mm(gauged)
    # Well-rounded dice measure up to a sixth small.
    if not 0.76 < face_mm / die_mm < 1.2:
        raise VisionError(
            f"On a mat of {mat_mm[0]:g}x{mat_mm[1]:g} mm the dice measure {face_mm:.0f} mm, not {die_mm:g}. "
            "Measure the mat and a die again, and check the corners."
        )
    rig = Rig(view, mat_mm, die_mm, face_mm, empty, spans_mm=usual_spans_mm(gauged))
    for name, picture in zip(names[1:], flats, strict=True):
        if rig.drift_mm(picture) > 2 * MOVED_MM:
            raise VisionError(
                f"{name}: the mat or the camera has moved since the empty picture. Take them all again."
            )
    return rig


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


def _among(die: Testimony, dice: list[Testimony]) -> bool:
    return any(die.face.overlaps(other.face, 0.3) for other in dice)


def _five(name: str, throw: list[Testimony], lying: list[Testimony], empty_name: str) -> list[Testimony]:
    """A picture's dice, less any that the empty picture has too: those are printed on the mat."""
    plain = [die for die in lying if die.presence > 0.99]
    if len(plain) >= DICE_IN_A_SET or not all(_among(die, throw) for die in plain):
        raise VisionError(f"{empty_name} has dice in it. Clear the mat and take it again.")
    likeliest = [die for die in throw if not _among(die, lying)]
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
    if (unread := sum(not one.die().sure for one in throw)) > 3:
        raise VisionError(f"{name}: {unread} dice cannot be read for sure. Check the focus and the light.")
    return throw


def _survey(
    name: str,
    empty: Picture,
    dice: list[Face],
    mat_mm: tuple[float, float],
    die_mm: float,
    camera_mm: float,
    corners: ArrayLike | None,
) -> View:
    outline: Floats | None
    if corners is None:
        px_per_mm = float(np.median([die.size for die in dice])) / die_mm * (1 - die_mm / camera_mm)
        inside = np.array([(die.x, die.y) for die in dice])
        outline = find_corners(empty, (mat_mm[0] * px_per_mm, mat_mm[1] * px_per_mm), inside)
        if outline is None:
            raise VisionError(
                f"{name}: no mat of {mat_mm[0]:g}x{mat_mm[1]:g} mm shows round the dice. Bring all four "
                "edges into view and check the sizes of mat and die, or give the mat's corners."
            )
    else:
        outline = clockwise(np.asarray(corners, float).reshape(4, 2))
        if cv2.contourArea(outline.astype("f4")) < 1e4 or not cv2.isContourConvex(outline.astype("f4")):
            raise VisionError("The corners do not make a mat. Give four of them, in pixels, as x,y each.")
    centre = (empty.shape[1] - 1) / 2, (empty.shape[0] - 1) / 2
    view = view_from_corners(outline, mat_mm, View(1, centre, (0, 0, camera_mm)), lens_known=False)
    miss_mm = np.abs(clockwise(corners_px(view, mat_mm)) - outline).max() / view.px_per_mm(0, 0)
    if not miss_mm < 0.03 * max(mat_mm):
        raise VisionError(
            f"The mat's corners are {miss_mm:.0f} mm from those of a {mat_mm[0]:g}x{mat_mm[1]:g} mm mat. "
            "Measure it again, and lay it flat."
        )
    return snap_to_edges(empty, view, mat_mm, lens_known=False)
