#!/usr/bin/env bash
# Type-checks and lints the Windows and macOS builds on any system. Nothing is linked or run.
#
# Needs: rustup target add x86_64-pc-windows-msvc aarch64-apple-darwin
set -euo pipefail
cd "$(dirname "$0")/.."

targets=(x86_64-pc-windows-msvc aarch64-apple-darwin)

# ring's build script compiles C. Cargo skips a script whose output is given under its `links` name.
ring=$(cargo pkgid ring)
ring=${ring##*@}
options=()
for target in "${targets[@]}"; do
    options+=(--target "$target" --config "target.$target.ring_core_${ring//./_}_.rustc-cfg=[]")
done

# DOCS_RS makes the opencv crate use its bundled bindings, which are those of OpenCV 5.
# LIBSQLITE3_SYS_USE_PKG_CONFIG keeps SQLite from being compiled, which needs a C cross-compiler.
# A real build must never see the result, hence the directory of its own.
export DOCS_RS=1 LIBSQLITE3_SYS_USE_PKG_CONFIG=1
exec cargo clippy --all-targets --all-features --locked --keep-going \
    "${options[@]}" --target-dir "${CARGO_TARGET_DIR:-target}/cross" -- -D warnings
