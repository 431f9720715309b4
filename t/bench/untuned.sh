#!/bin/sh
# A tree that nothing was tuned on. It has no targets.
. "$(dirname "$0")/lib"

tree=${BENCH_OTHER_TREE:-/usr/share}
enter "$tree"
BENCH_RUNS=1

job="$tree: first snapshot"
first_snapshot ark restic

job="$tree: snapshot, nothing changed"
for tool in ark restic; do time_short "$tool" : "$(recipe "$tool" snap)"; done

job="$tree: restore it all"
restore_all ark restic

job="$tree: verify every byte"
for tool in ark restic; do time_long "$tool" : "$(recipe "$tool" verify)"; done
