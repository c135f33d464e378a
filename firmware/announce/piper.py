"""Piper's recordings of phrases. It takes seconds to start, so it records ahead and is never waited for."""

import hashlib
import logging
import subprocess
import tempfile
import threading
import time
import wave
from collections.abc import Iterable, Sequence
from pathlib import Path

log = logging.getLogger(__name__)

BATCH = 24
BATCH_TIMEOUT_S = 300
MAX_RECORDINGS = 600
REST_AFTER_FAILURE_S = 600


class Piper:
    def __init__(self, voice: Path, cache: Path) -> None:
        self.voice = voice
        self._cache = cache
        self._lock = threading.Lock()
        self._wanted: list[str] = []
        self._recorder: threading.Thread | None = None
        self._process: subprocess.Popen[bytes] | None = None
        self._resting_until_s = 0.0

    def splice(self, phrases: Sequence[str], wav: Path) -> bool:
        """Joins the recordings into one line. False if one is missing; it will be there next time."""
        sounds = []
        for phrase in phrases:
            recording = self._recording(phrase)
            try:
                with wave.open(str(recording)) as sound:
                    form = sound.getparams()
                    sounds.append(sound.readframes(form.nframes))
            except (OSError, EOFError, wave.Error):
                recording.unlink(missing_ok=True)
                self.prepare(phrases)
                return False
        with wave.open(str(wav), "wb") as line:
            line.setparams(form)
            line.writeframes(b"".join(sounds))
        return True

    def prepare(self, phrases: Iterable[str]) -> None:
        """Has those that are missing recorded in the background, ahead of any asked for earlier."""
        if time.monotonic() < self._resting_until_s:
            return
        missing = [phrase for phrase in phrases if not self._recording(phrase).exists()]
        with self._lock:
            self._wanted = list(dict.fromkeys(missing + self._wanted))[:MAX_RECORDINGS]
            if self._wanted and not self._recorder:
                self._recorder = threading.Thread(target=self._record_wanted, name="piper", daemon=True)
                self._recorder.start()

    def record(self, phrases: Sequence[str]) -> None:
        """Records now, in one run. Raises OSError or SubprocessError."""
        self._cache.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=self._cache) as folder:
            command = ["nice", "piper", "--model", str(self.voice), "--output_dir", folder]
            with subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
            ) as process:
                self._process = process
                try:
                    _, said = process.communicate("\n".join([*phrases, ""]).encode(), BATCH_TIMEOUT_S)
                finally:
                    process.kill()
            # One file a line, named by the time.
            made = sorted(Path(folder).glob("*.wav"), key=lambda path: (len(path.name), path.name))
            if process.returncode or len(made) != len(phrases):
                raise subprocess.SubprocessError(said.decode(errors="replace").strip().rpartition("\n")[2])
            for phrase, recording in zip(phrases, made, strict=True):
                recording.replace(self._recording(phrase))
        for old in sorted(self._cache.glob("*.wav"), key=lambda path: path.stat().st_atime)[:-MAX_RECORDINGS]:
            old.unlink()

    def close(self) -> None:
        with self._lock:
            self._wanted = []
        if self._process:
            self._process.kill()

    def _recording(self, phrase: str) -> Path:
        digest = hashlib.sha256(f"{self.voice}\n{phrase}".encode()).hexdigest()
        return self._cache / f"{digest[:24]}.wav"

    def _record_wanted(self) -> None:
        while batch := self._next_batch():
            try:
                self.record(batch)
            except (OSError, subprocess.SubprocessError) as error:
                log.warning("Piper failed, so espeak-ng speaks instead: %s", error)
                self._resting_until_s = time.monotonic() + REST_AFTER_FAILURE_S
                self.close()

    def _next_batch(self) -> list[str]:
        with self._lock:
            missing = [phrase for phrase in self._wanted if not self._recording(phrase).exists()]
            batch, self._wanted = missing[:BATCH], missing[BATCH:]
            if not batch:
                self._recorder = None
            return batch
