#!/bin/sh
test_description='no fault during prune loses anything'
. "$(dirname "$0")/test-lib.sh"
. "$TEST_DIR/lib-faults.sh"

# Content that was being freed comes back, and must be stored again if it has gone.
AGAIN='cp -a going/packed/. disk/home && ark snap disk/home -m again'

labels() {
	ark list --json | jq -r .label
}

# Whatever is still listed restores, before and after the next prune finishes the job.
check_prune() {
	for label in $(labels | grep -x -e packed -e loose); do
		test "$1" != 0 && restores "$label" "going/$label" || return
	done
	ark verify &&
		ark prune &&
		! labels | grep -x -e packed -e loose &&
		{ test "$kind" = blackout || restores again disk/home; }
}

test_expect_success 'set up packed and loose snapshots to drop, which share with one to keep' '
	mkdir going &&
	ARK_PASSPHRASE=secret ark init &&
	fill_home 1 &&
	ark config pack_threshold 0 &&
	ark snap disk/home -m packed &&
	cp -a disk/home going/packed &&
	fill_home 2 &&
	ark config pack_threshold 1M &&
	ark snap disk/home -m loose &&
	cp -a disk/home going/loose &&
	fill_home 3 &&
	ark snap disk/home -m kept --pin &&
	expect kept &&
	ARK_PASSPHRASE=secret ark retention --keep-last 1 --keep-hourly 0 --keep-daily 0 \
		--keep-monthly 0 --keep-within 0 &&
	keep_start
'

test_expect_success 'that prune rewrites a pack and removes loose objects' '
	faults --kind death --log calls -- ark prune &&
	test_grep "^rename.*/packs/" calls &&
	test_grep "^unlink.*/packs/" calls &&
	test_grep "^unlink.*/objects/" calls
'

sweep_every_kind prune check_prune 'ark prune'

test_done
