#!/bin/sh
test_description='random edits, snapshots, prunes and restores agree with plain copies'
. "$(dirname "$0")/test-lib.sh"

rounds=100
! test_have_prereq EXPENSIVE || rounds=2000

# run_model SEED PACK_THRESHOLD
run_model() {
	rm -rf .ark home copies && mkdir home && ark init --no-passphrase &&
		ark config pack_threshold "$2" &&
		ark retention --keep-last 4 --keep-hourly 0 --keep-daily 0 --keep-monthly 0 --keep-within 0 &&
		perl "$TEST_DIR/model.pl" "$1" "$rounds"
}

test_expect_success 'with loose objects and packs' '
	run_model "$ARK_TEST_SEED" 100k
'

test_expect_success 'with loose objects alone' '
	run_model "$((ARK_TEST_SEED + 1000))" never
'

test_done
