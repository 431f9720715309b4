#!/bin/sh
test_description='collecting, packing and upkeep'
. "$(dirname "$0")/test-lib.sh"
. "$TEST_DIR/lib-collect.sh"

# A history whose dropped snapshot leaves one pack wholly dead and one half dead.
make_garbage() {
	start_afresh && keep_only --keep-last 1 && mkdir home/a &&
		for i in $(seq 20); do random_file "home/a/$i" 100 || return 1; done &&
		ark snap home && random_file home/dead 2000 && ark snap home -m full &&
		rm -rf full && cp -a home full &&
		rm home/dead home/a/1? && ark snap home -m lean && ark status --ack &&
		ark drop latest~1 latest~2 --yes
}

test_expect_success 'gc frees what is dead and packs the rest' '
	make_garbage && test "$(stored_kib)" -gt 4000 &&
	ark gc && test "$(stored_kib)" -lt 1100 &&
	test_output 0 count_loose &&
	restores_as home latest && ark verify &&
	repository_files >before && ark gc && repository_files | test_cmp before -
'

test_expect_success 'what was freed is stored again' '
	cp -a full/. home && ark snap home && restores_as full latest && ark verify
'

test_expect_success 'also if gc died before the cache learnt of it' '
	make_garbage && cp -a .ark/cache stale && ark gc &&
	rm -r .ark/cache && mv stale .ark/cache &&
	cp -a full/. home && ark snap home && restores_as full latest && ark verify
'

test_expect_success 'also if it was the newest snapshot, which the stat cache describes' '
	make_garbage && random_file home/more 50 && sleep 0.1 && ark snap home && ark snap home &&
	ark drop latest --yes && ark gc && ! is_stored "$(ark hash-object home/more)" &&
	ark snap home && restores_as home latest && ark verify
'

test_expect_success 'what a snapshot comes to rely on during a collection stays' '
	make_garbage && hold_bucket &&
	{ ark-gc 9<&- & } && collector=$! && eventually is_waiting $collector &&
	cp -a full/. home && snap_id home &&
	jq -e ".bytes_added < 100000" snapped &&
	release_bucket && wait $collector &&
	restores_as full latest && ark verify
'

test_expect_success 'a waiting gc stops at a signal' '
	make_garbage && hold_bucket &&
	{ ark-gc 9<&- & } && collector=$! && eventually is_waiting $collector &&
	kill $collector && test_expect_code 143 wait $collector &&
	release_bucket && test "$(stored_kib)" -gt 4000 && ark verify
'

test_expect_success 'a large pack with little waste is left alone, until the owner drops' '
	start_afresh && keep_only && random_file home/big 12000 && random_file home/small 20 &&
	echo 1 >home/1 && echo 2 >home/2 && small=$(ark hash-object home/small) &&
	ark snap home && pack=$(largest_pack) && rm home/small && ark snap home -m second &&
	ark prune && test_output second labels && test -f "$pack" && is_stored "$small" &&
	ark snap home -m third && ark drop second --yes && ark gc &&
	! test -f "$pack" && ! is_stored "$small" && restores_as home latest
'

