#!/bin/bash
# Shows the daemon's page, full screen, and opens it again whenever it is not showing.
set -eu
run=${ROOT:-}/run
read -r port rotation output <"$run/dicecup-kiosk.conf" || port=8420 rotation=0 output=''

POLL_S=5
FIRST_TIMEOUT_S=30
MOST_TIMEOUT_S=240

# `true` or `false`. It fails if the daemon does not answer.
page_is_showing() {
    curl --silent --fail --noproxy '*' --max-time 5 "http://127.0.0.1:$port/api/help/kiosk"
}

# cage 0.1 rotates by itself. Later ones leave it to wlr-randr.
cage_rotates() {
    cage -h 2>&1 | grep -q '^ *-r\b'
}

start_cage() {
    local flags=(-s) turned # -s lets a technician's keyboard reach a login prompt.
    if cage_rotates; then
        for ((turned = 0; turned < rotation; turned += 90)); do flags+=(-r); done
    fi
    until page_is_showing >/dev/null; do sleep 1; done
    exec cage "${flags[@]}" -- "$0" inside-cage
}

rotate() {
    if ((rotation)) && ! cage_rotates; then wlr-randr --output "$output" --transform "$rotation" || return 0; fi
    echo "$rotation" >"$run/dicecup-kiosk/rotation" # For `dicecup doctor`.
}

# Returns when the daemon has gone `timeout_s` without the page.
browse() {
    local missing_s=0 browser
    rm -rf "$run/dicecup-kiosk/profile"
    # The daemon knows the kiosk from a technician's browser by its user agent.
    chromium --kiosk --ozone-platform=wayland --noerrdialogs --no-first-run --user-agent=dicecup-kiosk \
        --disable-pinch --disable-features=OverscrollHistoryNavigation --overscroll-history-navigation=0 \
        --password-store=basic --disable-background-networking --disable-component-update \
        --user-data-dir="$run/dicecup-kiosk/profile" "http://127.0.0.1:$port/" &
    browser=$!
    while ((missing_s < timeout_s)); do
        sleep $POLL_S
        # cage waits for this script when it is stopped. After a crash, systemd starts both again.
        kill -0 $browser 2>/dev/null || exit 1
        # With no daemon there is nothing to load, and a page that has loaded says so by itself.
        case $(page_is_showing) in
        true) missing_s=0 timeout_s=$FIRST_TIMEOUT_S ;;
        false) missing_s=$((missing_s + POLL_S)) ;;
        esac
    done
    kill -KILL $browser 2>/dev/null || true
    wait $browser || true
}

if [[ ${1:-} != inside-cage ]]; then start_cage; fi
rotate
timeout_s=$FIRST_TIMEOUT_S
while true; do
    browse
    echo "The page is not showing, so it is opened again." >&2
    # A browser that is only slow gets longer each time.
    timeout_s=$((timeout_s < MOST_TIMEOUT_S ? timeout_s * 2 : timeout_s))
done
