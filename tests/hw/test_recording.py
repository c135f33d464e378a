import os
import struct
from contextlib import closing

import av
import cv2
import numpy as np
import pytest

from hw.devices import Edge
from hw.recording import RecordedCamera, RecordedSensor, RecordingError, VideoWriter
from hw.small_stream import small_of

EDGES = [Edge(1.25, 1), Edge(1.5, 0), Edge(2.0, 1)]
NOISE = np.random.default_rng(1).integers(0, 256, (12, 96, 128, 3), np.uint8)


def write_video(path, frames=12):
    with closing(VideoWriter(path, (128, 96), 10)) as video:
        for picture in NOISE[:frames]:
            video.write(picture)
    return path


def frames_of(path, times_s=None):
    with closing(RecordedCamera(path, times_s)) as camera:
        return list(iter(camera.capture, None))


def index_first(data):
    """As phones and the web save an MP4, so that the start of it plays though the end is cut off."""
    pictures, index = data.index(b"mdat") - 4, data.rindex(b"moov") - 4
    boxes = bytearray(data[index:])
    offsets = boxes.index(b"stco") + 12
    for at in range(offsets, offsets + 4 * int.from_bytes(boxes[offsets - 4 : offsets]), 4):
        boxes[at : at + 4] = (int.from_bytes(boxes[at : at + 4]) + len(boxes)).to_bytes(4)
    return data[:pictures] + boxes + data[pictures:index]


def test_frames_come_at_the_videos_rate_or_at_their_own_times(tmp_path):
    video = write_video(tmp_path / "video.mp4", 3)

    frames = frames_of(video)

    assert [frame.t_s for frame in frames] == [0, 0.1, 0.2]
    assert (frames[0].small.shape, frames[0].full().shape) == ((240, 320), (96, 128, 3))
    assert [frame.t_s for frame in frames_of(video, [0, 0.07, 0.3])] == [0, 0.07, 0.3]
    with pytest.raises(RecordingError, match="more frames than times"):
        frames_of(video, [0, 0.07])


def write_h264(path, pixels="yuv420p", sound_s=0):
    """Twelve frames, 0.4 s, that are darker on the left."""
    picture = np.full((96, 128, 3), (250, 240, 230), np.uint8)
    picture[:, :64] = (30, 10, 20)
    with av.open(str(path), "w") as file:
        video = file.add_stream("h264", 30, width=128, height=96, pix_fmt=pixels)
        if sound_s:
            sound = av.AudioFrame.from_ndarray(np.zeros((1, 8000 * sound_s), "f4"), "fltp", "mono")
            sound.rate, sound.pts = 8000, 0
            file.mux(file.add_stream("aac", 8000, layout="mono").encode(sound))
        for frame in [*(av.VideoFrame.from_ndarray(picture, "bgr24") for _ in range(12)), None]:
            file.mux(video.encode(frame))
    return path


@pytest.mark.parametrize("pixels", ["yuv420p", "yuvj420p", "yuv444p", "yuv420p10le"])
def test_the_small_stream_is_the_grey_of_the_full_picture(tmp_path, pixels):
    frame = frames_of(write_h264(tmp_path / "video.mp4", pixels))[0]

    assert frame.full()[48, [10, 118], 1] == pytest.approx([10, 240], abs=4)
    assert cv2.absdiff(frame.small, small_of(frame.full())).mean() < 2


def test_a_phones_video_is_turned_upright(tmp_path):
    data = bytearray(write_h264(tmp_path / "video.mp4").read_bytes())
    quarter_clockwise = struct.pack(">5i", 0, 1 << 16, 0, -1 << 16, 0)
    matrix = data.index(b"tkhd") + 44
    data[matrix : matrix + 20] = quarter_clockwise
    (tmp_path / "video.mp4").write_bytes(data)

    frame = frames_of(tmp_path / "video.mp4")[0]

    assert frame.full().shape == (128, 96, 3)
    assert frame.small[0].max() < 30 < 220 < frame.small[-1].min()


def test_sound_that_outlasts_the_picture_is_no_sign_of_a_cut(tmp_path):
    assert len(frames_of(write_h264(tmp_path / "video.mkv", sound_s=3))) == 12


def test_a_playlist_opens_no_other_file(tmp_path):
    write_video(tmp_path / "other.mp4")
    (tmp_path / "list.mp4").write_text("ffconcat version 1.0\nfile other.mp4\n")

    with pytest.raises(RecordingError, match="is not a video"):
        frames_of(tmp_path / "list.mp4")


@pytest.mark.parametrize("name", ["Zoë's 100%d 🎲.mp4", "concat:a.mp4", os.fsdecode(b"caf\xe9.mp4")])
def test_any_file_name_plays(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    video = write_video(tmp_path / "video.mp4").rename(name)

    assert len(frames_of(video)) == 12


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda data: b"", "is empty"),
        (lambda data: b"t_s,level\n", "is not a video"),
        (lambda data: data[: len(data) // 2], "is cut off"),
        (lambda data: index_first(data)[: len(data) * 9 // 10], r"is cut off after \d+ of its 12 frames"),
        (lambda data: cv2.imencode(".jpg", np.zeros((9, 9), np.uint8))[1].tobytes(), "is a still picture"),
    ],
)
def test_a_bad_video_is_reported_by_name_and_by_nobody_else(tmp_path, capfd, spoil, cause):
    video = tmp_path / "friday.mp4"
    writer = cv2.VideoWriter(str(video), cv2.VideoWriter.fourcc(*"mp4v"), 10, (128, 96))
    for picture in NOISE:
        writer.write(picture)
    writer.release()
    video.write_bytes(spoil(video.read_bytes()))

    with pytest.raises(RecordingError, match=rf"friday\.mp4.* {cause}"):
        frames_of(video)
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize(
    "text",
    [
        "t_s,level\n1.25,1\n1.5,0\n2,1\n",
        "\ufeffT_S , Level\r\n\r\n 1.25 , 1\r\n1.50,0\r\n,\r\n2.0,1",
        "Friday's edges\n\nlevel;t_s;note\n1;1,25;\n0;1,5;slam\n1;2;\n",
        '"t_s"\t"level"\n"2"\t"TRUE"\n"1.25"\t"TRUE"\n"1.5"\t"FALSE"\n',
    ],
)
def test_edges_as_people_save_them(tmp_path, text):
    (tmp_path / "sensor.csv").write_bytes(text.encode())
    sensor = RecordedSensor(tmp_path / "sensor.csv")

    assert (sensor.edges(1.5), sensor.edges(1.9), sensor.edges(9)) == (EDGES[:2], [], EDGES[2:])


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"1.25,1\n", "has no heading row"),
        (b"t_s,level\n1.25,1\nsoon,0\n", "line 3: the time is 'soon'"),
        (b"t_s,level\nnan,0\n", "line 2: the time is 'nan'"),
        (b"t_s,level\n#DIV/0!,0\n", "line 2: the time is .#DIV"),
        (b"t_s,level\n1.25,2\n", "line 2: the level is '2'"),
        (b"t_s,level\n1,0,1\n", "line 2: there are 3 cells"),
        (b"t_s,level\n1.25\n", "line 2: there are 1 cells"),
        ("t_s,level\n".encode("utf-16"), "is not UTF-8"),
    ],
)
def test_a_bad_table_names_the_line_and_the_cause(tmp_path, data, cause):
    (tmp_path / "sensor.csv").write_bytes(data)

    with pytest.raises(RecordingError, match=rf"sensor\.csv,? {cause}"):
        RecordedSensor(tmp_path / "sensor.csv")
