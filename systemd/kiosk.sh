#!/bin/bash
# Shows the daemon's page, full screen.
set -eu

port=$(grep -xE '[0-9]+' /run/dicecup-kiosk.port || echo 8420)

# Chromium's error page would leave a table with no keyboard stranded.
until (: <"/dev/tcp/127.0.0.1/$port") 2>/dev/null; do
    sleep 1
done

# -s lets a technician's keyboard reach a login prompt.
exec cage -s -- chromium --kiosk --ozone-platform=wayland --noerrdialogs --no-first-run \
    --disable-pinch --disable-features=OverscrollHistoryNavigation --overscroll-history-navigation=0 \
    --password-store=basic --disable-background-networking --disable-component-update \
    --user-data-dir=/run/dicecup-kiosk/profile "http://127.0.0.1:$port/"
