import cv2
import numpy as np
import pytest

from hw.camera.webcam import Webcam
from hw.devices import DeviceError


@pytest.fixture
def plug_in(tmp_path, monkeypatch):
    """A webcam that is OpenCV reading a short video."""

    def plug_in(frames):
        video = str(tmp_path / "webcam.avi")
        writer = cv2.VideoWriter(video, cv2.VideoWriter.fourcc(*"MJPG"), 30, (1280, 720))
        for _ in range(frames):
            writer.write(np.full((720, 1280, 3), (30, 100, 200), np.uint8))
        writer.release()
        (tmp_path / "video0").touch()
        real = cv2.VideoCapture
        monkeypatch.setattr(cv2, "VideoCapture", lambda _: real(video, cv2.CAP_FFMPEG))
        return Webcam(0, None, dev=tmp_path)

    return plug_in


def test_a_webcam_gives_both_streams_until_it_is_pulled_out(plug_in):
    webcam = plug_in(frames=2)
    shot = webcam.shoot(None)

    assert shot.small.shape == (180, 320)
    assert (shot.mode.width, shot.mode.height) == (1280, 720)
    assert webcam.full()[0, 0] == pytest.approx((30, 100, 200), abs=5)
    with pytest.raises(DeviceError, match="stopped sending"):
        webcam.shoot(shot.mode)


def test_a_webcam_that_is_there_but_gives_nothing_is_busy(plug_in):
    with pytest.raises(DeviceError) as raised:
        plug_in(frames=0)

    assert raised.value.kind == "busy"
