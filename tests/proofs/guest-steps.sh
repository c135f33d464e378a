#!/bin/bash
# One step of the proof, inside the guest. guest.py gives their order.
set -Eeuo pipefail
trap 'echo "FAILED at line $LINENO: $BASH_COMMAND"' ERR
[[ -f /.made ]] || { echo "This is only for the guest that guest.sh made." && exit 2; }
DATA=/var/lib/dicecup

# There is no camera, and an emulator would spend most of its time starting the process that looks for one.
echo 'import sys, time; "hw.camera.child" in sys.orig_argv and time.sleep(3600)' >/usr/lib/python3/dist-packages/proof.pth

api() { curl --silent --show-error --fail-with-body -b /run/cookies -c /run/cookies "http://127.0.0.1:8420/api/$1" ${2:+--data "$2"}; }
field() { python3 -S -c "import json, sys; it = json.load(sys.stdin); print($1)"; }
send() {
    local said
    said=$(api command "{\"command\": $1, \"revision\": $(api state | field 'it["revision"]')}") || ! echo "$said"
}
unlock() { api unlock '{"pin": "2468"}' >/dev/null; }
slot() { basename "$(readlink /opt/dicecup/current)"; }
check() { api help/checks '{}' | field "[f['status'] + ': ' + f['detail'] for f in it['findings'] if f['code'] == '$1'][0]"; }
showing() { [[ $(api help/kiosk) == true ]]; }
bundle_is_named() { [[ $(api help/bundle '{}') == *"$1"* ]]; }
idle() { ! systemctl show -p ActiveState "dicecup-upgrade@$1.service" | grep -q activating; }

# within SECONDS COMMAND...
within() {
    local tries=$(($1 / 2))
    shift
    until "$@"; do ((tries-- > 0)) && sleep 2 || return 1; done
}

# Every file of dicecup's that is outside its slots, but the unit that stays to recover.
system_files() {
    find /etc /usr/local/bin /opt/dicecup/kiosk* -type f \( -path '*dicecup*' ! -name '*recover*' ! -name '*.pub' \) \
        -exec md5sum {} + | sort
}

play() {
    send "{\"type\": \"start\", \"players\": [\"$1\", \"Bo\"], \"first\": 1}"
    send '{"type": "concede", "seat": 1}'
    stored "$1"
}

stored() { [[ $(api games) == *"$1"* ]]; }

step_game() {
    within 200 systemctl is-active --quiet dicecup
    play Release
    api pin '{"pin": "2468"}' >/dev/null
    system_files >/root/files-of-the-release
}

step_installer() {
    PIP_NO_INDEX=1 PIP_FIND_LINKS=/mnt/wheels /mnt/checkout/systemd/install.sh --no-pi --key /mnt/key.pub
    [[ $(slot) == slot-* ]]
    dicecup --version
    stored Release
    play Newer
}

step_roll_back() {
    rm -f /run/cookies
    if api upgrade/roll-back '{}'; then false; fi
    unlock
    api upgrade/roll-back '{}'
    sleep 2
    within 300 grep -q 'Went back' /opt/dicecup/outcome.json
    within 100 idle roll-back
    [[ $(slot) == a ]]
    system_files | diff - /root/files-of-the-release
    stored Release
    if stored Newer; then false; fi
    cat $DATA/upgrade/newer-*/journal.sqlite* | grep -c Newer
    [[ -z $(find $DATA ! -user dicecup) ]]
}

step_stick() {
    # As if it were plugged in now, under the new rule.
    systemd-mount --umount /media/dicecup-sda* || true
    udevadm trigger --action=add --settle /dev/sda1 /dev/sda2
    within 60 mountpoint /media/dicecup-sda2
    if findmnt /dev/sda1; then false; fi
    dicecup settings set unit.name 'Café 2'
    # The daemon takes a moment to notice the new name.
    within 30 bundle_is_named café
    ls /media/dicecup-sda2/dicecup-support-café-2-*.zip
    findmnt --options utf8 /dev/sda2
    check D44 | grep '^ok.*sda2'
}

step_speaker() {
    grep -x Dummy /proc/asound/card0/id
    dicecup test sound
    check D30 | grep '^ok: The USB speaker'
}

