import json
import shutil
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest
from typer.testing import CliRunner

from firmware.cli.main import app
from firmware.engine import Step
from firmware.errors import BadInputError
from firmware.files import NewerFormatError
from firmware.home import Home
from firmware.replay import Recorder, Recording
from firmware.replay.session import recording
from firmware.setup import Rigs
from firmware.sim import LiveBar
from firmware.sim.demo import TAVERN
from firmware.table.commands import Start
from hw.devices import Devices, Frame
from hw.recording import RecordedCamera, VideoWriter
from hw.small import small_of
from rules import House
from vision import Rig

SAMPLE = Path(__file__).parents[2] / "fixtures" / "recording-1"


def replay(*arguments):
    done = CliRunner().invoke(app, ["replay", *map(str, arguments), "--json"], catch_exceptions=False)
    return [json.loads(line) for line in done.stdout.splitlines()]


def calls(lines):
    return [(line["player"], line["kept"], line["thrown"], line["foul"]) for line in lines[:-1]]


@pytest.fixture
def sample(tmp_path):
    return shutil.copytree(SAMPLE, tmp_path / "sample")


def test_a_recording_replays_to_the_same_calls_with_peoples_commands(recorded):
    folder, live = recorded

    lines = replay(folder)

    assert (
        calls(lines) == calls(live) == [("Ann", [], [1, 2, 3, 5, 5], None), ("Bo", [], [1, 2, 3, 4, 6], None)]
    )
    assert lines[-1] == live[-1]
    assert [turn["hand"] for turn in lines[-1]["turns"]] == ["45", "26"]
    assert Recording.open(folder).house.next_horse == "loser"


def test_a_recording_of_format_1_still_replays():
    assert calls(replay(SAMPLE)) == [("Ann", [], [1, 1, 3, 4, 6], None)]


def test_a_bare_video_cut_at_a_call_gives_the_same_call(sample, tmp_path):
    for name in ("frames.csv", "commands.jsonl", "recording.json"):
        (sample / name).unlink()
    seats = ["--players", 'Di,"Lee, Jr."', "--first", "lee, jr.", "--no-sensor"]
    with closing(RecordedCamera(sample / "video.mp4")) as camera:
        pictures = [frame.full() for frame in iter(camera.capture, None)]

    def replay_of(frames):
        with closing(VideoWriter(sample / "video.mp4", Rig.load(sample / "rig").size, 10)) as video:
            for picture in pictures[:frames]:
                video.write(picture)
        return replay(sample, *seats)

    call = replay_of(len(pictures))[0]

    assert (call["player"], call["thrown"]) == ("Lee, Jr.", [1, 1, 3, 4, 6])
    assert replay_of(round(call["t"] * 10) + 1)[0] == call


def test_a_newer_recording_is_refused_and_left_untouched(sample):
    (sample / "recording.json").write_text('{"format": 2, "house": {}}')

    with pytest.raises(NewerFormatError, match="format 2"):
        replay(sample)
    assert (sample / "recording.json").read_text() == '{"format": 2, "house": {}}'


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("recording.json", "{", r"recording\.json is damaged"),
        ("commands.jsonl", '\n{"t_s": 1, "command": {"type": "cheat"}}', r"commands\.jsonl, line 2"),
        ("commands.jsonl", "", "does not say who played"),
        ("frames.csv", "t_s\n2\n1\n", r"frames\.csv, line 3: time goes backward"),
        ("sensor.csv", "t_s,level\n1,high\n", r"sensor\.csv, line 2"),
        ("video.mp4", "", r"video\.mp4 is empty"),
    ],
)
def test_a_damaged_file_is_named(sample, name, text, cause):
    (sample / name).write_text(text)

    with pytest.raises(BadInputError, match=cause):
        replay(sample)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [(["--players", "Ann,Bo", "--first", "Cy"], "--first Cy"), (["--players", "Ann"], "players|two")],
)
def test_wrong_players_are_named(flags, cause):
    with pytest.raises(BadInputError, match=cause):
        replay(SAMPLE, *flags)


def test_a_rig_of_another_size_is_named(tmp_path):
    rig = Rig.load(SAMPLE / "rig")
    replace(rig, empty=rig.empty[:-64]).save(tmp_path)

    with pytest.raises(BadInputError, match=r"video\.mp4: The picture is"):
        replay(SAMPLE, "--rig", tmp_path)


def test_recording_overwrites_nothing(sample):
    with pytest.raises(BadInputError, match="is not empty"):
        Recorder(sample, Rig.load(SAMPLE / "rig"), House())


def test_recording_stops_before_the_disk_is_full(tmp_path, monkeypatch):
    rig = Rig.load(SAMPLE / "rig")
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1000))

    with Recorder(tmp_path, rig, House()) as recorder:
        recorder.write(Step(0, Frame(0, small_of(rig.empty), lambda: rig.empty), (), (), ()))

    assert (recorder.frames, recorder.failure) == (0, "The disk is nearly full.")


def test_record_runs_the_daemon_and_keeps_its_game_out_of_the_history(tmp_path):
    home, bar, start = Home.find(), LiveBar(1, TAVERN), Start(("Ann", "Bo"))
    with pytest.raises(BadInputError, match="not set up"), recording(home, tmp_path, 0):
        pass
    Rigs(home.rigs).add(bar.rig(), "a test")

    with recording(home, tmp_path, 0, start, Devices(bar.camera, bar.sensor)) as (daemon, recorder):
        while recorder.frames < 3:
            daemon.engine.call(lambda: None).result(30)

    kept = Recording.open(tmp_path)
    assert [tap.command for tap in kept.taps] == [start]
    with closing(RecordedCamera(tmp_path / "video.mp4")) as camera:
        assert camera.frames == len(kept.times_s) == recorder.frames
    assert not home.journal.exists()
