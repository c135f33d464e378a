"""What must be true of a design, computed from its solids and its wiring."""

from collections.abc import Callable, Iterable, Sequence
from itertools import combinations, product
from math import radians, tan
from typing import NamedTuple

from manifold3d import Manifold

from hw.unit import wiring
from hw.unit.assembly import Part
from hw.unit.design import CAMERAS, Design
from hw.unit.solids import bounds, box, size_of, union

# Parts that only touch leave slivers, in cubic millimetres.
SLIVER = 0.5
SPLASH, PUDDLE = 200, 10
LEAD_SLACK = 30
MOST_LOAD, MOST_PIN_MA = 0.9, 8


class Result(NamedTuple):
    passed: bool
    measured: str


def depth(design: Design, parts: Sequence[Part]) -> Result:
    wide, deep, high = size_of(union(part.solid for part in parts))
    said = f"{wide:.0f} wide, {deep:.0f} deep and {high:.0f} high; {design.most_depth:.0f} deep is the most"
    return Result(round(deep, 3) <= design.most_depth, said)


def view(design: Design, parts: Sequence[Part]) -> Result:
    """The top of a die anywhere on the mat or its margin is in the picture, with nothing in the way."""
    camera, (_, lens_y, lens_z) = CAMERAS[design.camera], design.lens
    wide, deep = (2 * (design.lens_height - design.die) * tan(radians(deg / 2)) for deg in camera[1:])
    needed = design.mat_width + 2 * design.margin, design.mat_depth + 2 * design.margin
    corners = product((-needed[0] / 2, needed[0] / 2), (lens_y - needed[1] / 2, lens_y + needed[1] / 2))
    sight = Manifold.hull_points([(0, lens_y, lens_z), *((x, y, design.mat_z) for x, y in corners)])
    hiding = _inside(sight, parts)
    said = f"sees {wide:.0f} x {deep:.0f} and needs {needed[0]:.0f} x {needed[1]:.0f}"
    said += f"; in the way: {_names(hiding)}"
    return Result(wide >= needed[0] and deep >= needed[1] and not hiding, said)


def cup(design: Design, parts: Sequence[Part]) -> Result:
    def above_the_mat(height: float) -> Manifold:
        return box(
            (design.mat_width, design.mat_depth, height), (0, design.lens[1], design.mat_z + height / 2)
        )

    overhead = ((part.solid ^ above_the_mat(2 * design.boom_z), part.name) for part in parts)
    lowest, name = min((bounds(solid)[0][2], name) for solid, name in overhead if solid.volume() > SLIVER)
    room = lowest - design.mat_z
    said = (
        f"{room:.0f} clear over all the mat, up to the {name}; a shaken cup needs {design.shake_height:.0f}"
    )
    return Result(room >= design.shake_height, said)


def spill(_design: Design, parts: Sequence[Part]) -> Result:
    lowest = {
        kind: min(bounds(part.solid)[0][2] for part in parts if part.kind == kind)
        for kind in ("electronics", "switch")
    }
    said = (
        f"electronics {lowest['electronics']:.0f} above the bar, and the sealed switch {lowest['switch']:.0f}"
    )
    return Result(
        lowest["electronics"] >= SPLASH and lowest["switch"] >= PUDDLE,
        f"{said}; {SPLASH} and {PUDDLE} will do",
    )


def fit(_design: Design, parts: Sequence[Part]) -> Result:
    pairs = [f"{a.name} and {b.name}" for a, b in combinations(parts, 2) if _inside(a.solid, [b])]
    loose = [p.name for p in parts if p.kind in ("printed", "plywood") and len(p.solid.decompose()) != 1]
    return Result(not pairs and not loose, f"overlapping: {_names(pairs)}; in pieces: {_names(loose)}")


def printing(design: Design, parts: Sequence[Part]) -> Result:
    side, name = max((max(size_of(part.solid)), part.name) for part in parts if part.kind == "printed")
    return Result(
        side <= design.print_bed, f"the {name} is largest, at {side:.0f}; the bed is {design.print_bed:.0f}"
    )


def leads(design: Design, _parts: Sequence[Part]) -> Result:
    all_leads = wiring.leads(design)
    said = ", ".join(f"{lead.name} {lead.run:.0f} of {lead.bought:.0f}" for lead in all_leads)
    short = [lead.name for lead in all_leads if lead.run + LEAD_SLACK > lead.bought]
    return Result(not short, f"{said}; with under {LEAD_SLACK} to spare: {_names(short)}")


def pins(_design: Design, _parts: Sequence[Part]) -> Result:
    """For a Pi 4, which has the most on its header."""
    used = [wire.pin for wire in wiring.WIRES]
    twice = sorted({str(pin) for pin in used if used.count(pin) > 1})
    wrong = [str(wire.pin) for wire in wiring.WIRES if wiring.HEADER[wire.pin - 1] != wire.needs]
    said = f"{len(used)} in use; used twice: {_names(twice)}; of the wrong kind: {_names(wrong)}"
    said += f"; the lamp takes {wiring.LAMP_MA:.0f} mA of its pin's {MOST_PIN_MA}"
    return Result(not twice and not wrong and wiring.LAMP_MA <= MOST_PIN_MA, said)


def power(design: Design, _parts: Sequence[Part]) -> Result:
    supply, loads = wiring.SUPPLIES[design.pi], wiring.loads(design)
    total, usb = sum(load.ma for load in loads), sum(load.ma for load in loads if load.on_usb)
    said = f"{total:.0f} of {supply.ma} mA, and {usb:.0f} of {supply.usb_ma} mA on USB"
    said += f"; {MOST_LOAD:.0%} is the most"
    return Result(total <= MOST_LOAD * supply.ma and usb <= MOST_LOAD * supply.usb_ma, said)


CHECKS: tuple[Callable[[Design, Sequence[Part]], Result], ...]
CHECKS = depth, view, cup, spill, fit, printing, leads, pins, power


def run_checks(design: Design, parts: Sequence[Part]) -> dict[str, Result]:
    return {check.__name__: check(design, parts) for check in CHECKS}


def _inside(space: Manifold, parts: Iterable[Part]) -> list[str]:
    return [part.name for part in parts if (part.solid ^ space).volume() > SLIVER]


def _names(names: Sequence[str]) -> str:
    return ", ".join(names) or "none"
