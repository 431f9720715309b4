#!/bin/sh
test_description='no fault during restore loses anything'
. "$(dirname "$0")/test-lib.sh"
POWERED=disk # the cut reaches the home too
. "$TEST_DIR/lib-faults.sh"

# same FILE FILE
same() {
	diff -q --no-dereference "$1" "$2" >/dev/null 2>&1
}

# saved PATH: some snapshot holds what was never snapshotted before the restore.
saved() {
	for id in $(ark list | cut -d" " -f1); do
		ark cat "$1" "$id" 2>/dev/null | cmp -s - "start/home/$1" && return
	done
	echo "$1 was replaced, and no snapshot holds it" >&2
	return 1
}

# Each file is whole, as one version or the other, and the work that was replaced can be had back.
check_restore() {
	for path in large notes/deep/changing only-in-2/file; do
		same "start/home/$path" "disk/home/$path" && continue
		saved "$path" || return
		test -e "disk/home/$path" || test -e "expected/first/$path" || continue
		cmp "expected/first/$path" "disk/home/$path" || return
	done
	{ test "$1" = 0 || ark restore . first --delete --yes; } &&
		diff -r --no-dereference expected/first disk/home
}

test_expect_success 'set up' '
	fill_home 1 &&
	ARK_PASSPHRASE=secret ark init &&
	ark snap disk/home -m first &&
	expect first &&
	fill_home 2 &&
	keep_start
'

sweep_every_kind restore check_restore 'ark restore . first --delete --yes'

test_done
