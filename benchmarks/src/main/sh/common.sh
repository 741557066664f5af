# shellcheck shell=bash
# What the scripts in this folder share: a cluster inside `millrace bench`, and ways to measure it.
# They need curl, jq, and a JDK's jcmd. MILLRACE_BIN names the bin folder of another build.

PATH=${MILLRACE_BIN:-$(cd "$(dirname "${BASH_SOURCE[0]}")/../../../../bin" && pwd)}:$PATH
export LC_ALL=C.UTF-8
work=$(mktemp -d)
export MILLRACE_HOME=$work/home

clean_up() {
    millrace down >/dev/null 2>&1 || true
    jobs -p | xargs -r kill 2>/dev/null || true
    wait
    rm -rf "$work"
}
trap clean_up EXIT

usage() {
    echo "usage: ${0##*/} $1" >&2
    exit 2
}

# Keeps the cluster in this folder, with the heap that it would get on a machine of 8 GB.
use_home() {
    MILLRACE_HOME=$(realpath -m "$1")
    export MILLRACE_JAVA_OPTS="-XX:MaxRAM=8g ${MILLRACE_JAVA_OPTS:-}"
}

# Takes options of `millrace bench`, and sets $bench to the id of its process, which is also the server's.
start_bench() {
    : >"$work/bench.err"
    millrace bench "$@" --warm-up 0 --keep "$MILLRACE_HOME" --stay >"$work/bench.out" 2>"$work/bench.err" &
    bench=$!
}

require_bench() {
    if ! kill -0 "$bench" 2>/dev/null; then
        cat "$work/bench.out" "$work/bench.err" >&2
        exit 1
    fi
}

# Waits until the bench has said this.
await_line() {
    until grep -q "$1" "$work/bench.err"; do
        require_bench
        sleep 0.2
    done
}

# What a full collection leaves in the process with this id.
live_heap_mb() {
    jcmd "$1" GC.class_histogram | awk '$1 == "Total" { printf "%d", $3 / 1048576 }'
}

peak_memory_mb() {
    awk '$1 == "VmHWM:" { printf "%d", $2 / 1024 }' "/proc/$1/status"
}

# Prints how long the command takes, in place of its output.
millis() {
    local began=${EPOCHREALTIME/./}
    "$@" >"$work/output" || return
    awk -v micros=$((${EPOCHREALTIME/./} - began)) 'BEGIN { printf "%.1f\n", micros / 1000 }'
}

median() {
    sort -n | awk '{ value[NR] = $1 } END { print value[int((NR + 1) / 2)] }'
}

report() {
    printf '%-48s %s\n' "$1" "$2"
}
