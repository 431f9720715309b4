#!/bin/sh
# Only by name: it needs 35 GB of disk. "In proportion" is taken to mean that ten times the input
# takes at most fifteen times as long.
. "$(dirname "$0")/lib"

BENCH_RUNS=1
export OUT="$SCRATCH/out"

many_files() { make_files "$SCRATCH/home" "$1" 1000 2; }
one_folder() { make_files "$SCRATCH/home" "$1" "$1" 2; }
one_file() { mkdir "$SCRATCH/home" && head -c "$1M" /dev/urandom >"$SCRATCH/home/large"; }

# measure AS TITLE
measure() {
	enter "$SCRATCH/home"
	job="$2: snapshot"
	time_long "$1" "$(recipe ark init)" "$(recipe ark snap)"
	job="$2: nothing changed"
	time_long "$1" : "$(recipe ark snap)"
	job="$2: restore"
	time_long "$1" 'mkdir "$OUT"' "$(recipe ark restore)"
	quietly 'diff -rq . "$OUT"'
	job="$2: verify"
	time_long "$1" : "$(recipe ark verify)"
	cd "$SCRATCH"
	rm -rf home out
}

# compare MAKER SIZE UNIT
compare() {
	size=$(($2 / BENCH_DIVISOR))
	"$1" $((size / 10))
	measure "ark on a tenth" "$size $3"
	"$1" "$size"
	measure ark "$size $3"
	for step in snapshot "nothing changed" restore verify; do
		job="$size $3: $step"
		within "ark on a tenth" time 15
		limit memory 300000000
	done
}

compare many_files 1000000 files
compare one_folder 200000 "in one folder"
compare one_file 10240 "MiB in one file"
