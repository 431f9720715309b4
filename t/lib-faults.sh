# shellcheck shell=sh
# Sweeps: run a job again and again, each time with another of its I/O calls gone wrong, and then
# cut the power. A seeded sample of the calls is tried, or all of them with ARK_TEST_LONG=1.
#
# The test builds disk/, which holds the profile and the home, calls `keep_start`, and then `sweep`.
# Its CHECK function gets the job's exit code, and adds to what must always hold: verify passes,
# every acknowledged snapshot restores, and the next snapshot needs no repair first.

export ARK_DIR="$PWD/disk/profile"
: "${SAMPLE:=6}" "${POWERED:=disk/profile}"
! test_have_prereq SANITIZED || SAMPLE=$((SAMPLE / 2))

# noise SEED BYTES: the same bytes every time, which do not compress.
noise() {
	perl -e 'srand shift; print pack "N*", map { rand 2**32 } 1 .. shift() / 4' "$@"
}

# fill_home VERSION: some files stay from one version to the next, some change, and some go.
fill_home() {
	rm -rf disk/home/only-in-* &&
		mkdir -p disk/home/notes/deep disk/home/empty "disk/home/only-in-$1" &&
		for n in 1 2 3; do echo "the same $n" >"disk/home/notes/same-$n" || return; done &&
		echo "version $1" >disk/home/notes/deep/changing &&
		echo "new in $1" >"disk/home/only-in-$1/file" &&
		{ noise 0 150000 && noise "$1" 150000; } >disk/home/large &&
		ln -sfn "only-in-$1/file" disk/home/link
}

# expect LABEL: from now on, the snapshot with this label must hold what the home holds now.
expect() {
	mkdir -p expected && cp -a disk/home "expected/$1"
}

# restores SNAP FOLDER
restores() {
	rm -rf out &&
		ark restore . "$1" --to out --yes >/dev/null &&
		diff -r --no-dereference "$2" out
}

keep_start() {
	rm -rf start && cp -a disk start
}

back_to_start() {
	rm -rf disk && cp -a start disk
}

# With no earlier snapshot there may be no repository to verify until the next one.
nothing_is_lost() {
	{ test ! -d expected || ark verify; } &&
		for copy in expected/*; do
			test ! -d "$copy" || restores "${copy#*/}" "$copy" || return
		done &&
		echo "life goes on" >disk/home/next &&
		ark snap disk/home -m next &&
		restores next disk/home &&
		{ test -d expected || ark verify; }
}

# chosen COUNT: which of that many calls to strike, spread evenly from a seeded start.
chosen() {
	step=$((($1 + SAMPLE - 1) / SAMPLE))
	test_have_prereq EXPENSIVE && step=1
	seq $((1 + ARK_TEST_SEED % step)) "$step" "$1"
}

# A short write is no failure, a full disk is never blamed on the home, and nothing may crash.
code_is_allowed() {
	case $1-$2 in
	*-0 | full-1 | error-[135] | death-1 | death-137 | blackout-1 | blackout-137) ;;
	*) echo "the job exited with $2" >&2 && return 1 ;;
	esac
}

# strike KIND N SEED CHECK JOB...: unless all died, $AGAIN runs between the job and the cut, so that
# it meets what the job left unsynced.
strike() {
	kind=$1 at=$2 seed=$3 check=$4
	shift 4
	again=${AGAIN:-:}
	test "$kind" != blackout || again=:
	back_to_start || return
	faults --kind "$kind" --at "$at" --log struck --then "$again" --cut "$POWERED" --seed "$seed" \
		${IGNORE_SYNCS:+--ignore-syncs} -- "$@"
	code=$?
	code_is_allowed "$kind" "$code" && "$check" "$code" && nothing_is_lost && return
	echo "FAILED after '$kind' at call $at, $(sed -n "${at}p" struck), and a cut with seed $seed" >&2
	return 1
}

# sweep KIND CHECK JOB...
sweep() {
	kind=$1 check=$2
	shift 2
	back_to_start && faults --kind "$kind" --log calls -- "$@" && test -s calls || return
	count=$(wc -l <calls)
	for at in $(chosen "$count"); do
		strike "$kind" "$at" $((at % 2 * at)) "$check" "$@" || return
		test "$kind" = blackout || continue
		strike "$kind" "$at" $((at + 1000 * ARK_TEST_SEED)) "$check" "$@" || return
	done
	test "$kind" != blackout || strike "$kind" $((count + 100)) 0 "$check" "$@"
}

# sweep_every_kind TITLE CHECK JOB: a test for each kind of fault. JOB is shell words.
sweep_every_kind() {
	for fault in error short full death blackout; do
		test_expect_success "$1: $fault" "sweep $fault $2 $3"
	done
}
