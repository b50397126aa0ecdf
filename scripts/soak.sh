#!/usr/bin/env bash
# Runs the HUD over four practice tables that keep closing and opening, while it imports their hand
# histories. Fails if its memory, its file descriptors or the X server's resources grow.
#
# Usage: scripts/soak.sh [MINUTES]    (30 by default, at least 2)
# Needs xvfb, openbox, picom, xdotool and xrestop. RAILBIRD names a binary to use instead of a build.
set -euo pipefail

minutes=${1:-30}
if [[ ! $minutes =~ ^[1-9][0-9]*$ ]] || ((minutes < 2)); then
    echo "usage: $0 [MINUTES], a whole number of at least 2" >&2
    exit 2
fi
for tool in Xvfb openbox picom xdotool xrestop; do
    command -v "$tool" >/dev/null || { echo "$tool is not installed" >&2 && exit 2; }
done
if [[ -z ${RAILBIRD:-} ]]; then
    cd "$(dirname "$0")/.."
    cargo build --release --bin railbird
    RAILBIRD=${CARGO_TARGET_DIR:-target}/release/railbird
fi

work=$(mktemp -d)
clean_up() {
    jobs -p | xargs -r kill 2>/dev/null || true
    wait
    rm -r "$work"
}
trap clean_up EXIT

fail() {
    tail -n 20 "$work/log" >&2
    echo "FAILED: $1" >&2
    exit 1
}

# wait_until WHAT COMMAND...
wait_until() {
    local deadline=$((SECONDS + 30))
    until "${@:2}" >/dev/null 2>&1; do
        ((SECONDS < deadline)) || fail "never saw $1"
        sleep 0.5
    done
}

find_windows() { xdotool search "${@:2}" --name "$1" || true; }
has_four_overlays() {
    (($(find_windows '^Railbird overlay$' | wc -l) == 4)) &&
        (($(find_windows '^Railbird overlay$' --onlyvisible | wc -l) == 4))
}
find_table_window() { find_windows '^Railbird practice' --all --onlyvisible --pid "$1" | grep .; }

# Replaces the table in one quarter of the screen.
replace_table() {
    local slot=$1 seed=$2
    if [[ -n ${tables[slot]:-} ]]; then
        kill "${tables[slot]}"
        wait "${tables[slot]}" || true
    fi
    mkdir "$work/played/$seed"
    # The steps that are skipped are saved too: more hands than 24 tables deal in a round.
    "$RAILBIRD" demo --table-only --seed "$seed" --skip 200 --histories "$work/played/$seed" &
    tables[slot]=$!
    wait_until "a practice table open" find_table_window "${tables[slot]}"
    xdotool windowmove "$(find_table_window "${tables[slot]}")" $((slot % 2 * 1120)) $((slot / 2 ? 950 : 0))
    # All practice tables have one name and number their hands alike.
    sed "s/Hand #/&$((seed + 1))/; s/Railbird practice table/Table $seed/" \
        "$work/played/$seed/today.txt" >>"$work/histories/$slot.txt"
}

# Prints memory in kB, file descriptors, and the resources of all X clients.
sample_resources() {
    local descriptors=("/proc/$hud/fd"/*)
    awk '/^VmRSS/ { printf "%d ", $2 }' "/proc/$hud/status"
    printf '%d ' "${#descriptors[@]}"
    xrestop -b -m 1 | awk -F: '/^\t(windows|GCs|pixmaps|pictures|colormaps|unknowns)/ { sum += $2 } END { print sum }'
}

count_saved_hands() { cat "$work/histories"/* | grep -c 'Hand #'; }
are_all_hands_stored() { (($("$RAILBIRD" hands --json | wc -l) == $(count_saved_hands))); }

mkdir "$work/played" "$work/histories" "$work/railbird"
# With this mark no greeting is shown, which would count as an overlay.
touch "$work/log" "$work/railbird/rules-warning-shown"
echo "histories.folders = ['$work/histories']" >"$work/railbird/railbird.toml"
Xvfb -displayfd 3 -noreset -nolisten tcp -screen 0 2240x1900x24 3>"$work/display" 2>/dev/null &
wait_until "Xvfb start" test -s "$work/display"
DISPLAY=:$(<"$work/display")
export DISPLAY XDG_CONFIG_HOME=$work XDG_CACHE_HOME=$work XDG_DATA_HOME=$work XDG_RUNTIME_DIR=$work
export DBUS_SESSION_BUS_ADDRESS=unix:path=$work/no-bus
unset WAYLAND_DISPLAY
openbox --sm-disable >/dev/null 2>&1 &
wait_until "openbox start" xdotool get_num_desktops
picom --backend xrender --config /dev/null >/dev/null 2>&1 &
"$RAILBIRD" run --json >"$work/json" 2>"$work/log" &
hud=$!

tables=()
for slot in 0 1 2 3; do replace_table "$slot" "$slot"; done
echo "seconds memory_kB descriptors x_resources"
round=4
start=$SECONDS
while ((SECONDS - start < 60 * minutes)); do
    lines=$(grep -c '"vpip"' "$work/json" || true)
    replace_table $((round % 4)) "$round"
    round=$((round + 1))
    sleep 6
    kill -0 "$hud" || fail "the HUD has ended"
    wait_until "four overlays" has_four_overlays
    (($(grep -c '"vpip"' "$work/json") > lines)) || fail "the HUD has stopped reporting statistics"
    echo "$((SECONDS - start)) $(sample_resources)" | tee -a "$work/samples"
done

wait_until "every hand in the database" are_all_hands_stored
kill -TERM "$hud"
wait "$hud" || fail "the HUD did not end cleanly"
! grep -q panicked "$work/log" || fail "a thread panicked"
echo "$round tables, $(count_saved_hands) hands, $(grep -c '"pot"' "$work/json") states, $(grep -c stalled "$work/log" || true) stalls"

# The first quarter warms up. Medians, because a sample may fall in the middle of a capture.
count=$(wc -l <"$work/samples")
quarter=$((count / 4))
median() { cut -d ' ' -f "$1" | sort -n | sed -n "$(((quarter + 1) / 2))p"; }
# compare_growth NAME COLUMN THOUSANDTHS
compare_growth() {
    local early late
    early=$(sed -n "$((quarter + 1)),$((2 * quarter))p" "$work/samples" | median "$2")
    late=$(tail -n "$quarter" "$work/samples" | median "$2")
    echo "$1: $early in the second quarter, $late in the last"
    ((early > 0 && 1000 * late <= (1000 + $3) * early)) || fail "$1 grew"
}
compare_growth "memory in kB" 2 50
compare_growth "file descriptors" 3 0
# Those of openbox and picom are counted too, and come and go by a few.
compare_growth "X resources" 4 4
echo "flat"
