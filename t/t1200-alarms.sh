#!/bin/sh
test_description='status and alarms'
. "$(dirname "$0")/test-lib.sh"
. "$TEST_DIR/lib-snap.sh"

# fill DIR COUNT
fill() {
	mkdir -p "$1" && for i in $(seq "$2"); do seq "$i" 200 >"$1/$i" || return; done
}

alarms() {
	pick '[.alarms[] | .kind + ":" + .path] | join(" ")' ark status "$@" 2>/dev/null
}

good_is() {
	ark-ls-manifest "$1" >good.expected && ark-ls-manifest good >good.actual &&
		test_cmp good.expected good.actual
}

test_expect_success 'status tells what was added, modified and deleted, and writes nothing' '
	start_over && fill w 6 && write w/sub/x 1 && ark snap w &&
	ark >out && test_grep "1 snapshot, the latest .* just now" out && test_grep "Nothing has changed" out &&
	write w/new/file 1 && mkdir w/empty && echo more >>w/1 && chmod +x w/2 && touch w/3 && rm -r w/sub &&
	fingerprint "$REPO" >before &&
	test_output "empty,new/file 1,2 sub/x" pick "[.added, .modified, .deleted | join(\",\")] | join(\" \")" ark status &&
	ark status --check >out && test_grep "deleted *sub/x" out &&
	fingerprint "$REPO" >after && test_cmp before after
'

test_expect_success 'under half of the files is an alarm, said by snap and by status' '
	start_over && fill w 10 && ark snap w -m whole && rm w/[1-6] &&
	ark snap w 2>err && test_grep "ALARM: w: the home went from 10 files to 4" err &&
	ark status 2>err && test_grep ALARM err && test_expect_code 1 ark status --check &&
	test_output fewer-files:. alarms && good_is whole
'

test_expect_success 'an alarm is a record: it outlives the cache, and other machines see it' '
	fill w 10 && ark snap w && rm -r .ark/cache && test_output fewer-files:. alarms &&
	ARK_DIR=other ark init --repository "$REPO" &&
	test_expect_code 1 env ARK_DIR=other ark status --check
'

test_expect_success 'it keeps the good snapshot from every prune until it is acknowledged' '
	ark retention --keep-last 1 --keep-hourly 0 --keep-daily 0 --keep-monthly 0 --keep-within 0 &&
	ark prune && ARK_DIR=other ark prune && good_is whole &&
	ark status --ack && ark status --check && ARK_DIR=other ark status --check &&
	ark prune && test_expect_code 1 ark cat 1 whole
'

test_expect_success 'exactly half is none, but small steps add up' '
	start_over && fill w 20 && ark snap w && echo edit >>w/20 && ark snap w -m before &&
	for i in 1 2 3 4 5 6 7 8 9 10; do
		rm w/$i && ark snap w && echo edit >>w/20 && ark snap w || return 1
	done &&
	ark status --check && rm w/11 && ark snap w && test_output fewer-files:. alarms && good_is before
'

test_expect_success 'steps that go further back than the recent view add up too' '
	start_over && fill w 80 && ark snap w -m before &&
	for i in $(seq 41); do rm "w/$i" && ark snap w >/dev/null || return 1; done &&
	good_is before && echo edit >>w/80 && ark snap w && good_is before
'

test_expect_success 'status alone records an alarm, once, and --ack closes it for good' '
	rm -r .ark && ARK_PASSPHRASE=word ark snap w -m full && : >w/50 &&
	test_output emptied:50 alarms && test_output emptied:50 alarms && ark snap w &&
	ark-ls-records >out && test_output 1 grep -c " alarm " out &&
	: >w/51 && test_expect_code 4 ark status --ack && test_output "emptied:50 emptied:51" alarms &&
	good_is full &&
	ARK_PASSPHRASE=word ark status --ack && ark status --check && ark snap w && ark status --check
'

test_expect_success 'a file that loses most of its bytes is an alarm, also in steps' '
	start_over && fill w 3 && write w/short "a few words" && ark snap w -m whole &&
	write w/short a && seq 20 >w/1 && ark snap w && test_output shrunk:1 alarms && ark status --ack &&
	ark snap w -m before &&
	for n in 170 140 120; do seq 2 $n >w/2 && ark snap w && ark status --check || return 1; done &&
	seq 2 80 >w/2 && ark snap w && test_output shrunk:2 alarms && good_is before
'

test_expect_success 'settings that are half-written or empty are an alarm, and the good version is kept' '
	start_over && write w/settings.json "{\"a\": 1, \"b\": 2}" && write w/notes.json "never was JSON" &&
	write w/config.jsonc "{}" && write w/other.json "[1]" && ark snap w &&
	write w/notes.json "still is none" && write w/config.jsonc "{ // fine" "\"a\": 1, }" &&
	printf "\357\273\277[2]\r\n" >w/other.json && ark snap w && ark status --check &&
	write w/settings.json "{\"a\": 1, \"b" && : >w/other.json && ark snap w &&
	test_output "emptied:other.json bad-json:settings.json" alarms &&
	test_output "{\"a\": 1, \"b\": 2}" ark cat settings.json good
'

test_expect_success 'a root that is gone is an alarm' '
	start_over && fill w/cells 9 && write w/config.jsonc {} && ark config -C w roots config.jsonc cells absent &&
	ark snap w && ark status --check && rm w/config.jsonc && test_output root-gone:config.jsonc alarms
'

test_expect_success "an agent's ordinary work raises none" '
	start_over && write .claude/CLAUDE.md rules && write .claude/settings.json {} && fill .claude/skills 3 &&
	fill .claude/projects/p/memory 2 && for i in $(seq 30); do seq 99 >".claude/projects/p/$i.jsonl"; done &&
	ark snap .claude && : >.claude/projects/p/1.jsonl && ark snap .claude &&
	rm .claude/projects/p/*.jsonl .claude/skills/1 && echo more >>.claude/CLAUDE.md &&
	ark snap .claude && ark status --check
'

test_expect_success 'the loss of its brain does' '
	: >.claude/projects/p/memory/1 && rm .claude/CLAUDE.md &&
	test_output "root-gone:CLAUDE.md emptied:projects/p/memory/1" alarms
'

test_expect_success 'transcripts that could not be read for a while do not count either' '
	ark status --ack && for i in $(seq 30); do seq 99 >".claude/projects/p/$i.jsonl"; done &&
	ark snap .claude && chmod 0 .claude/projects && test_expect_code 3 unprivileged ark snap .claude &&
	chmod 700 .claude/projects && ark snap .claude && ark status --check
'

test_expect_success 'a loss is noticed after a snapshot that plumbing made' '
	start_over && fill w 10 && ark home adopt w w && ark-write-record "$(ark-scan -w w)" &&
	rm w/[1-6] && test_output fewer-files:. alarms
'

test_expect_success 'a lost vault fails the check too' '
	start_over && for i in 1 2 3 4; do echo fact | ark note add "note $i" || return 1; done &&
	ark status --check && rm -r .ark/vault &&
	test_expect_code 1 ark status --check 2>err && test_grep "ALARM.*vault" err
'

test_done
