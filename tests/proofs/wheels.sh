#!/bin/bash
# Has pip resolve every dependency as a wheel for a 64-bit Pi, beside the numpy that apt gives there.
# Usage: tests/proofs/wheels.sh
set -euo pipefail
project=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

python3 -m pip wheel --quiet --no-deps --wheel-dir "$scratch" "$project"

# resolve PYTHON NUMPY GLIBC_MINOR
resolve() {
    local minor platforms=(--platform manylinux2014_aarch64)
    for minor in $(seq 17 "$3"); do platforms+=(--platform "manylinux_2_${minor}_aarch64"); done
    echo "=== Python $1, numpy $2, glibc 2.$3"
    python3 -m pip download --quiet --only-binary :all: --python-version "$1" "${platforms[@]}" \
        --dest "$scratch/$1" "$scratch"/dicecup-*.whl "numpy==$2"
    ls "$scratch/$1"
}

resolve 3.11 1.24.2 36 # Bookworm
resolve 3.13 2.2.4 41  # Trixie
echo PASSED
