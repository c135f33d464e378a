#!/bin/bash
# Installs, upgrades or removes dicecup on 64-bit Raspberry Pi OS, Bookworm or Trixie.
set -euo pipefail
umask 022

USAGE="Usage: sudo systemd/install.sh [--dry-run] [--no-kiosk] [--no-pi] [--uninstall]

Installs this checkout. Run it again to upgrade or repair; history, settings and calibrations are kept.

  --dry-run    print what would be done, and change nothing
  --no-kiosk   leave out the full-screen browser
  --no-pi      leave out picamera2 and lgpio, for a Debian machine with a USB webcam
  --uninstall  remove the program, but nothing in /var/lib/dicecup"

HERE=$(cd "$(dirname "$0")" && pwd)
PREFIX=/opt/dicecup
DATA=/var/lib/dicecup

PACKAGES=(python3-venv python3-numpy alsa-utils dbus espeak-ng polkitd sudo systemd tzdata udev)
PI_PACKAGES=(python3-picamera2 python3-lgpio)
KIOSK_PACKAGES=(cage chromium libpam-systemd fonts-dejavu-core fonts-noto-color-emoji xwayland)

# Each is: mode, file here, where it goes.
FILES=(
    "755 dicecup.sh /usr/local/bin/dicecup"
    "644 dicecup.service /etc/systemd/system/dicecup.service"
    "644 journald.conf /etc/systemd/journald.conf.d/dicecup.conf"
    "644 clock.rules /etc/polkit-1/rules.d/50-dicecup-clock.rules"
    "644 stick.rules /etc/udev/rules.d/99-dicecup-stick.rules"
)
KIOSK_FILES=(
    "755 kiosk.sh $PREFIX/kiosk"
    "644 dicecup-kiosk.service /etc/systemd/system/dicecup-kiosk.service"
    "644 kiosk.pam /etc/pam.d/dicecup-kiosk"
    "644 kiosk-policy.json /etc/chromium/policies/managed/dicecup.json"
)

dry_run=false kiosk=true pi=true job=install_all

fail() {
    echo "install.sh: $*" >&2
    exit 2
}

run() {
    echo "+ $*"
    $dry_run || "$@"
}

# Where systemd is not running, as in an image that is being built, enabling the units is enough.
run_if_booted() {
    if [[ -d /run/systemd/system ]]; then run "$@"; fi
}

copy_files() {
    local file mode from to
    for file in "$@"; do
        read -r mode from to <<<"$file"
        run install -D -m "$mode" "$HERE/$from" "$to"
    done
}

remove_files() {
    local file
    for file in "$@"; do run rm -f "${file##* }"; done
}

remove_unit() {
    if [[ -f /etc/systemd/system/$1 ]]; then
        run_if_booted systemctl stop "$1"
        run systemctl disable "$1"
    fi
}

# add_user NAME HOME GROUP...
add_user() {
    local name=$1 home=$2 group
    shift 2
    getent passwd "$name" >/dev/null ||
        run useradd --system --user-group --home-dir "$home" --shell /usr/sbin/nologin "$name"
    for group in "$@"; do
        if getent group "$group" >/dev/null; then run usermod --append --groups "$group" "$name"; fi
    done
}

install_packages() {
    local packages=("${PACKAGES[@]}")
    if $pi; then packages+=("${PI_PACKAGES[@]}"); fi
    if $kiosk; then packages+=("${KIOSK_PACKAGES[@]}"); fi
    run apt-get update -qq
    run env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${packages[@]}" ||
        fail "apt could not install these. Check the internet connection; off a Pi, add --no-pi."
}

switch_to() {
    run ln -sfn "$1" $PREFIX/next && run mv -T $PREFIX/next $PREFIX/current &&
        run_if_booted systemctl restart dicecup.service
}

# Builds in the slot that is not in use and switches last, so that a failed upgrade changes nothing.
install_program() {
    local new=$PREFIX/a old=$PREFIX/b numpy=VERSION_FROM_APT
    local imports="firmware.cli.main, firmware.daemon.daemon, cv2, gpiozero"
    if [[ $(readlink $PREFIX/current) == "$new" ]]; then new=$PREFIX/b old=$PREFIX/a; fi
    $dry_run || numpy=$(/usr/bin/python3 -I -c 'import numpy; print(numpy.__version__)')
    if $pi; then imports+=", picamera2, lgpio"; fi

    run /usr/bin/python3 -m venv --clear --system-site-packages "$new"
    # picamera2's compiled parts are built against apt's numpy, and break under any other.
    run "$new/bin/pip" install --quiet --prefer-binary "numpy==$numpy" "$HERE/.." ||
        fail "pip failed, and nothing was changed. Check the internet connection and the clock."
    run "$new/bin/pip" config --quiet --site set install.constraint "$new/held.txt"
    run sh -c "echo 'numpy==$numpy' >$new/held.txt"
    # From inside the slot, since importing lgpio writes to the working directory.
    run env -C "$new" bin/python -I -c "import $imports, numpy; assert numpy.__file__.startswith('/usr/lib/')" ||
        fail "The new version does not load, so it was not switched on. The error is above."

    run sync -f "$new"
    if ! switch_to "$new"; then
        [[ ! -d $old ]] || switch_to "$old"
        fail "The new version does not start; an old one, if there was one, is back. See: dicecup logs"
    fi
    run rm -rf "$old"
}

install_all() {
    if $pi && ! $dry_run && [[ $(dpkg --print-architecture) != arm64 ]]; then
        fail "This is not 64-bit Raspberry Pi OS. Install that, or add --no-pi on another Debian machine."
    fi
    install_packages
    add_user dicecup $DATA video gpio audio systemd-journal
    run install -d -m 750 -o dicecup -g dicecup $DATA
    run chown -R dicecup:dicecup $DATA
    copy_files "${FILES[@]}"
    run_if_booted systemctl daemon-reload
    run_if_booted udevadm control --reload
    run_if_booted systemctl restart systemd-journald.service
    install_program
    run systemctl enable dicecup.service
    if $kiosk; then
        add_user dicecup-kiosk /run/dicecup-kiosk video render
        copy_files "${KIOSK_FILES[@]}"
        run systemctl enable dicecup-kiosk.service
    else
        remove_kiosk
    fi
    run_if_booted systemctl daemon-reload
    $dry_run || echo "Installed. Follow the set-up on the display, then run: dicecup doctor"
    # Last, because it takes over the first console, where this may be running.
    if $kiosk; then run_if_booted systemctl restart --no-block dicecup-kiosk.service; fi
}

remove_kiosk() {
    remove_unit dicecup-kiosk.service
    remove_files "${KIOSK_FILES[@]}"
}

uninstall_all() {
    remove_kiosk
    remove_unit dicecup.service
    remove_files "${FILES[@]}"
    run rm -rf $PREFIX
    run_if_booted systemctl daemon-reload
    run_if_booted systemctl start --no-block getty@tty1.service
    $dry_run || echo "Removed. History, settings and calibrations are still in $DATA, with the user who owns them."
}

for option in "$@"; do
    case $option in
    --dry-run) dry_run=true ;;
    --no-kiosk) kiosk=false ;;
    --no-pi) pi=false ;;
    --uninstall) job=uninstall_all ;;
    -h | --help) echo "$USAGE" && exit ;;
    *) fail "There is no option $option."$'\n'"$USAGE" ;;
    esac
done
$dry_run || [[ $EUID == 0 ]] || fail "This needs root. Run it with sudo."
$job
