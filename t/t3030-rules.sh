#!/bin/sh
test_description='the rules for agents, and their databases, as snapshots meet them'
. "$(dirname "$0")/test-lib.sh"

captured() {
	ark snap "$1" >/dev/null && ark show -C "$1" --json >shown &&
		jq -r 'select(.type == "file") | .path' shown
}

test_expect_success 'rules can be read before anything is set up' '
	ark rules --list >agents &&
	test_grep -x claude-code agents &&
	ark rules Hermes >out &&
	test_grep -x "disposable = /state/" out &&
	test_grep -x "credential = .env" out &&
	mkdir -p .hermes/logs .hermes/pairing project &&
	ark rules -C .hermes | test_cmp out - &&
	(cd project && touch CLAUDE.md && ark rules) >out &&
	test_grep "^# agent: none" out &&
	test_expect_code 1 ark rules clippy &&
	! test -e .ark
'

test_expect_success "a user's file overrides them" '
	for name in SOUL.md logs/today pairing/code my.token; do echo x >".hermes/$name"; done &&
	test_output "SOUL.md
my.token" captured .hermes &&
	mkdir .ark/rules &&
	printf "transcript = /logs/\r\nCredential = *.token\r\n" >.ark/rules/hermes.rules &&
	test_output "SOUL.md
logs/today" captured .hermes &&
	ark rules hermes --json >out &&
	test_output "transcript
credential" jq -r "select(.built_in | not) | .rule" out
'

test_expect_success 'a mistyped rule stops a snapshot' '
	echo "credentail = *.secret" >.ark/rules/every.rules &&
	test_expect_code 2 ark snap .hermes 2>err &&
	test_grep "every.rules, line 1: credentail: no such rule" err &&
	rm .ark/rules/every.rules
'

test_expect_success 'commits that are only in the log of an open database are captured' '
	cat >script <<-\EOF &&
	PRAGMA journal_mode = WAL;
	CREATE TABLE t(n);
	INSERT INTO t VALUES(1);
	.system ark snap .hermes -m one
	INSERT INTO t VALUES(2);
	.system ark snap .hermes -m two
	EOF
	sqlite3 .hermes/state.bin <script &&
	ark cat state.bin one >one.db && test_output 1 sqlite3 one.db "SELECT count(*) FROM t" &&
	ark cat state.bin two >two.db && test_output 2 sqlite3 two.db "SELECT count(*) FROM t" &&
	test_output "modified  state.bin" ark diff one two
'

test_done
