"""Ray-casts dice, with their shadows, into a picture."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.reading import Picture
from vision.synth.looks import Light, Look
from vision.synth.poses import Pose
from vision.view import Floats, View

GROUND, SIDE = -2, -1

_SIGNS = np.array(list(itertools.product((-1.0, 1.0), repeat=3)))
_OUTWARD = np.vstack([np.eye(3), (1 - np.eye(3)) / 2**0.5])
_EDGE_POINTS = np.vstack([_SIGNS * (1 - axis * 0.6) for axis in np.eye(3)])
_BLEMISHES = cv2.GaussianBlur(np.random.default_rng(0).normal(0, 7, (64, 64)).astype("f4"), (0, 0), 2).ravel()


@dataclass(frozen=True)
class Cube:
    """One die. `serial` settles which faces are on its sides, and its blemishes."""

    pose: Pose
    look: Look
    die_mm: float
    serial: int = 0

    @property
    def faces(self) -> NDArray[np.intp]:
        """The faces toward -x, +x, -y, +y, -z and +z."""
        top = self.pose.face
        sides = [face for face in range(1, 7) if face not in (top, 7 - top)]
        front = sides[self.serial % 4]
        left = [face for face in sides if face not in (front, 7 - front)][self.serial // 4 % 2]
        return np.array([7 - front, front, 7 - left, left, 7 - top, top])

    def corners_mm(self) -> Floats:
        return np.asarray(self.pose.centre_mm(self.die_mm) + _SIGNS @ self.pose.axes.T * self.die_mm / 2)

    def hull_mm(self) -> Floats:
        """Points on the rounded surface, enough to outline a shadow."""
        core = 1 - self.look.edge_radius
        points = (_SIGNS * core)[:, None] + _SIGNS[:, None] * _OUTWARD * self.look.edge_radius
        points = np.vstack([*points, _EDGE_POINTS * (core + self.look.edge_radius * 0.7)])
        points *= np.minimum(1, self.look.ball_radius / np.linalg.norm(points, axis=1, keepdims=True))
        return np.asarray(self.pose.centre_mm(self.die_mm) + points @ self.pose.axes.T * self.die_mm / 2)

    def inward(self, direction: Floats) -> Floats:
        """A direction on the mat, as a column in the die's own axes."""
        return (direction @ self.pose.axes).astype("f4")[:, None]


def draw_cubes(picture: Picture, view: View, cubes: Sequence[Cube], light: Light) -> NDArray[np.int8]:
    """Draws in place. Returns, for each pixel, the index of the die whose top shows, or SIDE or GROUND."""
    _cast_shadows(picture, view, cubes, light)
    height, width = picture.shape[:2]
    depths = np.full((height, width), np.inf, "f4")
    tops = np.full((height, width), GROUND, np.int8)
    for index, cube in enumerate(cubes):
        outline = view.to_px(cube.corners_mm())
        left, top = np.maximum(np.floor(outline.min(0)), 0).astype(int)
        right, bottom = np.minimum(np.ceil(outline.max(0)) + 1, (width, height)).astype(int)
        if left >= right or top >= bottom:
            continue
        within = np.zeros((bottom - top, right - left), np.uint8)
        cv2.fillConvexPoly(within, cv2.convexHull(np.rint(outline - (left, top)).astype(np.int32)), (1,))
        rows, columns = np.nonzero(within)
        rows, columns = rows + top, columns + left
        rays = cube.pose.axes.T.astype("f4") @ view.rays(columns.astype("f4"), rows.astype("f4"))
        rays /= _length(rays)
        eye = cube.inward((view.eye_mm - cube.pose.centre_mm(cube.die_mm)) / (cube.die_mm / 2))
        reach, normals, hit = _meet(eye, rays, cube.look)
        shown = np.flatnonzero(hit & (reach * cube.die_mm < depths[rows, columns]))
        rows, columns, reach = rows[shown], columns[shown], reach[shown]
        rays, normals = rays.take(shown, 1), normals.take(shown, 1)
        points = eye + rays * reach
        lit = _unshadowed(points, cube, cubes, light)
        pixel = float(np.linalg.norm(eye)) / view.focal_px
        colours = _shade(points, normals, rays, lit, cube, light, pixel)
        picture[rows, columns] = (np.sqrt(np.clip(colours, 0, 1)) * 255).astype(np.uint8).T
        depths[rows, columns] = reach * cube.die_mm
        tops[rows, columns] = np.where(points[2] > np.abs(points[:2]).max(0), index, SIDE)
    return tops


