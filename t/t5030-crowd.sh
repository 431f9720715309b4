#!/bin/sh
test_description='twenty processes snapshot, prune and verify one repository at once'
. "$(dirname "$0")/test-lib.sh"
. "$TEST_DIR/lib-collect.sh"

rounds=4
test_have_prereq EXPENSIVE && rounds=25

# Files come and go from a common pool, so one worker often needs what another has just let die.
work() {
	mkdir "w$1" && echo "$1" >"w$1/own" || return 1
	for round in $(seq $rounds); do
		pick=$(((ARK_TEST_SEED + $1 / 4 + round) % 6))
		cp "pool/$pick" "w$1/shared" && echo "$round" >>"w$1/own" &&
			id=$(ark snap "w$1" --json | jq -er .id) || return 1
		case $((($1 + round) % 5)) in
		0) ark verify ;;
		1) ark-pack && ark prune ;;
		2) ark-gc --auto && ark-unpack ;;
		*) ark prune ;;
		esac || return 1
		ark restore . "$id" --to "r$1-$round" --yes && diff -r "w$1" "r$1-$round" &&
			rm -r "r$1-$round" || return 1
	done
}

test_expect_success 'setup' '
	start_afresh && keep_only && ark config pack_threshold 200k && mkdir pool &&
	for i in 0 1 2 3 4 5; do random_file pool/$i $((150 + 20 * i)) || return 1; done
'

test_expect_success 'every command succeeds, and every snapshot restores' '
	workers= && failed=0 &&
	for i in $(seq 20); do
		work $i >log$i 2>&1 &
		workers="$workers $!"
	done &&
	for worker in $workers; do wait $worker || failed=1; done &&
	{ test $failed = 0 || { grep -h "^ark\|amage" log*; false; }; }
'

test_expect_success 'one snapshot of each is left, and no garbage' '
	ark prune && ark verify --json >out && jq -e ".snapshots == 20" out &&
	test "$(stored_kib)" -lt $((1300 + 30 * rounds)) &&
	for i in $(seq 20); do ark cat -C w$i shared | cmp - w$i/shared || return 1; done
'

test_done
