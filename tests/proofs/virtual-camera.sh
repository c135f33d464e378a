#!/bin/bash
# Runs the camera driver against the real picamera2, on libcamera's virtual pipeline in a Debian 13 root.
# Usage: sudo tests/proofs/virtual-camera.sh DIR    (DIR is made, and used again next time)
set -euo pipefail
# shellcheck source=tests/proofs/root.sh
source "$(dirname "$0")/root.sh"
root=$(realpath -m "${1:?Give a folder for the Debian root.}")

make_root trixie "$root"
echo "deb $(debian_mirror) trixie-backports main" >"$root/etc/apt/sources.list.d/backports.list"
in_root "$root" bash -e <<'SETUP'
apt-get update -qq
apt-get install -qq --no-install-recommends -t trixie-backports python3-libcamera libcamera-ipa
apt-get install -qq --no-install-recommends python3-venv python3-prctl libarchive13t64
python3 -m venv --system-site-packages /venv
/venv/bin/pip install -q --no-deps picamera2==0.3.38
/venv/bin/pip install -q 'opencv-python-headless<4.12' av jsonschema libarchive-c OpenEXR piexif pillow \
    simplejpeg tqdm videodev2
cat >/usr/share/libcamera/pipeline/virtual/virtual.yaml <<'YAML'
"Virtual0":
  model: "imx219"
  test_pattern: "bars"
  supported_formats:
  - { width: 1640, height: 1232, frame_rates: [30] }
  - { width: 320, height: 240, frame_rates: [30] }
YAML
SETUP
# The buffers are plain memory, which libcamera would complain of at every frame.
in_root "$root" env PYTHONPATH=/src LIBCAMERA_LOG_LEVELS=DmaBufAllocator:FATAL \
    /venv/bin/python -m tests.proofs.virtual_camera
