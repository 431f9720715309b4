#!/bin/sh
test_description='the calendar rules agree with restic forget (make test-peers)'
. "$(dirname "$0")/test-lib.sh"
. "$TEST_DIR/lib-collect.sh"

export TZ=UTC RESTIC_REPOSITORY="$HOME/restic" RESTIC_PASSWORD=x RESTIC_CACHE_DIR="$HOME/cache"

# Around the ends of hours, days, weeks, months and years, a leap day, and a 53rd week.
cat >dates <<\EOF
2019-06-15 12:00:00
2019-12-29 23:59:59
2019-12-30 00:00:00
2019-12-31 23:59:59
2020-01-01 00:00:00
2020-02-28 08:00:00
2020-02-29 23:00:00
2020-03-01 00:00:01
2020-12-28 10:00:00
2021-01-03 23:59:59
2021-01-04 00:00:00
2021-01-04 00:59:59
2021-01-04 01:00:00
EOF
awk -v seed="$ARK_TEST_SEED" 'BEGIN {
	srand(seed)
	at = 1610000000
	for (i = 0; i < 17; i++) printf "@%d\n", at += 1 + int(10 ^ (2 + 5 * rand()))
}' | date -f - '+%F %T' >>dates

# agree OPTION...
agree() {
	keep_only "$@" && ark prune --dry-run --json >plan &&
		jq -r 'select(.action == "keep").time[:19]' plan | sort >ours &&
		restic forget --dry-run --json "$@" >plan &&
		jq -r '.[].keep[].time[:19]' plan | sort >theirs &&
		test -s theirs && test_cmp theirs ours
}

test_expect_success 'setup' '
	start_afresh && restic init -q &&
	while read -r date; do
		echo "$date" >>home/file && ark snap home --time "$date" >/dev/null &&
		restic backup -q --time "$date" home </dev/null || return 1
	done <dates
'

for rule in last hourly daily weekly monthly yearly; do
	test_expect_success "--keep-$rule" '
		for count in 1 3 14 99; do agree --keep-$rule $count || return 1; done
	'
done

test_expect_success 'rules together' '
	agree --keep-last 10 --keep-hourly 24 --keep-daily 7 --keep-monthly 12 &&
	agree --keep-last 2 --keep-daily 3 --keep-weekly 5 --keep-yearly 2
'

test_done
