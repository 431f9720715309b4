#!/bin/sh
# One large file that neither compresses nor repeats.
. "$(dirname "$0")/lib"

mebibytes=$((1024 / BENCH_DIVISOR))
mkdir "$SCRATCH/home"
head -c "${mebibytes}M" /dev/urandom >"$SCRATCH/home/random"
enter "$SCRATCH/home"

job="$mebibytes MiB of random bytes: in"
first_snapshot ark restic
beats restic time 2

job="$mebibytes MiB of random bytes: out"
restore_all ark restic
beats restic time 2
