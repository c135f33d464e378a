#!/bin/bash
# What installer.sh does inside its root.
set -euo pipefail
trap 'echo "FAILED at line $LINENO"' ERR
[[ -f /.made ]] || { echo "This is only for a root that installer.sh made." && exit 2; }
step() { echo "=== $*"; }
files() { find /etc /opt /usr/local /var/lib -printf '%p %T@\n' | sort | md5sum; }
installer=(/src/systemd/install.sh --no-pi)

step "the root is clean, and a dry run leaves it so"
test ! -e /var/lib/dicecup
before=$(files)
"${installer[@]}" --dry-run >/dev/null
[[ $(files) == "$before" ]]

step "first install"
"${installer[@]}"
dicecup settings set sound.volume 37

step "second install"
"${installer[@]}"
[[ $(dicecup settings get sound.volume) == 37 ]]
[[ $(readlink /opt/dicecup/current) == /opt/dicecup/slot-2 ]]
systemctl is-enabled dicecup dicecup-kiosk
systemd-analyze verify --recursive-errors=no /etc/systemd/system/dicecup*.service
/opt/dicecup/current/bin/python -I -c 'import sys, numpy; print(sys.version, numpy.__version__, numpy.__file__)'

step "a technician's command uses the daemon's home, and leaves it the daemon's"
useradd --create-home tech
chmod 700 /home/tech
echo 'tech ALL=(ALL) NOPASSWD: ALL' >/etc/sudoers.d/tech
su - tech -c 'dicecup settings set sound.volume 38 && dicecup bundle support.zip && test -r support.zip'
[[ $(dicecup settings get sound.volume) == 38 ]]
[[ -z $(find /var/lib/dicecup ! -user dicecup) ]]

step "it plays a game, and doctor misses the Pi"
su - tech -c 'dicecup demo --auto --players A,B --seed 7 --json' | tail -n 1 | grep '"loser": "[AB]"'
status=0
dicecup doctor || status=$?
[[ $status == 1 ]]

step "the daemon serves its page as its own user"
setpriv --reuid dicecup --regid dicecup --init-groups dicecup run &
for _ in {1..60}; do
    if [[ -s /var/lib/dicecup/daemon.lock ]]; then break; fi
    sleep 1
done
daemon=$!
dicecup status --json | grep '"running": true'
kill $daemon
wait $daemon

# The policy also forbids the tools that would read Chromium's page, so two servers say who was visited.
step "the kiosk's policy lets Chromium reach the table's address and no other"
mkdir -p /tmp/site
echo '<meta http-equiv="refresh" content="0; url=http://127.0.0.2:8431/">' >/tmp/site/index.html
for host in 1 2; do
    python3 -m http.server --bind "127.0.0.$host" --directory /tmp/site 8431 >"/tmp/visits-$host" 2>&1 &
done
sleep 5
timeout 45 chromium --headless --no-sandbox --disable-gpu --disable-background-networking \
    --disable-component-update http://127.0.0.1:8431/ >/dev/null 2>&1 || true
grep 'GET / ' /tmp/visits-1
if grep GET /tmp/visits-2; then false; fi

step "a failed upgrade leaves the old version working"
units() { md5sum /etc/systemd/system/dicecup*.service /usr/local/bin/dicecup /etc/udev/rules.d/*; }
echo '# As an older version had it.' >>/etc/systemd/system/dicecup.service
before=$(units)
if PIP_NO_INDEX=1 "${installer[@]}" >/dev/null 2>&1; then false; fi
[[ $(dicecup settings get sound.volume) == 38 && $(units) == "$before" ]]

step "a roll-back restores the settings from before the second install"
su - tech -c 'dicecup upgrade roll-back'
[[ $(dicecup settings get sound.volume) == 37 ]]

step "uninstalling keeps the history"
"${installer[@]}" --uninstall
[[ -s /var/lib/dicecup/journal.sqlite && -s /var/lib/dicecup/settings.toml ]]
[[ -z $(find /etc /opt /usr/local -iname '*dicecup*') ]]
echo PASSED
