"""A simulated bar on its own clock: wishes go in, frames and edges come out."""

from collections.abc import Iterator
from random import Random
from typing import Annotated, Literal

from msgspec import Meta, Struct

from firmware.errors import BadInputError
from firmware.sim import throws
from firmware.sim.film import Film
from firmware.sim.hands import Hands
from firmware.sim.nuisances import NUISANCES
from firmware.sim.script import Mounting, Script
from firmware.sim.throws import Mishap, Truth
from hw.devices import Edge, Frame
from rules.dice import DICE
from vision import Rig, calibrate
from vision.synth.stage import Pose

Faces = tuple[Annotated[int, Meta(ge=1, le=6)], ...]

ADMIRED_S = 0.9  # Dice lie this long before anything else is done.
APART_MM = ((-120, -75), (120, -75), (0, 0), (-120, 75), (120, 75))


class Wish(Struct, frozen=True, forbid_unknown_fields=True):
    """Something for the simulated players to do.

    `throw` picks up all but the faces to `keep` and throws the rest from the cup, with the palm `over` its
    base or beside it; `toss` is the opening's one die. Without `faces`, chance decides. `clear` empties the
    mat, `lay` sets five dice apart on it, and `shake` only rattles the cup.
    """

    do: Literal["throw", "toss", "clear", "lay", "shake", "nuisance"] = "throw"
    keep: Faces = ()
    foul: Mishap | None = None
    faces: Faces | None = None
    nuisance: str = ""
    over: bool = False


class Bar:
    """The `seed` decides the play, and the mat, dice and light too unless they have their own `look`."""

    def __init__(self, seed: int, look: int | None = None, mounting: Mounting = "cup") -> None:
        self._rng = Random(seed)
        self.film = Film(seed if look is None else look)
        self.script = Script(Random(seed), mounting)
        self.hands = Hands(self.script, self._rng)
        self._camera_rng = Random(seed)
        self._filmed_s = 0.0
        self.script.then(0.5)

    def rig(self) -> Rig:
        """Calibrated from its own pictures, as a technician would."""
        stage = self.film.stage
        return calibrate(
            stage.empty(),
            stage.flat_throws(),
            mat_mm=stage.mat_mm,
            die_mm=stage.die_mm,
            camera_mm=stage.camera_mm,
            corners=stage.corners,
        )

    def act(self, wish: Wish) -> Truth | None:
        """Adds to the script, and says what was thrown."""
        hands, truth = self.hands, None
        match wish.do:
            case "throw":
                faces = self._faces(wish, DICE - len(wish.keep))
                throws.farm(hands, wish.keep)
                if not wish.keep:
                    hands.change_seat()
                truth = throws.throw(hands, self.film.stage, faces, wish.foul, wish.over)
            case "toss":
                hands.change_seat()
                truth = throws.toss(hands, self._faces(wish, 1)[0])
            case "clear":
                throws.clear(hands)
            case "lay":
                self._lay(self._faces(wish, DICE))
            case "shake":
                hands.shake()
            case "nuisance" if wish.nuisance in NUISANCES:
                NUISANCES[wish.nuisance](hands)
            case _:
                raise BadInputError(
                    f"There is no nuisance {wish.nuisance!r}. Choose from {', '.join(NUISANCES)}."
                )
        hands.wait(ADMIRED_S)
        return truth

    def play(self, fps: float = 15, dropped: float = 0.0) -> Iterator[tuple[Frame, list[Edge]]]:
        """Films the script to its end, losing a share of the frames."""
        while self._filmed_s < self.script.end_s:
            self._filmed_s += 1 / fps
            if self._camera_rng.random() >= dropped:
                t_s = self._filmed_s
                yield self.film.frame(t_s, self.script.at(t_s)), self.script.edges.take(t_s)

    def _faces(self, wish: Wish, count: int) -> Faces:
        if count < (2 if wish.foul in ("stacked", "cocked", "late", "missing") else 1):
            raise BadInputError("That takes more dice in the cup. Keep fewer.")
        if wish.faces is not None and len(wish.faces) != count:
            raise BadInputError(f"{count} dice are thrown, but {len(wish.faces)} faces were given.")
        return wish.faces or self.hands.roll_faces(count)

    def _lay(self, faces: Faces) -> None:
        hands, rng = self.hands, self._rng
        throws.clear(hands)
        for (x, y), face in zip(APART_MM, faces, strict=True):
            spot = x + rng.uniform(-30, 30), y + rng.uniform(-25, 25)
            hands.reach(spot, 0.15)
            hands.put([Pose(*spot, face, rng.uniform(0, 360))])
        hands.withdraw()
