#!/bin/sh
test_description='a restore that fails leaves the home as it was'
. "$(dirname "$0")/test-lib.sh"
. "$TEST_DIR/lib-restore.sh"

# call_number KIND PATTERN ARGUMENT...: where the first such call of a restore comes. It restores.
call_number() {
	number_kind=$1 number_pattern=$2
	shift 2
	faults --kind "$number_kind" --log calls -- ark restore --yes "$@" >/dev/null &&
		grep -n -m 1 "$number_pattern" calls | cut -d: -f1 | grep .
}

spoil() {
	put a new && put z new && rm -rf home/folder && put extra new
}

test_expect_success 'a killed restore changes nothing, and the next one cleans up' '
	fresh_home && put a old && put z old && mkdir home/folder && chmod 600 home/z &&
	for n in 1 2 3 4; do head -c 1000000 /dev/urandom >"home/folder/$n" || return; done &&
	snap && facts home >snapped && spoil &&
	at=$(ARK_THREADS=1 call_number death "^f.*sync.*/4$" .) && spoil &&
	test_expect_code 137 env ARK_THREADS=1 faults --kind death --at "$at" -- ark restore . --yes &&
	! has_no_leftovers home && test_output "new${LF}new" cat home/a home/z &&
	test_output 700 find home -type d -name ".ark-restore-*" -printf "%m\n" &&
	ark restore . --delete --yes && facts home | test_cmp snapped -
'

test_expect_success 'a staged file is never open to more people than it will be' '
	spoil && at=$(call_number death "^write.*ark-restore" z) && spoil &&
	test_expect_code 137 faults --kind death --at "$at" -- ark restore z --yes &&
	test_output 600 find home -name ".ark-restore-*" -printf "%m\n" &&
	ark restore z --yes && has_no_leftovers home
'

test_expect_success 'a full disk' '
	spoil && at=$(call_number full "^write.*/3$" . --delete) && spoil && remember home &&
	test_expect_code 1 faults --kind full --at "$at" -- ark restore . --delete --yes 2>err &&
	test_grep "nothing was restored.*No space" err && is_as_remembered home
'

test_expect_success 'a repository that takes nothing: restoring elsewhere works, overwriting does not' '
	chmod -R a-w .ark/repository && as_nobody true && remember home &&
	test_expect_code 1 as_nobody ark restore a --yes 2>err &&
	test_grep "cannot save what would be overwritten" err && is_as_remembered home &&
	as_nobody ark restore . --to out --yes && test_output old cat out/a &&
	chmod -R u+w .ark/repository && rm -r out
'

test_expect_success 'a damaged object halfway' '
	damage_largest_file && remember home && repository_files >before &&
	test_expect_code 5 ark restore . --delete --yes 2>err &&
	test_grep "nothing was restored: folder/[1-4]" err &&
	is_as_remembered home && repository_files | test_cmp before - &&
	test_expect_code 5 ark restore . --to out/deep --yes && ! test -e out &&
	ark restore a --yes && test_output old cat home/a
'

test_expect_success 'Ctrl-C' '
	fresh_home && put a old && mkdir home/many &&
	(cd home/many && seq 20000 | split -l 1 -a 4) && snap && rm -r home/many && put a new &&
	remember home &&
	test_expect_code 130 perl -e "
		\$SIG{INT} = q(DEFAULT);
		my \$pid = fork or exec qw(ark restore . --yes);
		alarm 60;
		1 until () = glob q(home/.ark-restore-*);
		kill INT => \$pid;
		waitpid \$pid, 0;
		exit 128 + (\$? & 127)" &&
	is_as_remembered home
'

# after_power_cut SEED ARGUMENT...: what a restore said was done is still there.
after_power_cut() {
	cut_seed=$1
	shift
	faults --cut "$HOME/home" --seed "$cut_seed" -- ark restore --yes "$@" >/dev/null &&
		diff -r --no-dereference copy home
}

test_expect_success 'a finished restore survives a power cut, be it small or large' '
	fresh_home && put a old && put z old && put folder/inner/file old && ln -s a home/link &&
	snap && cp -a home copy &&
	for seed in 0 1 2; do spoil && rm home/link && after_power_cut "$seed" . --delete || return; done &&
	(cd home/folder && seq 100 | split -l 1) && snap && rm -r copy && cp -a home copy &&
	for seed in 0 1 2; do spoil && after_power_cut "$seed" . --delete || return; done
'

test_expect_success 'restores into one folder take turns' '
	spoil && pids= &&
	for path in a z folder; do
		{ ark restore "$path" --yes & } && pids="$pids $!"
	done &&
	for pid in $pids; do wait "$pid" || return; done &&
	rm home/extra && diff -r --no-dereference copy home
'

test_done
