"""Every part, in its place."""

from itertools import product
from typing import Literal, NamedTuple

from manifold3d import Manifold

from hw.unit import design as sizes
from hw.unit import printed
from hw.unit.design import BEAM_THIN, BEAM_WIDE, FEET, PLATE, SLOT, UNDERLAY, WALL, Design, Point
from hw.unit.printed import BOTH, M5
from hw.unit.solids import block, bounds, box, ring, rod, union

Kind = Literal["printed", "plywood", "extrusion", "electronics", "switch", "mat", "foot"]
FOOT, FOOT_INSET = 25.0, 18.0
CHANNEL = 8.0
# Where the switch's lead comes up the back edge, beyond the post's foot.
LEAD_EXIT_X = printed.FOOT_BOLT_X + 20


class Part(NamedTuple):
    """`turn` lays a printed part on the bed. `note` goes on its drawing."""

    name: str
    kind: Kind
    solid: Manifold
    note: str = ""
    turn: Point = (0, 0, 0)

    def on_the_bed(self) -> Manifold:
        turned = self.solid.rotate(self.turn)
        return turned.translate([-low for low in bounds(turned)[0]])


def assemble(design: Design) -> list[Part]:
    return [*_base(design), *_arm(design), *_display(design)]


def base_holes(design: Design) -> list[tuple[float, float]]:
    """Two bolts hold the foot, and two go up into the post's own bores."""
    foot = [(side * printed.FOOT_BOLT_X, design.post_y + printed.FOOT_BOLT_Y) for side in BOTH]
    return sorted(foot + [(side * SLOT, design.post_y + BEAM_THIN / 2) for side in BOTH])


def _base(design: Design) -> list[Part]:
    whole, middle, under = (0, design.depth), design.lens[1], (FEET, FEET + UNDERLAY)
    bolts = union(rod(M5, 100, (x, y, FEET)) for x, y in base_holes(design))
    turn_y, through = design.post_y - 20, (0, design.deck_z + 1)
    pocket = box((printed.POCKET[0] + 1, printed.POCKET[1] + 1, 100), (0, middle, FEET))
    channel = block(CHANNEL, (middle, turn_y + CHANNEL / 2), through)
    channel += block(LEAD_EXIT_X, (turn_y - CHANNEL / 2, turn_y + CHANNEL / 2), through, LEAD_EXIT_X / 2)
    channel += block(CHANNEL, (turn_y - CHANNEL / 2, design.depth + 1), through, LEAD_EXIT_X)
    notch = block(CHANNEL, (design.depth - CHANNEL, design.depth + 1), through, LEAD_EXIT_X)
    deck = block(design.width, whole, (under[1], design.deck_z)) - bolts - notch
    underlay = block(design.width, whole, under) - bolts - pocket - channel
    corners = product(BOTH, (FOOT_INSET, design.depth - FOOT_INSET))
    feet = union(
        rod(FOOT, FEET, (side * (design.width / 2 - FOOT_INSET), y, FEET / 2)) for side, y in corners
    )
    mat = box((design.mat_width, design.mat_depth, sizes.MAT), (0, middle, design.deck_z + sizes.MAT / 2))
    holder = printed.switch_holder().translate((0, middle, FEET))
    return [
        Part("feet", "foot", feet),
        Part("underlay", "plywood", underlay, "Saw the pocket and the channel right through."),
        Part("deck", "plywood", deck, "Glue it on the underlay, and varnish both."),
        Part("mat", "mat", mat),
        Part(
            "switch holder",
            "printed",
            holder,
            "Two 3.4 mm holes. Set the switch, then seal this with silicone.",
        ),
        Part("shake switch", "switch", box(sizes.SWITCH, (0, middle, FEET + 2 + sizes.SWITCH[2] / 2))),
    ]


def _arm(design: Design) -> list[Part]:
    _, lens_y, lens_z = design.lens
    boom_z, over_lens = design.boom_z, (0, lens_y, design.boom_z)
    post = block(BEAM_WIDE, (design.post_y, design.depth), (design.deck_z, boom_z))
    boom = block(BEAM_WIDE, (design.boom_y, design.depth), (boom_z, boom_z + BEAM_THIN))
    foot = printed.post_foot().translate((0, design.post_y, design.deck_z))
    bracket = printed.boom_bracket().translate((0, design.post_y, boom_z))
    head, diffuser = printed.camera_head().translate(over_lens), printed.diffuser().translate(over_lens)
    light = ring(sizes.RING_OUTER, sizes.RING_INNER, (-PLATE - sizes.RING_HEIGHT, -PLATE)).translate(
        over_lens
    )
    camera = box(sizes.CAMERA, (0, lens_y - 2.5, lens_z + sizes.CAMERA[2] / 2))
    return [
        Part("post", "extrusion", post, "Tap both bores M5 at its bottom end."),
        Part("boom", "extrusion", boom),
        Part("post foot", "printed", foot, "Six 5.5 mm holes. Print it solid.", (90, 0, 0)),
        Part("boom bracket", "printed", bracket, "Eight 5.5 mm holes. Print it solid.", (180, 0, 0)),
        Part(
            "camera head",
            "printed",
            head,
            "Two 5.5 mm holes, four for M2 screws. Print it black.",
            (180, 0, 0),
        ),
        Part("diffuser", "printed", diffuser, "Print it in white, and glue it into the camera head."),
        Part("ring light", "electronics", light),
        Part("camera", "electronics", camera),
    ]


def _display(design: Design) -> list[Part]:
    origin = 0, design.case_y, design.case_z
    front, back = printed.case_front().translate(origin), printed.case_back().translate(origin)
    display = box(sizes.DISPLAY, (0, WALL + sizes.DISPLAY[1] / 2, printed.DISPLAY_Z))
    speaker = box(sizes.SPEAKER, (0, WALL + sizes.SPEAKER[1] / 2, WALL + sizes.SPEAKER[2] / 2))
    buttons = union(rod(16, 26, (side * printed.BUTTON_X, 10, printed.STRIP_Z), "y") for side in BOTH)
    lamp = rod(5, 9, (printed.LAMP_X, 2, printed.STRIP_Z), "y")
    socket = box(sizes.USB_SOCKET, printed.USB_AT).translate((-WALL - sizes.USB_SOCKET[0] / 2, 0, 0))
    inside = {"display": display, "speaker": speaker, "buttons": buttons, "lamp": lamp, "USB socket": socket}
    wide, deep, high = sizes.PI
    plugs = box((sizes.USB_PLUG, deep, high), ((wide + sizes.USB_PLUG) / 2, 0, 0))
    plugs += box((wide, deep, sizes.POWER_PLUG), (0, 0, -(high + sizes.POWER_PLUG) / 2))
    return [
        Part("case front", "printed", front, "Holes: buttons 16.2 mm, lamp 5.2, USB 15 x 8.", (90, 0, 0)),
        Part(
            "case back", "printed", back, "Four 5.5 mm holes. Put foam tape on the long pillars.", (-90, 0, 0)
        ),
        Part("Pi", "electronics", box(sizes.PI, design.pi_centre)),
        Part("Pi's plugs", "electronics", plugs.translate(design.pi_centre)),
        *(Part(name, "electronics", solid.translate(origin)) for name, solid in inside.items()),
    ]
