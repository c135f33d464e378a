#!/bin/bash
# Installs a bundle's wheels on Debian's own arm64 Python under qemu-user, with no network, and has it read
# pictures beside this machine's dicecup. It needs root, debootstrap, qemu-user-static and .venv.
# Usage: sudo tests/proofs/arm64.sh bookworm|trixie DIR PICTURE_OR_VIDEO... [--rig DIR]
set -euo pipefail
# shellcheck source=tests/proofs/root.sh
source "$(dirname "$0")/root.sh"
suite=${1:?Give bookworm or trixie.}
folder=$(realpath -m "${2:?Give a folder to work in.}")
shift 2
root=$folder/$suite python=$PROJECT/.venv/bin/python

# Unpacked and no more: their own scripts are for a processor that this is not.
if [[ ! -f $root/.made ]]; then
    debootstrap --arch=arm64 --download-only --variant=minbase --include=python3-venv,python3-pip,python3-numpy \
        "$suite" "$root" "$(debian_mirror)" >/dev/null
    for package in "$root"/var/cache/apt/archives/*.deb; do
        dpkg-deb --fsys-tarfile "$package" | tar -C "$root" --keep-directory-symlink -x
    done
    (cd "$root/usr/lib/aarch64-linux-gnu" && ln -sf blas/libblas.so.3 lapack/liblapack.so.3 .)
    touch "$root/.made"
fi
cp "$(command -v qemu-aarch64-static)" "$root/qemu"

rm -rf "$folder"/key* "$folder"/*.upgrade "$root/bundle" "$root/slot" "$root/samples"
ssh-keygen -q -t ed25519 -N '' -f "$folder/key"
"$python" -m firmware upgrade build "$folder" --source "$PROJECT" --key "$folder/key"
"$python" -m zipfile --extract "$folder"/*.upgrade "$root/bundle"

mkdir "$root/samples"
samples=()
for word in "$@"; do
    if [[ -e $word ]]; then
        cp -r "$word" "$root/samples/${#samples[@]}-${word##*/}"
        word=${#samples[@]}-${word##*/}
    fi
    samples+=("$word")
done

# Cortex-A72 is the Pi 4's processor. In its own network namespace, there is no network at all.
on_arm() {
    unshare --net --mount --pid --fork --mount-proc="$root/proc" env -i HOME=/root LANG=C.UTF-8 \
        "$(command -v unshare)" --root="$root" --wd=/samples /qemu -cpu cortex-a72 "$@"
}
mkdir -p "$root/proc"
on_arm /usr/bin/python3 -m venv --without-pip --system-site-packages /slot
wheel=$(cd "$root" && echo bundle/wheels/dicecup-*.whl)
on_arm /slot/bin/python -I -m pip install --quiet --no-compile --no-index --find-links=/bundle/wheels "/$wheel"
on_arm /slot/bin/python -I -c 'import firmware.cli.main, firmware.daemon.daemon, cv2, gpiozero, numpy, platform
print(platform.machine(), platform.python_version(), "numpy", numpy.__version__, numpy.__file__, "OpenCV", cv2.__version__)'

on_arm /slot/bin/python -I -m firmware read --json "${samples[@]}" >"$folder/arm64.jsonl"
env -C "$root/samples" "$python" -m firmware read --json "${samples[@]}" >"$folder/here.jsonl"
"$python" "$PROJECT/tests/proofs/same_readings.py" "$folder/here.jsonl" "$folder/arm64.jsonl"
