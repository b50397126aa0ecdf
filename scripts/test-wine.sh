#!/usr/bin/env bash
# Runs the real Windows programs under Wine, each copied alone into a fresh prefix, beside the Linux build.
#
# Usage: RAILBIRD_CORPUS=DIR scripts/test-wine.sh    (after `scripts/package.sh windows`)
# It leaves screenshots in target/wine. Look at them.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/packages.sh

corpus=$(realpath "${RAILBIRD_CORPUS:?must name the directory of real screenshots and histories}")
target=$(realpath -m "${CARGO_TARGET_DIR:-target}")
[[ -e $target/dist/railbird.exe ]] || fail "run scripts/package.sh windows first"
prepare_build run wine
cargo build --release --locked --all-features --bins

work=$(mktemp -d)
mkdir -p "$target/wine"
# Wine names the user's directory after $USER.
export WINEPREFIX=$work/prefix USER='Анна Müller' LC_ALL=C.UTF-8 WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml='
export XDG_CONFIG_HOME=$work/config XDG_DATA_HOME=$work/data
profile=$WINEPREFIX/drive_c/users/$USER
directory="$profile/Рабочий стол [1]"
log=$profile/AppData/Local/railbird/data/railbird.log
started=()
clean_up() {
    wineserver --kill || true
    kill "${started[@]}" 2>/dev/null || true
    wait
    rm -rf "$work"
}
trap clean_up EXIT

# wait_for WHAT COMMAND...
wait_for() {
    local deadline=$((SECONDS + 240))
    until "${@:2}" >/dev/null 2>&1; do
        if ((SECONDS > deadline)); then
            import -window root "$target/wine/timeout.png" || true
            fail "timed out waiting for $1"
        fi
        sleep 0.5
    done
}

set_up() {
    Xvfb -displayfd 3 -screen 0 1600x1100x24 3>"$work/display" 2>/dev/null &
    started+=($!)
    wait_for "the display" test -s "$work/display"
    DISPLAY=:$(<"$work/display")
    export DISPLAY
    openbox >/dev/null 2>&1 &
    started+=($!)
    picom --backend xrender --config /dev/null >/dev/null 2>&1 &
    started+=($!)
    mkdir "$WINEPREFIX"
    wineserver --persistent
    wineboot --init 2>/dev/null
    # Rust takes its random numbers from this DLL, which Wine 8 lacks.
    local dll=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
    [[ -e $dll ]] || x86_64-w64-mingw32-gcc-posix -shared -o "$dll" -x c - -ladvapi32 <<'C'
unsigned char SystemFunction036(void *, unsigned long);
int ProcessPrng(void *bytes, unsigned long long count) { return SystemFunction036(bytes, count); }
C
    mkdir -p "$directory"
    cp "$target"/dist/railbird{,-tabletop}.exe "$directory"
    cd "$directory"
}

# assert_same_output PROGRAM ARGUMENT...: it gives the same exit status and output on both systems, paths aside.
# Only the shell of Linux expands wildcards.
assert_same_output() {
    local status=0 wine_status=0 IFS=
    # shellcheck disable=SC2068 # With no IFS, this expands wildcards and splits nothing.
    "$target/release/$1" ${@:2} >"$work/linux" 2>/dev/null || status=$?
    wine "$1.exe" "${@:2}" >"$work/wine" 2>"$work/errors" </dev/null || wine_status=$?
    ((status == wine_status)) || fail "${*:2}: status $wine_status, not $status: $(<"$work/errors")"
    diff <(normalise_paths <"$work/linux") <(normalise_paths <"$work/wine") || fail "${*:2}: the outputs differ"
    echo "same, status $status, $(wc -l <"$work/wine") lines:" "$@"
}

normalise_paths() {
    sed -E 's#\\\\?#/#g'
}

check_commands() {
    cp -RL "$corpus/poker" "столы 1"
    cp -RL "$corpus/histories" "руки 1"
    local set
    for set in "столы 1"/*/; do
        assert_same_output railbird check --json "$set"
        grep -oE '"(right|unread|wrong)":[0-9]+' "$work/wine" | head -n 3 | xargs
    done
    assert_same_output railbird read --json "столы 1/flat/*.png"
    assert_same_output railbird import "руки 1"
    assert_same_output railbird stats --json
    assert_same_output railbird hands --json
    wine railbird.exe hands --json --output "все руки.json" </dev/null 2>"$work/errors"
    cmp "все руки.json" "$work/wine"
    wine railbird.exe hands --json </dev/null | head -n 1 >/dev/null || fail "a closed pipe is an error"
    assert_same_output railbird read missing.png
    assert_same_output railbird --no-such-option
    local photo
    photo=$(find "$corpus/qwirkle" -name '*.jpg' | sort | sed -n 1p)
    cp "$photo" "фото 1.jpg"
    assert_same_output railbird-tabletop qwirkle read --json "фото 1.jpg"
    mkdir "партия 1"
    cp "$corpus"/chess/green-blue/00[0-4].jpg "партия 1"
    assert_same_output railbird-tabletop chess transcribe "партия 1/*.jpg"
}

has_window() {
    xdotool search --onlyvisible --name "$1"
}

check_doctor() {
    wine railbird.exe demo --table-only --pace 0 </dev/null &
    local table=$!
    wait_for "the practice table" has_window '^Railbird practice table'
    wait_for "doctor to read it" doctor_reads_a_table
    grep 'Captured by' "$work/doctor"
    wineserver --kill
    wait "$table" || true
}

doctor_reads_a_table() {
    wine railbird.exe doctor </dev/null >"$work/doctor" && ! grep 'No table is being read' "$work/doctor"
}

check_demo() {
    wine railbird.exe demo --json >"$work/demo" 2>"$target/wine/demo.log" </dev/null &
    local hud=$! table
    wait_for "the practice table" has_window '^Railbird practice table'
    table=$(has_window '^Railbird practice table')
    # Wine's tray is a window in the corner, and a copy from the screen needs the table uncovered.
    xdotool windowmove "$table" 300 100
    wait_for "a flop with statistics" grep -q '"board":\[".*"stats":{' "$work/demo"
    wait_for "the overlay" has_window '^Railbird overlay$'
    import -window root "$target/wine/demo.png"
    # Under Wine, a global key works only while one of Wine's windows has the focus.
    xdotool windowactivate --sync "$table" key ctrl+shift+F12
    wait_for "the key to end the demo" is_gone '^Railbird practice table'
    wait "$hud" || fail "the demo ended with status $?"
    echo "the demo is read, shows statistics, and ends at its key"
}

is_gone() {
    ! has_window "$1"
}

# `start` gives it a console of its own, as Explorer does.
check_double_click() {
    wine start railbird.exe </dev/null >/dev/null 2>&1
    wait_for "the log" grep -qi 'waiting' "$log"
    import -window root "$target/wine/double-click.png"
    ! has_window 'railbird.exe' || fail "the console is still open"
    wineserver --kill
    mkdir -p "$profile/AppData/Roaming/railbird/config"
    echo 'not TOML' >"$profile/AppData/Roaming/railbird/config/railbird.toml"
    wine start railbird.exe </dev/null >/dev/null 2>&1
    wait_for "the dialog" has_window '^railbird$'
    import -window root "$target/wine/error.png"
    grep -q 'railbird.toml' "$log" || fail "the log lacks the error"
    echo "a double click keeps a log, and shows an error in a dialog"
}

set_up
check_commands
check_doctor
check_demo
check_double_click
