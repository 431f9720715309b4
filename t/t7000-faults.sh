#!/bin/sh
test_description='the fault injector does what the sweeps rely on'
. "$(dirname "$0")/test-lib.sh"

# after_cut SEED SCRIPT: runs the script in a folder that holds "old", cuts, and lists what is left.
after_cut() {
	rm -rf disk && mkdir disk && echo 1 >disk/old &&
		faults --cut disk --seed "$1" -- sh -c "cd disk && $2" &&
		(cd disk && find . -type f | sort | while read -r file; do
			printf '%s=%s ' "${file#./}" "$(tr -d '\n' <"$file" | tr '\0' _)"
		done) && echo
}

# outcomes SCRIPT: each different result of many cuts.
outcomes() {
	for seed in $(seq 40); do after_cut "$seed" "$1" || echo failed; done | sort -u
}

test_expect_success 'each kind of fault strikes the chosen call' '
	head -c 1000 /dev/zero >from &&
	faults --kind death --log calls -- cp --reflink=never from to &&
	at=$(grep -n "^write .*/to$" calls | cut -d: -f1) &&
	rm to &&
	test_expect_code 137 faults --kind death --at "$at" -- cp --reflink=never from to &&
	test_output 500 stat -c %s to &&
	test_expect_code 1 faults --kind full --at 1 -- mkdir a b 2>err &&
	test_output 2 grep -c "No space left" err &&
	faults --kind error --log calls -- mkdir c &&
	at=$(grep -n "^mkdir " calls | cut -d: -f1) &&
	test_expect_code 1 faults --kind error --at "$at" -- mkdir a b 2>err &&
	test_grep "Input/output error" err &&
	! test -e a && test -d b
'

test_expect_success 'a cut loses what was not synced' '
	test_output "old=1 " after_cut 0 "echo 2 >new; echo 3 >old; mkdir a; echo 4 >a/b" &&
	test_output "old=1 " after_cut 0 "rm old" &&
	test_output "old=1 " after_cut 0 "echo 2 >new; sync new" &&
	test_output "new= old=1 " after_cut 0 "echo 2 >new; sync ." &&
	test_output "old=1 " after_cut 0 "mkdir a; echo 2 >a/b; sync a/b a"
'

test_expect_success 'a cut keeps what was synced' '
	test_output "old=2 " outcomes "echo 2 >new; sync new; mv new old; sync ." &&
	test_output "a/b=2 " outcomes "mkdir a; echo 2 >a/b; rm old; sync -f ."
'

test_expect_success 'a cut reorders changes, but never splits a rename' '
	outcomes "touch a; touch b" >out &&
	test_grep -x "b= old=1 " out &&
	test_output "new=1 ${LF}old=1 " outcomes "mv old new"
'

test_expect_success 'a rename without a sync can tear the file' '
	outcomes "printf 2345 >new; mv new old" >out &&
	test_output "old= ${LF}old=1 ${LF}old=23 ${LF}old=2345 ${LF}old=23__ " cat out
'

test_done
