#!/bin/sh
# usage: run.sh BUILD SECONDS [TARGET...]   Runs the targets at once; what they find is in BUILD.
set -eu
build=$1
seconds=$2
shift 2
[ $# -gt 0 ] || set -- bars lines encodings gpu disk host events wandb mlflow tracker-text page template

seeds() {
    case $1 in
    bars) ls tests/data/bars/* samples/slows-within-epoch/train.log samples/waits*/train.log ;;
    lines) ls tests/data/lines/* samples/logger-on/train.log samples/sudden-slowdown/train.log ;;
    encodings) ls tests/data/encodings/* ;;
    gpu) ls tests/data/gpu/* ;;
    disk) ls tests/data/disk/* ;;
    host) ls tests/data/host/* samples/recorded-*/s*.txt ;;
    events) find tests/data/trackers samples -name '*tfevents*' ;;
    wandb) ls tests/data/trackers/*.wandb ;;
    mlflow) ls tests/data/trackers/metric.txt ;;
    tracker-text) ls tests/data/trackers/seed-* ;;
    page) ls parsers/formats/*.md rules/pages/*.md ;;
    template) ls templates/* ;;
    esac
}

pids=
for target in "$@"; do
    corpus=$build/corpus/$target
    mkdir -p "$corpus"
    seeds "$target" | while read -r seed; do
        head -c 4096 "$seed" >"$corpus/$(echo "$seed" | tr / -)"
    done
    # Pages intern their names, and GLib never frees the tables that outgrow themselves.
    if [ "$target" = page ]; then leaks=0; else leaks=1; fi
    ASAN_OPTIONS=detect_leaks=$leaks G_SLICE=always-malloc STALLSCAN_FUZZ=$target \
        "$build/fuzzer" -max_total_time="$seconds" \
        -max_len=4096 -timeout=20 -artifact_prefix="$build/$target-" "$corpus" \
        >"$build/$target.log" 2>&1 &
    pids="$pids $!"
done
status=0
for pid in $pids; do
    wait "$pid" || status=1
done
for target in "$@"; do
    echo "$target: $(tail -n 1 "$build/$target.log")"
done
exit $status
