#!/bin/bash
# Sets the clock, forward or back, so that it stays set. Usage: set-clock SECONDS_SINCE_1970
set -eu

# The time cannot be set while timesyncd runs. `timedatectl set-ntp` returns before it has stopped; this waits.
if systemctl is-active --quiet systemd-timesyncd.service; then
    trap 'systemctl start systemd-timesyncd.service' EXIT
    systemctl stop systemd-timesyncd.service
fi
timedatectl set-time "@$1"

# Each keeps the latest time that it has seen, and moves the clock forward to it when it next starts.
touch --no-create "${ROOT:-}/var/lib/systemd/timesync/clock"
if command -v fake-hwclock >/dev/null; then fake-hwclock save force; fi
