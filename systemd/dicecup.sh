#!/bin/sh
# The installed `dicecup`. Whoever runs it, it works on the daemon's home, as the daemon's user.
export DICECUP_HOME="${DICECUP_HOME:-/var/lib/dicecup}"
program=/opt/dicecup/current/bin/dicecup

case " $* " in
"  " | *" --help "* | " --version "* | " upgrade build "*) exec "$program" "$@" ;;
" score "* | " odds "* | " read "* | " replay "* | " demo "*) exec "$program" "$@" ;;
esac
if [ "$DICECUP_HOME" != /var/lib/dicecup ] || [ "$(id -un)" = dicecup ]; then
    exec "$program" "$@"
fi
if [ "$(id -u)" != 0 ]; then
    exec sudo "$0" "$@"
fi
if [ "$1" = upgrade ]; then
    exec "$program" "$@"
fi
# What it writes belongs to the daemon, yet it can still reach the files that root names.
exec setpriv --reuid dicecup --regid dicecup --init-groups --securebits +no_setuid_fixup \
    --inh-caps +dac_override --ambient-caps +dac_override "$program" "$@"
