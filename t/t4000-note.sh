#!/bin/sh
test_description='adding, showing and editing notes'
. "$(dirname "$0")/test-lib.sh"
. "$TEST_DIR/lib-notes.sh"

test_expect_success 'without a repository, the next step is named' '
	test_expect_code 1 ark note 2>err &&
	test_grep "ark init" err
'

test_expect_success 'add, show and list' '
	fresh_profile &&
	echo "Deploys are on Thursdays." | ark note add "Deploy day" --tag Ops --label Project:Ark --json >out &&
	test_output "Deploy day|deploy-day.md|1" jq -r "[.title, .path, .version] | join(\"|\")" out &&
	test_output "\"Deploys are on Thursdays.\\n\"" pick ".body | tojson" ark note show "deploy DAY" &&
	test_output "ops project:Ark" pick ".tags + .labels | join(\" \")" ark note list &&
	ark note show deploy-day >shown &&
	test_cmp "$VAULT/deploy-day.md" shown &&
	test_output "$VAULT 1 0" pick "[.vault, .notes, .archived] | join(\" \")" ark note
'

test_expect_success 'a title in use is refused, in any case and normal form' '
	add "$(printf "Caf\303\251")" first &&
	for title in "deploy  day" "$(printf "CAFE\314\201")"; do
		test_expect_code 1 add "$title" second 2>err &&
		test_grep "already exists" err || return 1
	done &&
	! grep -r second "$VAULT"
'

test_expect_success 'any title is safe, and stays apart from the others' '
	fresh_profile &&
	thai=$(perl -CO -e "print qq(\x{e01}\x{e32}) x 100") &&
	printf "%s\n" ../x /etc/passwd "C++ tips" "C# tips" "$thai" "${thai}x" . "-rf" "🎂" "🎉" _archive \
		"Plan: phase 2" "say \"hi\" \\ #1" "[draft]" "कल" "काल" "null" "x.md" >titles &&
	while read -r title; do add "$title" "body of $title" || return 1; done <titles &&
	while read -r title; do
		ark note show --json -- "$title" >out &&
		test_output "$title" jq -r .title out &&
		test_output "body of $title" jq -j .body out || return 1
	done <titles &&
	test "$(find "$VAULT" -mindepth 1 -maxdepth 1 -name "*.md" | wc -l)" = "$(wc -l <titles)" &&
	test ! -e .ark/x.md
'

test_expect_success 'bad input is refused, and nothing is written' '
	fresh_profile &&
	test_expect_code 2 add " " body &&
	test_expect_code 2 add "$(printf "%01001d" 1)" body &&
	test_expect_code 2 add title body --label nocolon &&
	test_expect_code 1 add title "$(printf "caf\351")" &&
	test_expect_code 1 add title body --bucket nowhere &&
	head -c 17000000 /dev/zero | tr "\0" a | test_expect_code 1 ark note add big &&
	test_expect_code 2 ark note frobnicate &&
	test_output 0 pick .notes ark note
'

test_expect_success 'of twenty racing adds of one title, one wins' '
	for n in $(seq 20); do
		{ add same "writer $n" 2>/dev/null && echo "$n" >>winners; add "own $n" text; } &
	done &&
	wait &&
	test_lines 1 winners &&
	test_output "writer $(cat winners)" pick ".body | rtrimstr(\"\n\")" ark note show same &&
	test_output 21 pick .notes ark note
'

test_expect_success 'of racing edits of one version, one wins' '
	for n in $(seq 10); do
		{ echo "edit $n" | ark note edit same --if-version 1 2>/dev/null && echo "$n" >>editors; } &
	done &&
	wait &&
	test_lines 1 editors &&
	test_grep "edit $(cat editors)" "$VAULT/same.md" &&
	has_log "add edit" same
'

test_expect_success 'an edit by another program makes a version stale' '
	echo "by hand" >>"$VAULT/same.md" &&
	echo stale | test_expect_code 1 ark note edit same --if-version 2 2>err &&
	test_grep "version 3, not 2" err &&
	test_grep "by hand" "$VAULT/same.md"
'

test_expect_success 'empty input never empties a note' '
	(unset EDITOR VISUAL && test_expect_code 2 ark note edit same </dev/null) &&
	ark note edit same --tag new </dev/null &&
	finds same --tag new hand
'

test_expect_success 'a header in the body joins the note'\''s own' '
	printf -- "---\nsource: web\ntags: [a]\n---\ntext\n" | ark note add clipped &&
	printf -- "---\nrating: 5\n---\nnew text\n" | ark note edit clipped &&
	test "$(grep -c -e --- "$VAULT/clipped.md")" = 2 &&
	test "$(grep -c -e "^source: web" -e "^rating: 5" -e "^version: 2" "$VAULT/clipped.md")" = 3 &&
	finds clipped --tag a text
'

test_expect_success 'editing keeps what ark does not know, also if it is not YAML' '
	printf "\357\273\277---\r\ntitle: Plan: phase 2\r\n# why\r\nodd: [1,\r\n{{date}}\r\nversion: 2.1\r\n---\r\n" >header &&
	{ cat header && echo old; } >"$VAULT/plan.md" &&
	chmod 640 "$VAULT/plan.md" &&
	echo new | ark note edit "Plan: phase 2" &&
	{ cat header && echo new; } >expect &&
	test_cmp expect "$VAULT/plan.md" &&
	test "$(stat -c %a "$VAULT/plan.md")" = 640
'

test_expect_success 'a header that was never closed is kept, and none is added unasked' '
	put open.md --- "owner: me" "" old &&
	put bare.md old &&
	echo new | ark note edit open &&
	echo new | ark note edit bare &&
	test_output "$(printf -- "---\nowner: me\n\nnew")" cat "$VAULT/open.md" &&
	test_output new cat "$VAULT/bare.md"
'

test_expect_success 'EDITOR edits the whole file' '
	VISUAL="" EDITOR="sed -i s/new/newer/" ark note edit bare </dev/null &&
	test_output newer cat "$VAULT/bare.md" &&
	(VISUAL=false && export VISUAL && test_expect_code 1 ark note edit bare </dev/null) &&
	test -z "$(find .ark -name "editing-*")"
'

test_expect_success 'a note that changes while the editor is open loses neither text' '
	cat >racing-editor <<-\EOF &&
	echo theirs >>"$HOME/.ark/vault/bare.md"
	echo mine >>"$1"
	EOF
	(VISUAL="sh racing-editor" && export VISUAL && test_expect_code 1 ark note edit bare </dev/null 2>err) &&
	test_grep theirs "$VAULT/bare.md" &&
	test_grep mine "$(sed -n "s/.*kept in //p" err)"
'

test_expect_success 'a new title may not be one in use' '
	printf -- "---\ntitle: clipped\n---\nx\n" | test_expect_code 1 ark note edit same
'

test_expect_success 'control characters reach no terminal' '
	put "$(printf "esc\033[2J.md")" "$(printf "needle \033]0;x\007")" &&
	{ ark note list && ark recall needle && ark digest; } >out &&
	test_grep needle out &&
	! grep "$(printf "\033")" out
'

test_done
