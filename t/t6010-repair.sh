#!/bin/sh
test_description='what verify names, and how damage is healed, repaired or given up'
. "$(dirname "$0")/test-lib.sh"
. "$TEST_DIR/lib-collect.sh"

# Two snapshots of 40 files that fill several blocks of one pack.
make_history() {
	start_afresh && mkdir home/a || return 1
	for i in $(seq 40); do random_file "home/a/$i" 30 || return 1; done
	one=$(snap_id home -m one) && echo new >home/new && two=$(snap_id home -m two) &&
		test "$one" != "$two"
}

damaged_paths() {
	ark verify --json >report
	jq -r --arg id "$1" 'select(.kind == "path" and .id == $id).path' report
}

is_clean() {
	ark-check >out && test_must_be_empty out
}

test_expect_success 'verify writes nothing to the repository' '
	make_history && find "$REPO" | sort >before &&
	ark verify >out && test_grep "^No damage in 2 snapshots" out && is_clean &&
	find "$REPO" | sort | test_cmp before -
'

test_expect_success 'damage to one block costs exactly the paths that verify names' '
	pack=$(largest_pack) && flip "$pack" &&
	ark verify --quick &&
	test_expect_code 5 ark verify >out &&
	test_grep "damaged file ${pack#"$REPO"/}" out &&
	test_grep "damaged snapshot $(echo "$one" | cut -c 1-10)" out &&
	test_grep "Damage in 2 of 2 snapshots" out &&
	damaged_paths "$one" | sort >named && test -s named && test "$(wc -l <named)" -le 12 &&
	test_grep -x "    $(head -n 1 named)" out &&
	for i in $(seq 40); do
		ark cat a/$i one 2>/dev/null | cmp -s - home/a/$i || echo a/$i
	done | sort | test_cmp named -
'

test_expect_success 'ark-check has a line for each finding, and a quick look remembers them' '
	test_expect_code 5 ark-check >out &&
	test_grep -x "damaged ${pack#"$REPO"/}" out && test_grep -x "broken $two" out &&
	test_grep -x "lost-object [0-9a-f]\{64\}" out &&
	test_expect_code 5 ark-check --quick >quick && test_cmp out quick
'

test_expect_success 'gc frees nothing meanwhile, and says what to do' '
	repository_files >before &&
	test_expect_code 5 ark gc 2>err && test_grep "ark repair" err &&
	repository_files | test_cmp before -
'

test_expect_success 'the next snapshot heals the old ones, and gc removes the bad copy' '
	ark snap home && ark verify >out && test_grep "^notice" out &&
	restores_as home two &&
	ark gc && ! test -e "$pack" && is_clean && restores_as home two
'

test_expect_success 'repair heals from the home, and takes no snapshot' '
	make_history && flip "$(largest_pack)" && echo later >home/later &&
	ark repair && is_clean && test_output "two one" labels && rm home/later && restores_as home two
'

test_expect_success 'so it does for lost packs, and with loose objects only' '
	make_history && rm "$(largest_pack)" &&
	test_expect_code 5 ark verify --quick && ark repair && is_clean &&
	ark config pack_threshold never && ark-unpack &&
	flip "$(loose_file "$(ark hash-object home/new)")" &&
	ark repair && is_clean && test_output 0 count_packs && restores_as home two
'

test_expect_success 'a pack with a damaged index is rewritten, with no home to read' '
	make_history && flip "$(largest_pack)" -100 && mv home away && rm -r .ark/cache &&
	restores_as away two && test_expect_code 5 ark verify &&
	ark repair && is_clean && restores_as away two && rm -r away
'