def _length(vectors: Floats) -> Floats:
    return np.asarray(np.sqrt((vectors * vectors).sum(0) + 1e-12))


def _through_box(start: Floats, rays: Floats) -> tuple[Floats, Floats]:
    """How far along the rays they enter and leave the sharp cube."""
    slowness = 1 / (rays + 1e-9)
    middle, half = -start * slowness, np.abs(slowness)
    return (middle - half).max(0), (middle + half).min(0)


def _meet(eye: Floats, rays: Floats, look: Look) -> tuple[Floats, Floats, NDArray[np.bool_]]:
    """Where rays meet the rounded cube: Newton's steps inward from the sharp one."""
    reach, _ = _through_box(eye, rays)
    nearest = -(eye * rays).sum(0)
    closest = eye + rays * nearest
    chord = look.ball_radius**2 - (closest * closest).sum(0)
    ball_reach = nearest - np.sqrt(np.maximum(chord, 0))
    on_ball = ball_reach > reach
    reach = np.maximum(reach, ball_reach)
    core = 1 - look.edge_radius
    for _ in range(3):
        points = eye + rays * reach
        outward = points - np.clip(points, -core, core)
        distance = _length(outward)
        normals = outward / distance
        gap = distance - look.edge_radius
        reach = reach + np.maximum(gap, 0) / np.maximum(-(normals * rays).sum(0), 0.2)
    normals = np.where(on_ball & (gap < -0.004), points / look.ball_radius, normals)
    return reach, normals, (gap < 0.02) & (chord > 0)


def _pips(points: Floats, cube: Cube, blur: float) -> tuple[Floats, Floats, NDArray[np.intp], Floats]:
    """For points on the surface: how much pip, the pip's slope, the face, and the blemish."""
    look, (x, y, z) = cube.look, points
    size = np.abs(points)
    on_z = size[2] >= np.maximum(size[0], size[1])
    on_x = ~on_z & (size[0] >= size[1])
    side = np.where(on_z, 4 + (z > 0), np.where(on_x, x > 0, 2 + (y > 0)))
    face = cube.faces.take(side)
    flat = np.stack([np.where(on_x, y, x), np.where(on_z, y, z)])
    spacing = look.pip_spacings.T.astype("f4").take(face, 1)
    site = np.clip(np.rint(flat / spacing * look.reaches.take(face, 1)), -1, 1)
    radius = look.pip_radii.astype("f4").take(face)
    off = (flat - site * spacing) / radius
    present = look.sites.astype("f4").take(face * 9 + (site[1] * 3 + site[0] + 4).astype(np.intp))
    pip = present * np.clip((1 - _length(off)) * radius / blur + 0.5, 0, 1)
    for value in look.logos:
        pip[face == value] = 0
    off *= pip
    for value, logo in look.logos.items():
        across, down = ((flat[:, face == value] + 1) / 2 * (len(logo) - 1)).round().astype(np.intp)
        pip[face == value] = logo[down.clip(0, len(logo) - 1), across.clip(0, len(logo) - 1)] / 255
    slope = np.stack([off[0] * ~on_x, np.where(on_z, off[1], off[0] * on_x), off[1] * ~on_z])
    texel = ((flat + 1) * 14).astype(np.intp)
    return pip, slope, face, _BLEMISHES.take(texel[0] * 64 + texel[1] + side * 331 + cube.serial, mode="wrap")


def _unshadowed(points: Floats, cube: Cube, cubes: Sequence[Cube], light: Light) -> Floats:
    lit = np.ones(points.shape[1], "f4")
    centre = cube.pose.centre_mm(cube.die_mm)
    for other in cubes:
        apart = (centre - other.pose.centre_mm(other.die_mm)) / (cube.die_mm / 2)
        along = float(apart @ light.toward)
        if other is cube or along > 1 or apart @ apart - along**2 > 7:
            continue
        start = (other.pose.axes.T @ cube.pose.axes).astype("f4") @ points + other.inward(apart)
        enter, leave = _through_box(start * 1.05, other.inward(light.toward))
        lit *= 1 - np.clip((leave - np.maximum(enter, 0)) / (0.1 + light.softness * 6), 0, 1)
    return lit


