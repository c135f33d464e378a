"""The wider range of dice and lamps that the nets are trained on, beyond the plain ones in `looks`."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from vision.synth.logos import numeral, random_logo, silhouette
from vision.synth.looks import Light, Look, random_light, random_look
from vision.view import Floats


def with_logo(rng: Generator, look: Look, face: int = 1) -> Look:
    colours = look.pip_colours.copy()
    if look.body.mean() > 0.4 and rng.random() < 0.5:
        colours[face] = rng.permutation([0.02, 0.03, rng.uniform(0.2, 0.6)])
    return replace(look, logos={face: random_logo(rng)}, pip_colours=colours)


def any_look(rng: Generator, logos: float = 0.2) -> Look:
    """`logos` is the share of dice that have a logo on one face, or numerals on all."""
    look = random_look(rng)
    if rng.random() < 0.3:
        # Big pips, which may all but touch.
        spacings = look.pip_spacings * (rng.uniform(0.72, 1) if rng.random() < 0.5 else 1)
        nearest = spacings.min(1) * (1, 1, 1, 0.68, 0.9, 0.68, 1)
        nearest[6] = spacings[6, 1] * 0.49
        radii = np.minimum(rng.uniform(0.19, 0.27) * rng.uniform(0.92, 1.15, 7), nearest)
        radii[1] = max(look.pip_radii[1], radii[5]) if rng.random() < 0.7 else rng.uniform(0.3, 0.45)
        spacings[1] = 2
        look = replace(look, pip_radii=radii, pip_spacings=spacings)
    if rng.random() < 0.15:
        look = replace(look, edge_radius=rng.uniform(0.15, 0.3), ball_radius=rng.uniform(1.38, 1.55))
    look = replace(look, pip_rim=rng.uniform(0.15, 0.7) * (rng.random() < 0.6))
    if rng.random() < logos * 0.15:
        return replace(look, logos={face: numeral(rng) for face in range(1, 7)})
    return with_logo(rng, look, int(rng.choice((1, 1, 1, 6)))) if rng.random() < logos else look


def wilder(rng: Generator, look: Look) -> Look:
    """With what some real dice have: a glow inside, pips close together, or a solid shape for a logo."""
    if look.clarity:
        look = replace(look, fire=rng.uniform(0, 1.3))
    if rng.random() < 0.1:
        spacings = look.pip_spacings.copy()
        spacings[2:4] = np.minimum(spacings[2:4], look.pip_radii[2:4, None] * rng.uniform(1.45, 2.1))
        look = replace(look, pip_spacings=spacings, edge_radius=rng.uniform(0.03, 0.15))
    if len(look.logos) == 1 and rng.random() < 0.4:
        look = replace(look, logos={face: silhouette(rng) for face in look.logos})
    return look


def any_light(rng: Generator, toward_lens: Floats, lowest_deg: float) -> Light:
    """Often one small lamp beside the lens, which throws thin black shadows and is mirrored in the tops."""
    light = random_light(rng, lowest_deg)
    kind = rng.random()
    if kind < 0.45:
        toward = toward_lens / np.linalg.norm(toward_lens) + [*rng.normal(0, rng.uniform(0.05, 0.3), 2), 0]
        light = replace(light, toward=toward / np.linalg.norm(toward))
    if kind < 0.35 or kind > 0.85:
        ambient = 0.012 * 18 ** rng.random()
        light = replace(
            light,
            ambient=ambient,
            key=(1 - ambient) / max(light.toward[2], 0.6) * rng.uniform(0.75, 1.3),
            fill=light.fill * ambient * 2,
            softness=rng.uniform(0.01, 0.07),
        )
    if rng.random() < (0.38 if kind < 0.45 else 0.04):
        light = replace(light, mirrored=rng.uniform(0.4, 1.25) ** 2)
    return light
