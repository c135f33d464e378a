import os
import queue
import shutil
import sys
import threading
import wave

import pytest

from firmware.announce import say, synthesizer
from firmware.announce.speech import Speech
from firmware.announce.voice import STALE_S, Voice
from firmware.settings.model import Settings, Sound
from hw.devices import DeviceError

AWKWARD = "-w x; $(touch y) [[h@l'oU]] 🎲"

# Takes the arguments that Piper takes, and writes each line's own bytes as its sound.
PIPER = f"""#!{sys.executable}
import argparse, pathlib, sys, time, wave
parser = argparse.ArgumentParser()
parser.add_argument("--model", required=True)
parser.add_argument("--output_dir", required=True)
given = parser.parse_args()
if pathlib.Path(given.model).read_text() == "broken":
    sys.exit("not a voice")
with open(given.model + ".runs", "a") as runs:
    print(sys.argv, file=runs)
for line in sys.stdin.buffer:
    with wave.open(f"{{given.output_dir}}/{{time.monotonic_ns()}}.wav", "wb") as sound:
        sound.setparams((1, 1, 22050, 0, "NONE", ""))
        sound.writeframes(line)
"""


class Speaker:
    """Plays for as long as the test says."""

    def __init__(self):
        self.began = queue.Queue()
        self.may_end = threading.Semaphore(0)
        self.fault = None

    def play(self, wav, volume, device="default"):
        with wave.open(str(wav)) as sound:
            fault, self.fault = self.fault, None
            self.began.put((sound.readframes(sound.getnframes()), volume, device))
        if fault:
            raise fault
        self.may_end.acquire(timeout=20)

    def stop(self):
        self.may_end.release()

    def next_sound(self):
        return self.began.get(timeout=20)[0]


@pytest.fixture
def espeak():
    if not shutil.which("espeak-ng"):
        pytest.skip("espeak-ng is not installed")


@pytest.fixture
def with_piper(tmp_path, monkeypatch):
    (tmp_path / "piper").write_text(PIPER)
    (tmp_path / "piper").chmod(0o755)
    (tmp_path / "voice.onnx").touch()
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    return Settings(sound=Sound(piper_voice=str(tmp_path / "voice.onnx")))


@pytest.fixture
def speech(tmp_path, with_piper):
    speech = Speech(tmp_path / "cache")
    speech.piper(with_piper).record(["one", "two", "three", "four"])
    return speech


def wait_for_piper():
    for thread in threading.enumerate():
        if thread.name == "piper":
            thread.join(20)


def sound_of(speech, phrases, settings):
    with speech.spoken(phrases, settings) as wav, wave.open(str(wav)) as sound:
        return sound.readframes(sound.getnframes())


def test_espeak_says_an_awkward_name_as_words(espeak, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    speaker = Speaker()
    speaker.stop()
    say(AWKWARD, Settings(sound=Sound(volume=40, device="plughw:1")), speaker)
    sound, volume, device = speaker.began.get_nowait()
    assert (len(sound) > 20_000, volume, device) == (True, 0.4, "plughw:1")
    assert list(tmp_path.iterdir()) == []


def test_with_no_program_the_error_has_the_cure(monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert synthesizer(Settings()) is None
    with pytest.raises(DeviceError, match="apt install espeak-ng"):
        say("Hello", Settings(), Speaker())


def test_espeak_stands_in_until_piper_has_recorded_a_phrase(espeak, speech, with_piper, tmp_path):
    assert synthesizer(with_piper) == "piper"
    assert len(sound_of(speech, ["one", AWKWARD], with_piper)) > 20_000
    wait_for_piper()
    # Even a new daemon finds it in the cache.
    assert (
        sound_of(Speech(tmp_path / "cache"), ["one", AWKWARD, "🎲"], with_piper)
        == b"one\n-w x touch y h l'oU\n"
    )
    runs = (tmp_path / "voice.onnx.runs").read_text()
    assert (runs.count("\n"), "touch" in runs) == (2, False)


def test_a_broken_piper_is_reported_once_and_espeak_speaks(espeak, with_piper, tmp_path, caplog):
    (tmp_path / "voice.onnx").write_text("broken")
    speech = Speech(tmp_path / "cache")
    for _ in range(2):
        assert len(sound_of(speech, ["Three sixes."], with_piper)) > 20_000
        wait_for_piper()
    assert caplog.text.count("not a voice") == 1
    with pytest.raises(DeviceError, match="piper_voice"):
        say("Hello", with_piper, Speaker())


def test_the_cache_is_bounded(speech, with_piper, tmp_path, monkeypatch):
    monkeypatch.setattr("firmware.announce.piper.MAX_RECORDINGS", 3)
    speech.piper(with_piper).record(["five"])
    assert len(list((tmp_path / "cache").iterdir())) == 3


def test_only_the_newest_waiting_line_is_spoken(speech, with_piper):
    speaker = Speaker()
    voice = Voice(speech, speaker)
    voice.say(["one"], with_piper)
    assert speaker.next_sound() == b"one\n"
    voice.say(["two"], with_piper)
    voice.say(["three", "four"], with_piper)
    speaker.stop()
    assert speaker.next_sound() == b"three\nfour\n"
    voice.close()


def test_a_line_that_has_waited_too_long_is_dropped(speech, with_piper):
    times, judged = iter([0, STALE_S + 1, 10, 10]), threading.Semaphore(0)

    def clock():
        now_s = next(times)
        if now_s == STALE_S + 1:
            judged.release()
        return now_s

    speaker = Speaker()
    voice = Voice(speech, speaker, clock)
    voice.say(["one"], with_piper)
    assert judged.acquire(timeout=20)
    voice.say(["two"], with_piper)
    assert speaker.next_sound() == b"two\n"
    voice.close()


@pytest.mark.parametrize(
    "fault", [DeviceError("absent", "No speaker.", "Plug it in."), RuntimeError("A bug.")]
)
def test_a_failure_costs_one_line(speech, with_piper, fault):
    speaker = Speaker()
    speaker.fault = fault
    voice = Voice(speech, speaker)
    voice.say(["one"], with_piper)
    speaker.next_sound()
    voice.say(["two"], with_piper)
    assert speaker.next_sound() == b"two\n"
    voice.close()
