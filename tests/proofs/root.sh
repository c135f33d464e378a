#!/bin/bash
# Clean Debian roots for the proofs. Source this file as root; it needs debootstrap.

PROJECT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)

debian_mirror() {
    if [[ -n ${MIRROR:-} ]]; then
        echo "$MIRROR"
        return
    fi
    # shellcheck disable=SC2016 # apt expands these fields itself
    apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sort -u | head -n 1 | grep . ||
        { echo "apt knows no Debian mirror here. Run apt-get update, or set MIRROR." >&2 && return 1; }
}

# make_root SUITE DIR. A root that is already there is used again.
make_root() {
    local suite=$1 root=$2 mirror
    [[ -f $root/.made ]] && return
    mirror=$(debian_mirror)
    unshare --mount debootstrap --variant=minbase --include=ca-certificates "$suite" "$root" "$mirror"
    # Trust what this machine trusts, in case the packages come through a cache of its own.
    cp -rT /usr/local/share/ca-certificates "$root/usr/local/share/ca-certificates"
    echo force-unsafe-io >"$root/etc/dpkg/dpkg.cfg.d/throwaway"
    printf '#!/bin/sh\nexit 101\n' >"$root/usr/sbin/policy-rc.d"
    chmod +x "$root/usr/sbin/policy-rc.d"
    in_root "$root" update-ca-certificates
    touch "$root/.made"
}

# in_root DIR COMMAND... The project is at /src, read-only. The mounts and every process end with the command.
in_root() {
    local root=$1 index
    shift
    index=${PIP_INDEX_URL:-$(python3 -m pip config get global.index-url 2>/dev/null || true)}
    mkdir -p "$root/src"
    # shellcheck disable=SC2016 # the inner shell expands these
    unshare --mount --pid --fork --kill-child --mount-proc="$root/proc" bash -ec '
        mount --bind -o ro "$1" "$0/src"
        mount -t tmpfs tmpfs "$0/dev/shm"
        shift
        exec chroot "$0" "$@"' "$root" "$PROJECT" \
        env -i HOME=/root LANG=C.UTF-8 DEBIAN_FRONTEND=noninteractive PYTHONDONTWRITEBYTECODE=1 \
        PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin PIP_CERT=/etc/ssl/certs/ca-certificates.crt \
        ${index:+PIP_INDEX_URL="$index"} "$@"
}
