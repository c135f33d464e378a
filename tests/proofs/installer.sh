#!/bin/bash
# Runs the installer twice in a clean Debian root, uses what it installed, fails an upgrade, and uninstalls.
# Usage: sudo tests/proofs/installer.sh bookworm|trixie DIR    (DIR must not have had dicecup in it)
set -euo pipefail
# shellcheck source=tests/proofs/root.sh
source "$(dirname "$0")/root.sh"
suite=${1:?Give bookworm or trixie.}
root=$(realpath -m "${2:?Give a folder for the Debian root.}")

make_root "$suite" "$root"
in_root "$root" bash /src/tests/proofs/installer-steps.sh
