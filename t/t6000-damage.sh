#!/bin/sh
test_description='any damage to any file is reported, and never gives wrong bytes'
. "$(dirname "$0")/test-lib.sh"
. "$TEST_DIR/lib-collect.sh"

put_back() {
	rm -rf .ark && cp -a pristine .ark
}

# spoil HOW FILE
spoil() {
	case $1 in
	flip) flip "$2" ;;
	flip-first) flip "$2" 0 ;;
	flip-last) flip "$2" -1 ;;
	truncate) truncate -s $(($(stat -c %s "$2") / 2)) "$2" ;;
	empty) : >"$2" ;;
	extend) echo more >>"$2" ;;
	delete) rm "$2" ;;
	swap) mv "$2" swapped && mv "$3" "$2" && mv swapped "$3" ;;
	esac
}

# right_or_refused FOLDER SNAP: each read gives the true bytes, or fails without a crash.
right_or_refused() {
	rm -rf restored
	ark restore . "$2" --to restored --yes >/dev/null 2>&1
	case $? in
	0) diff -r "$1" restored || return 1 ;;
	1 | 4 | 5) test -z "$(find restored -type f 2>/dev/null)" || return 1 ;;
	*) return 1 ;;
	esac
	ark cat big "$2" >got 2>/dev/null
	case $? in
	0) cmp "$1/big" got ;;
	1 | 4 | 5) cmp -n "$(stat -c %s got)" "$1/big" got ;;
	*) return 1 ;;
	esac
}

# Neither gc nor repair may remove anything that putting the spoilt files back would need.
is_caught() {
	test_expect_code 5 ark verify >out 2>&1 &&
		right_or_refused first one && right_or_refused home two || return 1
	ark gc 2>/dev/null
	test $? -le 5 || return 1
	ark repair >/dev/null 2>&1
	test $? -le 5 && right_or_refused first one &&
		for spoilt; do cp "pristine/repository/${spoilt#"$REPO"/}" "$spoilt" || return 1; done &&
		ark verify >out 2>&1 && restores_as first one && restores_as home two
}

# Of the loose objects, one of each type; with ARK_TEST_LONG, all.
list_victims() {
	find "$REPO/format" "$REPO/owner" "$REPO/access" "$REPO"/buckets/*/name \
		"$(bucket_folder)/packs" -type f
	if test_have_prereq EXPENSIVE; then
		find "$(bucket_folder)/objects" -type f
	else
		find "$(bucket_folder)/objects" -type f -printf '%f %p\n' | sort | cut -d ' ' -f 2- |
			while read -r file; do
				id=$(basename "$(dirname "$file")")$(basename "$file")
				echo "$(ark cat-sealed -t "$id") $file"
			done | sort -u -k 1,1 | cut -d ' ' -f 2-
	fi
}

test_expect_success 'setup' '
	start_afresh && mkdir home/folder && random_file home/big 1500 &&
	for i in $(seq 30); do seq $i 500 >home/folder/$i || return 1; done &&
	ark snap home -m one && cp -a home first && ark retention --keep-last 5 &&
	echo more >>home/big && echo new >home/folder/new && ark snap home -m two &&
	ark verify && list_victims >victims && cp -a .ark pristine &&
	test "$(wc -l <victims)" -ge 13
'

further='flip-first flip-last empty extend'
test_have_prereq EXPENSIVE || further=$(echo "$further" | cut -d ' ' -f $((ARK_TEST_SEED % 4 + 1)))

for how in flip truncate delete $further; do
	test_expect_success "$how, each kind of file" '
		while read -r victim; do
			put_back && spoil $how "$victim" && is_caught "$victim" ||
				{ echo "$victim" && cat out && return 1; }
		done <victims
	'
done

test_expect_success 'swap each with the next' '
	{ tail -n +2 victims && head -n 1 victims; } | paste -d "\n" victims - >pairs &&
	while read -r victim && read -r other; do
		put_back && spoil swap "$victim" "$other" && is_caught "$victim" "$other" ||
			{ echo "$victim $other" && cat out && return 1; }
	done <pairs
'

test_expect_success 'delete or rename the head' '
	put_back && head=$(find "$REPO/heads" -type f) &&
	rm "$head" && is_caught "$head" &&
	put_back && mv "$head" "$head.bak" && is_caught "$head"
'

test_expect_success 'damage to any file of the cache costs only time' '
	put_back && ark gc && ark list >/dev/null && ark status >/dev/null &&
	rm -r pristine && cp -a .ark pristine &&
	find .ark/cache .ark/seen/*/heads -type f -size +0 >caches && test "$(wc -l <caches)" -ge 4 &&
	while read -r victim; do
		for how in flip truncate delete $further; do
			put_back && spoil $how "$victim" &&
			test_output "two one" labels && restores_as home two &&
			put_back && spoil $how "$victim" &&
			snap_id home >/dev/null && jq -e ".changed == false" snapped >/dev/null &&
			put_back && spoil $how "$victim" &&
			ark gc -q && ark verify >out && restores_as first one ||
				{ echo "$how $victim" && return 1; }
		done
	done <caches
'

test_done