test_expect_success 'what plumbing stored is spared for a day' '
	id=$(echo spared | ark hash-object -w --stdin) && ark gc && is_stored "$id" &&
	mv "$(bucket_folder)"/spared/* "$(bucket_folder)/spared/$(($(date +%s) - 90000))-0" &&
	ark gc && ! is_stored "$id" && test -z "$(ls "$(bucket_folder)/spared")"
'

test_expect_success 'notes, and the records of dropped snapshots, stay' '
	echo heron | ark note add Bird && ark bucket create work &&
	echo egret | ark note add Other --bucket work &&
	ark ls-records >before && ark gc && rm -r .ark/cache &&
	ark ls-records | test_cmp before - &&
	test_output 0 count_loose && ark note log Other && ark verify
'

test_expect_success 'the leftovers of a dead process go, and those of a live one stay' '
	dead=$(sh -c "echo \$\$") &&
	touch "$REPO/tmp/.ark-tmp-$dead-0-0" "$REPO/tmp/.ark-tmp-$$-0-0" && ark gc &&
	test_output ".ark-tmp-$$-0-0" ls -A "$REPO/tmp"
'

test_expect_success 'pack and unpack keep every object, dead ones too' '
	make_garbage && ark verify --json | jq .objects >before &&
	ark-unpack && test_output 0 count_packs && count_loose | test_cmp before - &&
	restores_as home latest &&
	ark-pack && test_output 0 count_loose && ark verify --json | jq .objects | test_cmp before - &&
	restores_as home latest
'

test_expect_success 'with pack_threshold never, gc writes no pack' '
	make_garbage && ark config pack_threshold never && ark gc &&
	test_output 0 count_packs && test "$(stored_kib)" -lt 1200 &&
	rm home/a/2 && ark snap home && ark prune &&
	test_output 0 count_packs && test "$(stored_kib)" -lt 1100 &&
	restores_as home latest && ark verify
'

# Each is one write that stays loose.
checkpoints() {
	for i in $(seq "$1"); do
		for j in $(seq 50); do echo "$i $j" >"home/$j" || return 1; done &&
			ark snap home >/dev/null || return 1
	done
}

is_kept_up() {
	test "$(count_packs)" -gt 0 && ! is_collecting
}

test_expect_success 'upkeep does nothing before it is due, or when it is turned off' '
	start_afresh && echo 1 >home/1 && ark snap home && ark-gc --auto &&
	test_output 0 count_packs &&
	ark config upkeep never && test_expect_code 2 ark config upkeep sometimes &&
	(unset ARK_UPKEEP && checkpoints 45) &&
	test_output 0 count_packs && test "$(count_loose)" -gt 2300
'

test_expect_success 'when it is due a snapshot starts it, and it waits for nobody' '
	ark config upkeep auto && hold_bucket &&
	echo more >home/more && ARK_UPKEEP= ark snap home &&
	eventually is_kept_up && release_bucket &&
	test_output 0 count_loose && restores_as home latest && ark verify
'

test_expect_success 'upkeep merges small packs and leaves large ones' '
	start_afresh && ark config pack_threshold 0 && random_file home/big 3000 && ark snap home &&
	pack=$(largest_pack) && checkpoints 14 && test "$(count_packs)" -ge 28 &&
	ark-gc --auto && test "$(count_packs)" -le 4 && test -f "$pack" &&
	restores_as home latest && ark verify
'

test_expect_success 'notes start it too, and it leaves damaged files where they are' '
	start_afresh && echo heron | ark note add Bird && mkdir -p "$(bucket_folder)/objects/00" &&
	for i in 1 2 3 4; do : >"$(loose_file "$(printf 00%s%061d $i 0)")" || return 1; done &&
	echo egret | ARK_UPKEEP= ark note add Other && eventually is_kept_up &&
	test_output 4 count_loose && ark note log Bird
'

test_expect_success 'the reserve is not made where a file may not be so large' '
	start_afresh && echo 1 >home/1 && (ulimit -f 1000 && ark snap home) && ! test -e .ark/reserve &&
	echo 2 >home/2 && ark snap home && test -s .ark/reserve
'

cat >on-full-disk <<\EOF
. "$1/lib-collect.sh"
set -ex
mount -t tmpfs -o size=48m tmpfs disk
export ARK_DIR="$HOME/$2"
REPO=$HOME/disk/repository
ark init --no-passphrase --repository "$REPO"
keep_only
rm -rf home && mkdir home
for round in $(seq 8); do
	for i in $(seq 20); do random_file "home/$round-$i" 100; done
	ark snap home
done
rm home/*-?
ark snap home
if cat /dev/zero >disk/filler; then exit 1; fi
ark list
restores_as home latest
ark prune
test "$(stored_kib)" -lt 9500
restores_as home latest
ark verify
find "$ARK_DIR" "$REPO" -name reserve | grep .
EOF

mkdir disk
unshare -rm mount -t tmpfs tmpfs disk 2>/dev/null && test_set_prereq SMALL_DISK

test_expect_success SMALL_DISK 'prune works on a full disk, where no pack is wholly dead' '
	unshare -rm sh on-full-disk "$TEST_DIR" disk/profile &&
	unshare -rm sh on-full-disk "$TEST_DIR" profile-elsewhere
'

test_done