test_expect_success 'of two copies, gc keeps the good one' '
	for bad in loose packed; do
		start_afresh && echo text >home/file && ark snap home &&
		loose=$(loose_file "$(ark hash-object home/file)") && cp "$loose" copy &&
		ark-pack && cp copy "$loose" &&
		if test $bad = loose; then
			flip "$loose"
		else
			flip "$(find "$REPO" -path "*/packs/*" -type f -printf "%s %p\n" | sort -n | head -n 1 | cut -d " " -f 2-)" 80
		fi &&
		ark verify >out && test_grep "^notice" out &&
		ark gc && is_clean && test_output text ark cat file || return 1
	done
'

test_expect_success 'damage that gc meets while repacking costs no other object' '
	make_history && rm home/a/1 && ark snap home && ark drop one two --yes &&
	pack=$(largest_pack) && flip "$pack" && damaged_paths "$(snap_id home)" >named &&
	rm -r .ark/cache &&
	test_expect_code 5 ark gc 2>err && test_grep "had to stay" err && test -f "$pack" &&
	damaged_paths "$(jq -r .id snapped)" | test_cmp named - &&
	ark repair && ark gc && is_clean && restores_as home latest
'

test_expect_success 'a damaged object that was dead is not relied on' '
	make_history && ark gc && echo gone >home/gone && ark snap home -m three &&
	flip "$(loose_file "$(ark hash-object home/gone)")" && ark drop three --yes &&
	ark verify >out && test_grep "^notice" out &&
	ark snap home && test_output gone ark cat gone && is_clean
'

test_expect_success 'what is lost for good is named, and dropping it ends the trouble' '
	make_history && flip "$(loose_file "$(ark hash-object home/new)")" &&
	rm home/new && ark snap home -m three &&
	test_expect_code 5 ark repair >out 2>err &&
	test_grep -x "    new" out && test_grep "1 of 3 snapshots" out && test_grep "ark drop" err &&
	ark cat a/1 two | cmp - home/a/1 &&
	ark drop "$two" --yes && ark verify && ark gc && is_clean
'

test_expect_success 'a lost record stops prune until the owner accepts the loss' '
	make_history && echo newer >home/new && ark snap home -m three && keep_only --keep-last 2 &&
	rm "$(loose_file "$two")" &&
	test_expect_code 5 ark verify >out && test_grep "lost record $two" out &&
	test_expect_code 5 ark prune && test_expect_code 5 ark gc &&
	test_expect_code 5 ark repair 2>err && test_grep -e --accept-loss err &&
	ark repair --accept-loss && ark prune && is_clean &&
	test_output "three one" labels && restores_as home three
'

test_expect_success 'a repository that has gone backwards is reported' '
	make_history && cp -a "$REPO" older && echo newer >home/new && ark snap home -m three &&
	rm -r "$REPO" && mv older "$REPO" &&
	test_expect_code 5 ark verify && test_expect_code 5 ark gc &&
	ark repair --accept-loss && ark snap home -m four && ark gc && is_clean &&
	test_output "four two one" labels && restores_as home four
'

test_expect_success 'repair puts back the small files' '
	make_history && repository_files >before &&
	rm -r "$REPO/owner" "$REPO/heads" "$REPO"/access/* "$REPO"/buckets/*/name &&
	test_expect_code 5 ark-check >out && test "$(grep -c ^mendable out)" -ge 5 &&
	ark repair && flip "$REPO/format" && ark repair && is_clean && repository_files | test_cmp before -
'

test_expect_success 'a deleted head costs nothing, even on a machine that never saw it' '
	make_history && rm "$REPO"/heads/* &&
	(
		export ARK_DIR=$HOME/fresh && ark init --no-passphrase --repository "$REPO" &&
		ark gc && test_expect_code 5 ark verify && ark repair && is_clean &&
		test_output "two one" labels && restores_as home two
	)
'

test_expect_success 'an interrupted snapshot is no damage, and is freed once it is passed' '
	make_history && cp -a "$REPO/heads" .ark/seen . &&
	echo cut >home/cut && cut=$(ark hash-object home/cut) && ark snap home &&
	rm -r "$REPO/heads" .ark/seen .ark/cache home/cut && mv heads "$REPO" && mv seen .ark &&
	ark-check >out && test_grep ^unpublished out && ark gc && is_stored "$cut" &&
	ark snap home -m three && ark gc && ! is_stored "$cut" && is_clean
'

test_expect_success 'a damaged list of what plumbing stored is a notice' '
	make_history && echo spared | ark hash-object -w --stdin && flip "$(bucket_folder)"/spared/* &&
	ark-check >out && test_grep "^harmless .*/spared/" out && ark repair && is_clean
'

test_expect_success 'a head of an unknown machine stops gc' '
	make_history && head=$(find "$REPO/heads" -type f) &&
	stray=$(echo "$head" | sed -E "s/-[0-9a-f]{16}-/-0123456789abcdef-/") && touch "$stray" &&
	test_expect_code 5 ark-check >out && test_grep ^foreign out &&
	test_expect_code 5 ark gc && rm "$stray" && ark gc
'

test_expect_success 'notes and their buckets are verified too' '
	start_afresh && ark bucket create work && echo heron | ark note add Bird --bucket work &&
	id=$(ark hash-object --bucket work .ark/vault/work/bird.md) &&
	note=$(find "$REPO" -name "${id#??}") && is_clean && flip "${note%/objects/*}/name" &&
	test_expect_code 5 ark repair 2>err && test_grep "bucket create" err &&
	ark bucket create work && is_clean &&
	flip "$note" &&
	test_expect_code 5 ark verify >out && test_grep "damaged note .* work" out
'

test_expect_success 'a person is shown a bounded list, and JSON has all' '
	make_history && rm "$(largest_pack)" &&
	test_expect_code 5 ark verify >out && test "$(wc -l <out)" -lt 50 && test_grep "and more" out &&
	damaged_paths "$one" >named && test "$(wc -l <named)" = 40
'

test_done