def _shade(
    points: Floats, normals: Floats, rays: Floats, lit: Floats, cube: Cube, light: Light, pixel: float
) -> Floats:
    look = cube.look
    pip, slope, face, blemish = _pips(points, cube, pixel * 1.2)
    body = look.body.astype("f4")[:, None] * np.maximum(1 + look.marbling * blemish, 0.2)
    pip_colour = look.pip_colours.T.astype("f4").take(face, 1)
    if look.clarity:
        body = body + look.clarity * (_inside(points, normals, rays, cube) - body)
    paint = pip * (1 - look.wear * np.clip(blemish * 0.7 + 0.4, 0, 1))
    albedo = body + (pip_colour - body) * paint
    wall = (slope * slope).sum(0)
    albedo = albedo * (1 - look.pip_rim * wall**2)
    normals = normals - slope * look.pip_depth
    normals /= _length(normals)
    toward, up = cube.inward(light.toward), cube.inward(np.array([0.0, 0.0, 1.0]))
    skyward = (normals * up).sum(0)
    low = np.clip((points * up).sum(0) * 0.22 + 0.8, 0.5, 1)
    diffuse = light.ambient * (0.72 + 0.28 * skyward) * low
    diffuse = diffuse + light.key * lit * np.maximum((normals * toward).sum(0), 0)
    fill = light.fill.astype("f4")[:, None] * np.maximum((normals * cube.inward(light.fill_toward)).sum(0), 0)
    halfway = toward - rays
    facing = (normals * halfway).sum(0) / _length(halfway)
    glint = np.exp(np.maximum((facing - 1) * look.shine, -20)) * lit * look.gloss
    # A flat face mirrors a lamp all over or not at all; so much glare would leave nothing to read.
    glint = np.where(skyward > 0.985, np.minimum(glint, 0.22), glint)
    sheen = light.glare * np.maximum(skyward, 0) ** 4 * (1 - pip * 0.7) * (1 + 0.6 * points[0])
    if light.mirrored:
        # The lamp shows in some tops and not in their neighbours, and never in a sunken pip.
        share = (cube.serial * 0.618 % 1) ** 0.5 * (1 + (cube.serial % 5 - 2) * 0.15 * points[1])
        flat = np.clip((skyward - 0.93) / 0.07, 0, 1) ** 2 * (1 - np.minimum(pip + wall, 1))
        sheen = sheen + light.mirrored * share * flat * lit * (1 - look.body.min() * 0.7)
    return np.asarray(albedo * (diffuse + fill) + (glint + sheen))


def _inside(points: Floats, normals: Floats, rays: Floats, cube: Cube) -> Floats:
    """What shows through a translucent die: its far pips, and darker walls."""
    bent = rays - normals * 0.55
    _, leave = _through_box(points, bent)
    far = points + bent * leave
    pip, _, wall, blemish = _pips(far, cube, 0.14)
    floor = np.clip(-far[2] * 5 - 4, 0, 1)
    body = cube.look.body.astype("f4")[:, None]
    dull = 0.2 + cube.serial % 7 * 0.09
    glow = np.maximum(0, 1 - _length(far + cube.inward(np.array([0.6, 0.4, 0.8])))) * (cube.serial % 3)
    fire = np.exp(cube.look.fire * (np.sin(wall * 2.4 + cube.serial) + blemish * 0.5 - 0.3))
    return np.asarray(body * (dull * (0.55 + 0.45 * floor) + glow) * fire + pip * (body * 0.75 + 0.03))


def _cast_shadows(picture: Picture, view: View, cubes: Sequence[Cube], light: Light) -> None:
    shadow, contact = (np.zeros(picture.shape[:2], np.uint8) for _ in range(2))
    die_px = 1.0
    for cube in cubes:
        corners = cube.hull_mm()
        fallen = corners - corners[:, 2:] * light.toward / light.toward[2]
        for mask, points in ((shadow, fallen), (contact, corners * (1, 1, 0))):
            cv2.fillConvexPoly(mask, cv2.convexHull(np.rint(view.to_px(points)).astype(np.int32)), (255,))
        die_px = cube.die_mm * view.px_per_mm(cube.pose.x_mm, cube.pose.y_mm)
    depth = 1 - (light.ambient + float(light.fill.mean()) / 2) ** 0.5
    for mask, blur, dark in ((shadow, light.softness, max(depth, 0.05)), (contact, 0.16, 0.3)):
        width = int(blur * die_px) * 2 + 3
        soft = cv2.cvtColor(cv2.stackBlur(mask, (width, width)), cv2.COLOR_GRAY2BGR)
        cv2.subtract(picture, cv2.multiply(picture, soft, scale=dark / 255), picture)
