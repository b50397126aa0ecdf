#!/usr/bin/env bash
# Installs the missing system packages and runs all tests.
#
# Usage: scripts/test.sh [ARGUMENT...]    (those of `cargo test`, such as a filter)
set -euo pipefail
root=$(dirname "$(readlink -f "$0")")/..
source "$root/scripts/packages.sh"

prepare_build run test

# python-chess checks our PGN, and Debian 12 has no package of it. Without it that test is skipped.
export PYTHONPATH=${XDG_CACHE_HOME:-$HOME/.cache}/railbird-ci/python
python3 -c 'import chess' 2>/dev/null ||
    python3 -m pip install --quiet --target "$PYTHONPATH" 'chess>=1.9,<3' ||
    echo "Could not install python-chess." >&2
# pokerkit replays our PHH, in the same way.
python3 -c 'import pokerkit' 2>/dev/null ||
    python3 -m pip install --quiet --target "$PYTHONPATH" 'pokerkit>=0.7,<0.8' ||
    echo "Could not install pokerkit." >&2

# Debian has no geckodriver. It is named, and not put on PATH, since another PATH rebuilds OpenCV's bindings.
if [[ -z ${GECKODRIVER:-} ]] && ! command -v geckodriver >/dev/null; then
    gecko=${XDG_CACHE_HOME:-$HOME/.cache}/railbird-ci/geckodriver
    export GECKODRIVER=$gecko/bin/geckodriver
    [[ -x $GECKODRIVER ]] ||
        micromamba create --yes --quiet --prefix "$gecko" --override-channels --channel conda-forge geckodriver ||
        echo "Could not install geckodriver with micromamba, so the tests in Firefox are skipped." >&2
fi

exec cargo test --release --all-features --locked --manifest-path "$root/Cargo.toml" "$@"
