"""The station inside the daemon, which shares the engine's frames."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack

from firmware.engine import Engine, Step
from firmware.errors import BadInputError
from firmware.hardware import mode_of
from firmware.setup.local import Listener, LocalStation
from firmware.setup.rigs import Rigs
from firmware.setup.station import LOAN_S, Loan
from hw.devices import DeviceError, Devices
from vision import Reader

log = logging.getLogger(__name__)

ENGINE_S = 5.0
# Saving after every throw would wear the card for little gain.
SAVE_S = 60.0


class Lender(LocalStation):
    """A loan that is not renewed within `LOAN_S` ends, so that a lost wizard cannot stop the game."""

    def __init__(self, engine: Engine, devices: Devices, clock: Callable[[], float] = time.monotonic) -> None:
        super().__init__(devices)
        self._engine, self._clock = engine, clock
        self._rigs = Rigs(engine.home.rigs)
        self._note_in_use()
        self._lock = threading.Lock()
        self._pause: ExitStack | None = None
        self._used_s = self._saved_s = clock()
        self._learner: Reader | None = None

    def _note_in_use(self) -> None:
        self._in_use, self._chosen_at = self._rigs.current(), self._rigs.chosen_at()
        self._saved = self._engine.rig and self._engine.rig.experience

    def _outdated(self) -> bool:
        return (self._in_use, self._chosen_at) != (self._rigs.current(), self._rigs.chosen_at())

    def _listen(self, listener: Listener, limit_s: float) -> None:
        enough = threading.Event()

        def hear(step: Step) -> None:
            if not enough.is_set() and listener(step.t_s, step.frame, step.edges, step.presses):
                enough.set()

        with self._engine.listening(hear):
            enough.wait(limit_s)
        enough.set()

    def _health(self) -> tuple[DeviceError | None, str]:
        return self._engine.camera_fault, self._engine.sensor

    def borrow(self, loan: Loan) -> None:
        with self._lock:
            self._used_s = self._clock()
            if self._pause is None:
                self._pause = ExitStack()
                self._pause.enter_context(self._engine.listening(lambda _: None, pause=True))
            if loan.free or loan.mode:
                self._hold(loan.mode)

    def give_back(self) -> None:
        with self._lock:
            rig = None
            if self._outdated():
                rig, _ = self._rigs.load()
                if rig:
                    self._engine.use_reader(Reader(rig))
                self._note_in_use()
            self._hold(mode_of(rig or self._engine.rig))
            if self._pause:
                self._pause.close()
                self._pause = None

    @property
    def on_loan(self) -> bool:
        return self._pause is not None

    @property
    def learning(self) -> bool:
        return self._learner is not None

    def learn_dice(self) -> None:
        if (reader := self._engine.reader) is None:
            raise BadInputError("The camera is not set up yet. Set it up, and it learns the dice as well.")
        self._engine.call(reader.learn_dice).result(ENGINE_S)
        self._learner = reader

    def tend(self) -> None:
        """To be called every few seconds: ends a forgotten loan, and saves what has been learned."""
        if self._pause and self._clock() - self._used_s > LOAN_S:
            self.give_back()
        if self._learner is not self._engine.reader:
            self._learner = None
        if self._learner and self._learner.settled and (rig := self._learner.rig):
            self._learner = None
            try:
                self._rigs.add(rig, "new dice")
                self._note_in_use()
            except BadInputError as error:
                log.warning("%s", error)
        if self._clock() - self._saved_s >= SAVE_S:
            self.save_experience()

    def save_experience(self) -> None:
        """Keeps what play has taught with the calibration in use, unless that has just been rolled back."""
        with self._lock:
            self._saved_s, rig = self._clock(), self._engine.rig
            if not (rig and self._in_use) or rig.experience is self._saved or self._outdated():
                return
            try:
                rig.save_experience(self._in_use.folder)
                self._saved = rig.experience
            except OSError as error:
                log.warning("What play has taught could not be saved: %s", error)