step_clock() {
    systemctl is-active systemd-timesyncd
    unlock
    for year in 2031 2029; do
        api clock "{\"local\": \"$year-06-01T12:00:00\"}" >/dev/null
        unlock
    done
    systemctl is-active systemd-timesyncd
    systemctl restart systemd-timesyncd
    date -u | grep 2029
    grep 2029 /sys/class/rtc/rtc0/date
    # The daemon's user may do no more than that.
    if runuser -u dicecup -- systemctl --no-ask-password restart systemd-timesyncd; then false; fi
}

step_refused() {
    local before kind said
    before=$(slot)
    for kind in 'unsigned:is not signed' 'altered:has been altered' 'cut:is cut short'; do
        if said=$(dicecup upgrade install "/mnt/${kind%:*}.upgrade" 2>&1); then false; fi
        grep "${kind#*:}" <<<"$said"
    done
    [[ $(slot) == "$before" ]]
}

step_from_stick() {
    local before
    before=$(slot)
    unlock
    api upgrade/install '{}'
    sleep 2
    within 900 idle install
    api upgrade | grep '"sentence":"Installed'
    [[ $(slot) != "$before" ]]
    stored Newer
    system_files >/root/files-before
    slot >/root/slot-before
}

is_as_before() {
    systemctl is-active dicecup
    [[ $(slot) == "$(</root/slot-before)" && ! -e /opt/dicecup/pending.json ]]
    system_files | diff - /root/files-before
    stored Release
    stored Newer
}

step_broken() {
    local said
    if said=$(dicecup upgrade install /mnt/crashing.upgrade 2>&1); then false; fi
    grep '99.0 did not come up' <<<"$said"
    grep -l spoilt $DATA/upgrade/newer-*/journal.sqlite
    is_as_before
}

# The worst moment: the broken version is switched on, and has spoilt the journal.
step_up_to_the_cut() {
    systemd-run dicecup upgrade install /mnt/hanging.upgrade
    within 600 grep -q spoilt $DATA/journal.sqlite
    sync $DATA/journal.sqlite
    [[ -e /opt/dicecup/pending.json && $(slot) != "$(</root/slot-before)" ]]
}

step_after_the_cut() {
    within 200 systemctl is-active --quiet dicecup
    is_as_before
    check D45 | grep '^warn.*cut off'
    date -u | grep 2029
}

step_kiosk() {
    python3 /mnt/checkout/tests/proofs/guest_inputs.py >/dev/null 2>&1 &
    echo $! >/run/inputs.pid
    # The first time, Chromium is sent to a port where there is nothing, so its page fails to load.
    cat >/usr/local/bin/chromium <<'ONCE'
#!/bin/bash
mkdir /tmp/failed-once 2>/dev/null && set -- "${@/:8420/:8499}"
WAYLAND_DEBUG=1 exec /usr/bin/chromium "$@" 2>/tmp/wayland.log
ONCE
    chmod +x /usr/local/bin/chromium
    touch /run/kiosk-wanted
    systemctl start dicecup-kiosk
    within 100 test -d /tmp/failed-once
    check D31 | grep '^fail.*turned 90 degrees.*not showing'
    within 400 showing
    journalctl --identifier=dicecup-kiosk | grep 'opened again'
    check D31 | grep '^ok.*720x1280, turned 90 degrees'
    udevadm info --export-db | grep -F 'LIBINPUT_CALIBRATION_MATRIX=0 -1 1 1 0 0'
    udevadm info --export-db | grep LIBINPUT_IGNORE_DEVICE=1
    sleep 5
}

# Where the tap at 144, 320 on the portrait panel reaches Chromium, whose page is 1280 by 720.
step_touch() {
    kill -USR1 "$(</run/inputs.pid)"
    within 60 grep 'wl_touch.*down' /tmp/wayland.log
    grep -qE 'wl_touch.*down\(.* 960\.0+, 144\.0+\)' /tmp/wayland.log
}

step_kiosk_stops() {
    systemctl stop dicecup-kiosk
    systemctl show -p Result dicecup-kiosk | grep -v timeout
    within 20 bash -c "! pgrep -u dicecup-kiosk 'kiosk|cage|chromium'"
}

"step_$1"
