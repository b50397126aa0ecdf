#!/usr/bin/env bash
# Installs the missing system packages, builds Railbird and starts it.
#
# Usage: scripts/start.sh [ARGUMENT...]    (those of railbird, such as `demo`)
set -euo pipefail
root=$(dirname "$(readlink -f "$0")")/..
source "$root/scripts/packages.sh"

prepare_build run
# No `cd`: paths among the arguments are relative to the caller's directory.
exec cargo run --release --locked --manifest-path "$root/Cargo.toml" -- "$@"
