"""Each net's examples, without end, from the stock of scenes and from photos. Nothing here needs torch."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from vision.crops import cut
from vision.faces.finder import BEST_PX, Finder, Spot
from vision.synth.scenes import Label, Scene, photographed
from vision.training.examples import Example, face_examples, finder_examples, posture_examples
from vision.training.photos import UNPLACED, Photo, on_other_ground
from vision.training.stock import KINDS, Stock

# For each net: what cuts its examples, how many times from a scene, and the share of scenes that are a rig's.
_CUTS = {
    "finder": (finder_examples, 3, 0.28),
    "faces": (face_examples, 2, 0.36),
    "posture": (posture_examples, 2, 1.0),
}
_PHOTOS, _CLUTTERED, _ROUGH = 0.2, 0.25, 0.55
# A die's fine detail must be this like what was drawn, and this many grey levels deep.
_LIKE, _FAINTEST = 0.72, 3.0


def examples(
    net: str, stock: Stock, photos: Sequence[Sequence[Photo]], finder: Finder | None, rng: Generator
) -> Iterator[Example]:
    """With no `finder` from an earlier round, it teaches what dice are. With one, it also teaches what they
    are not: it adds clutter, leaves out dice that cannot be seen, and seeks out what fools that finder.
    """
    examples_of, times, patches = _CUTS[net]
    rendered = {kind: stock.scenes(kind, rng) for kind in KINDS}
    # A source's photos are much alike, so a large one counts for less than its size.
    shares = np.sqrt([sum(len(photo.dice) for photo in source) for source in photos])
    while True:
        if (kind := rng.random()) < patches:
            drawn = next(rendered["patches"])
            scene = photographed(rng, drawn, 0.7) if net == "posture" else _snapped(rng, drawn)
        elif photos and kind > 1 - _PHOTOS:
            source = photos[rng.choice(len(photos), p=shares / shares.sum())]
            drawn = source[int(rng.integers(len(source)))].scene(rng)
            if (way := rng.random()) < 0.3 and not drawn.upright:
                drawn = on_other_ground(rng, drawn)
            scene = photographed(rng, drawn, 0.4) if way < 0.6 else drawn
        else:
            drawn = next(rendered["jumbled up" if finder and rng.random() < _CLUTTERED else "snapshots"])
            scene = _snapped(rng, drawn)
        if finder:
            scene = replace(scene, dice=[_if_legible(die, drawn, scene) for die in scene.dice])
        if finder and net == "faces" and scene.view is None:
            scene = _with_false_alarms(scene, finder)
        for _ in range(times):
            yield from examples_of(rng, scene)


def _snapped(rng: Generator, scene: Scene) -> Scene:
    return photographed(rng, replace(scene, empty=None), _ROUGH)


def _if_legible(die: Label, drawn: Scene, scene: Scene) -> Label:
    """A die that noise, blur or darkness has wiped out would teach that anything may be one."""
    patches = (cut(one.picture, die.centre, die.sides / 14, 20).mean(2) for one in (drawn, scene))
    before, after = ((patch - cv2.blur(patch, (7, 7))).ravel() / len(patch) for patch in patches)
    depth = before @ after / (np.linalg.norm(before) + 0.01)
    legible = depth > max(_LIKE * np.linalg.norm(after), _FAINTEST)
    return die if legible else replace(die, seen=min(die.seen, UNPLACED))


def _with_false_alarms(scene: Scene, finder: Finder) -> Scene:
    dice = [Spot(die.centre[0], die.centre[1], die.size, 1) for die in scene.dice]
    spots = finder.find(scene.picture, BEST_PX / scene.die_px, least=0.06)
    alarms = [(spot.x, spot.y) for spot in spots if not any(spot.overlaps(die, 0.5) for die in dice)]
    return replace(scene, decoys=alarms[:3] * 2 + scene.decoys[:4])
