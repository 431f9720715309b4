#!/bin/sh
test_description='retention, prune, drop and unpin'
. "$(dirname "$0")/test-lib.sh"
. "$TEST_DIR/lib-collect.sh"

export ARK_PASSPHRASE=secret

# step LABEL [OPTION...]: a snapshot of a new state of the home.
step() {
	label=$1
	shift
	echo "$label" >>home/file && ark snap home -m "$label" "$@" >/dev/null
}

rules_of() {
	ark prune --dry-run --json >plan &&
		jq -r --arg wanted "$1" 'select(.label == $wanted) | .rules | join(" ")' plan
}

without_passphrase() {
	env -u ARK_PASSPHRASE "$@"
}

test_expect_success 'the defaults keep a young history whole' '
	start_afresh &&
	test_output "[10,24,7,0,12,0,604800]" sh -c "ark retention --json | jq -c \"[.[]]\"" &&
	for i in $(seq 12); do without_passphrase sh -c "echo $i >>home/file; ark snap home -m s$i" || return 1; done &&
	test_output "within" rules_of s2 &&
	test_output "last hourly daily monthly within" rules_of s12 &&
	without_passphrase ark prune >out &&
	test_output "home on one: kept 12 snapshots, dropped 0" cat out
'

test_expect_success 'only the owner changes the rules, and only those named' '
	test_expect_code 4 without_passphrase ark retention --keep-last 1 &&
	test_expect_code 4 env ARK_PASSPHRASE=wrong ark retention --keep-last 1 &&
	test_expect_code 2 ark retention --keep-last many 2>err &&
	test_grep -e --keep-last err &&
	test_expect_code 2 ark retention --keep-within 6m &&
	ark retention --keep-within "2 Weeks" &&
	without_passphrase ark retention >out &&
	test_grep "^keep-within  *14 days" out &&
	test_grep "^keep-last  *10" out
'

test_expect_success 'a dry run changes nothing, and prune needs no passphrase' '
	keep_only --keep-last 3 &&
	repository_files >before &&
	ark prune --dry-run >out &&
	repository_files | test_cmp before - &&
	test_grep "keep .* last  (s10)" out &&
	test_grep "drop .*  (s9)" out &&
	without_passphrase ark prune &&
	test_output "s12 s11 s10" labels &&
	test_expect_code 1 ark cat file s9 &&
	ark verify
'

test_expect_success 'a drop is final, whatever the rules become' '
	keep_only --keep-last 100 &&
	rm -r .ark/cache &&
	test_output "s12 s11 s10" labels
'

test_expect_success 'drop previews, and needs the owner' '
	test_expect_code 6 ark drop s11 >out &&
	test_grep "^drop .* s11" out &&
	ark drop s11 --dry-run --yes &&
	test_expect_code 4 without_passphrase ark drop s11 --yes &&
	test_expect_code 1 ark drop s11 nothing --yes &&
	test_output "s12 s11 s10" labels &&
	on-terminal "[y/N]" "y$LF" -- ark drop s11 s11 &&
	test_output "s12 s10" labels
'

unset ARK_PASSPHRASE

test_expect_success 'a snapshot that the owner dropped takes no place' '
	start_afresh && keep_only --keep-last 2 &&
	step a && step b && step c && step d &&
	ark drop c d --yes && ark prune &&
	test_output "b a" labels
'

test_expect_success 'the estimate is near what is freed' '
	start_afresh && keep_only && echo small >home/file &&
	for i in 1 2 3; do mkdir -p home/$i && random_file home/$i/data 1500 || return 1; done &&
	step big && rm home/1/data && step less && ark status --ack &&
	size=$(stored_kib) &&
	ark prune --dry-run --json >plan && ark prune --json >pruned &&
	for report in plan pruned; do
		jq -se ".[-1].bytes_freed / 1024 | . > 1400 and . < 1700" $report || return 1
	done &&
	test $((size - $(stored_kib))) -gt 1400 &&
	restores_as home latest
'

test_expect_success 'a pin keeps a snapshot until it is taken off' '
	start_afresh && keep_only &&
	step a --pin && step b && step c &&
	test_output pinned rules_of a && test_output latest rules_of c &&
	ark prune && test_output "c a" labels &&
	test_expect_code 6 ark drop a 2>err && test_grep "is pinned" err &&
	test_expect_code 1 ark unpin c &&
	ark unpin a && ark prune && test_output c labels
'

test_expect_success 'neither 2099 nor a flood of empty snapshots pushes out the last good one' '
	start_afresh && keep_only --keep-last 1 --keep-daily 1 &&
	step old && step future --time 2099-01-01 &&
	for i in $(seq 9); do echo $i >home/$i || return 1; done &&
	step good && cp -a home good && ark prune &&
	test_output future rules_of future && test_output "last daily" rules_of good &&
	rm home/* &&
	for i in $(seq 15); do ark snap home -m empty$i || return 1; done &&
	ark prune && test_output alarm rules_of good &&
	test_output "empty15 good future" labels &&
	restores_as good good &&
	test_expect_code 6 ark drop good 2>err && test_grep "open alarm" err &&
	ark status --ack && ark prune &&
	test_output "empty15 future" labels
'

test_expect_success 'each home of each machine is judged alone' '
	start_afresh && keep_only && mkdir -p other far && echo 1 >other/file && echo 1 >far/file &&
	ark snap other -m other && step a && step b &&
	(
		export ARK_DIR=$HOME/second &&
		ark init --no-passphrase --repository "$REPO" --machine two &&
		ark home adopt home far && ark snap far -m far1 && ark snap far -m far2
	) &&
	ark prune --json >pruned &&
	test_output "a${LF}far1" sh -c "jq -r \"select(.action == \\\"drop\\\").label\" pruned | sort" &&
	ARK_DIR=$HOME/second ark list -C home --json >listed &&
	! grep far1 listed && grep far2 listed &&
	ARK_DIR=$HOME/second ark verify
'

test_expect_success 'undo snapshots push out no others' '
	start_afresh && keep_only && step a &&
	echo x >home/file && ark restore file a --yes &&
	ark prune >out &&
	test_grep "kept 1 snapshot, dropped 0" out && test_grep "kept 1 undo snapshot" out
'

test_expect_success 'two time zones prune alike' '
	start_afresh && keep_only --keep-daily 2 &&
	step a --time "2020-03-01 23:30Z" && step b --time "2020-03-02 00:30Z" &&
	step c --time "2020-03-02 11:00Z" && step d --time "2020-03-02 23:00Z" &&
	TZ=EAST-13 ark prune --dry-run --json >east &&
	TZ=WEST+10 ark prune --dry-run --json >west &&
	test_cmp east west &&
	TZ=EAST-13 ark prune && test_output "d a" labels
'

test_done
