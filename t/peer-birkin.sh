#!/bin/sh
test_description='one vault, shared with the real birkin-mnemosyne (make test-peers)'
. "$(dirname "$0")/test-lib.sh"
. "$TEST_DIR/lib-notes.sh"

VAULT=$HOME/birkin

# birkin PYTHON: with `m`, the vault.
birkin() {
	"$ARK_TEST_PYTHON" -c "from birkin_mnemosyne import VaultMemory, frontmatter
m = VaultMemory({'vault_path': 'birkin'})
def meta(title): return frontmatter.parse(m.get_note(title))[0]
$1"
}

cat >write.py <<\EOF
m.write_note('Plan: phase "2"', 'Ship the heron build.', tags=['Ops', 'a, b'],
             labels=['Project:Ark'], source='C:\\new\\chat', confidence=0.9)
m.write_note('Plan: phase "2"', 'Then the egret build.', append=True, confidence=0.9)
m.write_note('缓存', '我们用Redis做缓存', zone='inbox')
m.write_note('Old', 'An archived heron.')
m.rezone('Old', '_archive')
m.write_note('Brief', 'A passing heron.', ttl_days=3)
m.search('heron')
EOF

test_expect_success 'ark reads what birkin wrote, and changes no file' '
	birkin "$(cat write.py)" &&
	state_of birkin >before &&
	fresh_profile && ark config vault "$VAULT" &&
	finds "Brief Plan: phase \"2\"" heron &&
	finds "Plan: phase \"2\"" heron --label project:Ark --tag ops --tag "a, b" &&
	finds 缓存 redis &&
	finds Old heron --archived &&
	test_output 2 pick .version ark note show "Plan: phase \"2\"" &&
	test_output "$(cat before)" state_of birkin
'

test_expect_success 'birkin reads what ark edited, with all its fields' '
	echo "Only the stork build." | ark note edit "Plan: phase \"2\"" --if-version 2 &&
	birkin "
got = meta(\"plan-phase-2\")
assert (got[\"version\"], got[\"confidence\"], got[\"tags\"]) == (3, 0.9, [\"Ops\", \"a, b\"]), got
assert got[\"sources\"] == [r\"C:\\new\\chat\"], got
assert m.search(\"stork\", labels=[\"project:Ark\"])"
'

test_expect_success 'birkin finds and updates what ark added' '
	add "Say \"hi\": a\\b" "A crane." --tag bird --label kind:Big &&
	add "किराया" "A swan." &&
	birkin "
title = \"Say \\\"hi\\\": a\\\\b\"
assert meta(title)[\"title\"] == title and \"swan\" in m.get_note(\"किराया\")
assert m.search(\"crane\", labels=[\"kind:Big\"])
m.write_note(title, \"A flamingo.\", expected_version=1)" &&
	test_output "2 bird" pick "[.version, .tags[]] | join(\" \")" ark recall flamingo
'

test_expect_success 'they agree about the archive' '
	ark note forget Brief --yes && ark note restore Old --yes &&
	birkin "assert [hit[\"title\"] for hit in m.search(\"heron\")] == [\"old\"]"
'

test_expect_success 'neither loses a write while both are at work' '
	{ birkin "for n in range(30): m.write_note(\"Shared\", f\"line {n}\", append=True)" & } &&
	eventually test -f "$VAULT/knowledge/shared.md" &&
	for n in $(seq 15); do ark note edit Shared --tag "t$n" </dev/null || return 1; done &&
	wait $! &&
	test "$(grep -c "^line" "$VAULT/knowledge/shared.md")" = 30 &&
	test_grep t15 "$VAULT/knowledge/shared.md"
'

test_done
