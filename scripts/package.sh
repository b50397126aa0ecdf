#!/usr/bin/env bash
# Builds a package into target/dist. docs/players/install.md says what each one holds.
#
# Usage: scripts/package.sh [deb | windows | macos]    (default: this system's)
# `deb` and `windows` run on Debian or Ubuntu, and install what they need. `macos` runs on a Mac.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/packages.sh
umask 022

command -v cargo >/dev/null || fail "cargo is not on PATH; install Rust with rustup"
version=$(cargo pkgid --package railbird)
version=${version##*[#@]}
programs=(railbird railbird-tabletop)
mkdir -p "${CARGO_TARGET_DIR:-target}/dist"
target=$(cd "${CARGO_TARGET_DIR:-target}" && pwd)
dist=$target/dist
cache=${XDG_CACHE_HOME:-$HOME/.cache}/railbird-package
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

source scripts/package/documents.sh
source scripts/package/opencv.sh
source scripts/package/deb.sh
source scripts/package/windows.sh
source scripts/package/macos.sh

case ${1:-$(uname)} in
deb | Linux) package_deb ;;
windows) package_windows ;;
macos | Darwin) package_macos ;;
*) fail "expected deb, windows or macos" ;;
esac
