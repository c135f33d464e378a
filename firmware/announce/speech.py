"""Turns phrases into sound: by Piper where it has recorded them, else by espeak-ng.

Both programs get their text on standard input, so no name ever reaches a command line.
"""

import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from firmware.announce.piper import Piper
from firmware.settings import Settings
from hw.devices import DeviceError, Speaker

ESPEAK_TIMEOUT_S = 5


def synthesizer(settings: Settings) -> Literal["piper", "espeak-ng"] | None:
    """The program that speaks under these settings, if there is one."""
    if shutil.which("piper") and Path(settings.sound.piper_voice).is_file():
        return "piper"
    return "espeak-ng" if shutil.which("espeak-ng") else None


def say(text: str, settings: Settings, speaker: Speaker) -> None:
    """Speaks at once, muted or not, to test the sound. Raises DeviceError with the cause."""
    with tempfile.TemporaryDirectory() as cache:
        speech = Speech(Path(cache))
        if piper := speech.piper(settings):
            with _running("Piper", "Check sound.piper_voice: it is an .onnx file with its .json beside it."):
                piper.record(speakable([text]))
        with speech.spoken([text], settings) as wav:
            speaker.play(wav, settings.sound.volume / 100, settings.sound.device)


def speakable(phrases: Iterable[str]) -> list[str]:
    """Only words and stops: both programs read `[[...]]` as phonemes, and Piper fails on a silent line."""
    plain = (" ".join(re.sub(r"[^\w'.,!?-]|_", " ", phrase).split()) for phrase in phrases)
    return [phrase for phrase in plain if re.search(r"\w", phrase)]


class Speech:
    def __init__(self, cache: Path) -> None:
        self._cache = cache
        self._piper: Piper | None = None

    def piper(self, settings: Settings) -> Piper | None:
        if synthesizer(settings) != "piper":
            return None
        voice = Path(settings.sound.piper_voice)
        if self._piper is None or self._piper.voice != voice:
            self.close()
            self._piper = Piper(voice, self._cache)
        return self._piper

    @contextmanager
    def spoken(self, phrases: Iterable[str], settings: Settings) -> Iterator[Path]:
        """The phrases as one WAV file, which lasts as long as the block."""
        phrases = speakable(phrases)
        with tempfile.TemporaryDirectory() as folder:
            wav = Path(folder, "line.wav")
            piper = self.piper(settings)
            if not (piper and piper.splice(phrases, wav)):
                _espeak(" ".join(phrases), wav)
            yield wav

    def close(self) -> None:
        if self._piper:
            self._piper.close()


def _espeak(text: str, wav: Path) -> None:
    command = ["espeak-ng", "-v", "en-us", "-s", "165", "-b", "1", "--stdin", "-w", str(wav)]
    with _running("espeak-ng", "Install it with `sudo apt install espeak-ng`."):
        subprocess.run(
            command, input=text.encode(), capture_output=True, timeout=ESPEAK_TIMEOUT_S, check=True
        )


@contextmanager
def _running(program: str, cure: str) -> Iterator[None]:
    try:
        yield
    except (OSError, subprocess.SubprocessError) as error:
        raise DeviceError("no_driver", f"{program} could not speak: {error}.", cure) from error
