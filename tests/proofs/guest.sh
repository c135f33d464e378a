#!/bin/bash
# Builds a Debian 13 guest with the first release installed, and takes it through guest-steps.sh under QEMU.
# Usage: sudo tests/proofs/guest.sh DIR [STEP...]
# The image in DIR is used again: delete it when the dependencies change. Given steps from guest.py, it takes
# only those, on the disk as the last run left it.
# It needs debootstrap, qemu-system-x86, dosfstools, mtools and fdisk, and `make test` to have made .venv.
set -euo pipefail
# shellcheck source=tests/proofs/root.sh
source "$(dirname "$0")/root.sh"
folder=$(realpath -m "${1:?Give a folder for the guest.}")
shift
root=$folder/root share=$folder/share python=$PROJECT/.venv/bin/python
RELEASE=eff6903

make_bundles() {
    rm -rf "$share"
    mkdir -p "$share/checkout" "$folder/stick"
    git -C "$PROJECT" ls-files -z --cached --others --exclude-standard |
        tar -C "$PROJECT" --null --files-from - -c | tar -C "$share/checkout" -x
    rm -f "$folder"/stick/*
    [[ -f $folder/key ]] || ssh-keygen -q -t ed25519 -N '' -f "$folder/key"
    cp "$folder/key.pub" "$share"
    "$python" -m firmware upgrade build "$folder/stick" --source "$share/checkout" --key "$folder/key" --machine x86_64
    env -C "$PROJECT" "$python" -m tests.proofs.guest_bundles "$share/checkout" "$folder/key" "$share"
    "$python" -m pip download --quiet --dest "$share/wheels" hatchling
}

# As a Mac formats one: a GUID partition table, with an EFI partition first.
make_stick() {
    rm -f "$folder/stick.img"
    truncate --size 600M "$folder/stick.img"
    printf 'label: gpt\nstart=1M,size=200M,type=uefi\nstart=201M,size=390M,type=EBD0A0A2-B9E5-4433-87C0-68B6B72699C7\n' |
        sfdisk --quiet "$folder/stick.img"
    mkfs.vfat -F 32 -n EFI --offset $((1 * 2048)) "$folder/stick.img" $((200 * 1024)) >/dev/null 2>&1
    mkfs.vfat -F 32 -n STICK --offset $((201 * 2048)) "$folder/stick.img" $((390 * 1024)) >/dev/null 2>&1
    mcopy -i "$folder/stick.img@@201M" "$folder"/stick/*.upgrade ::
}

# Whatever needs the internet, or would take an emulator long, is done here.
make_disk() {
    make_root trixie "$root"
    rm -rf "$root/release" "$root/opt/dicecup" "$root/var/lib/dicecup"
    git -C "$PROJECT" archive --prefix=release/ $RELEASE | tar -C "$root" -x
    in_root "$root" bash /src/tests/proofs/guest-image.sh
    mkfs.ext4 -qF -d "$root" "$folder/disk.img" 6G
    mv "$folder/disk.img" "$folder/release.img"
}

make_bundles
make_stick
[[ -f $folder/release.img ]] || make_disk
(($#)) || cp "$folder/release.img" "$folder/disk.img"
exec env -C "$PROJECT" "$python" -m tests.proofs.guest "$folder" "$@"
