#!/bin/sh
test_description='restore previews, asks, puts back and can be undone'
. "$(dirname "$0")/test-lib.sh"
. "$TEST_DIR/lib-restore.sh"

test_expect_success 'without --yes it shows a patch and changes nothing' '
	fresh_home && put MEMORY.md "likes tea" && put skills/a.md a && put skills/b.md b && snap &&
	FIRST=$ID && put MEMORY.md "likes coffee" && remember home &&
	test_expect_code 6 ark restore MEMORY.md >shown 2>err &&
	test_grep -x "replace  *MEMORY.md" shown &&
	test_grep -x -e "-likes coffee" shown && test_grep -x "+likes tea" shown &&
	test_grep -e --yes err &&
	ark restore MEMORY.md --dry-run --yes >dry && test_cmp shown dry &&
	is_as_remembered home
'

test_expect_success 'on a terminal it asks, and no is the default' '
	test_expect_code 6 on-terminal "[y/N]" "$LF" -- ark restore MEMORY.md &&
	is_as_remembered home &&
	on-terminal "[y/N]" "y$LF" -- ark restore MEMORY.md &&
	test_output "likes tea" cat home/MEMORY.md
'

test_expect_success 'one file comes back, and its neighbours stay as they are' '
	put skills/a.md changed && put skills/b.md changed && put skills/c.md new &&
	test_output "replace skills/a.md" actions skills/a.md --yes &&
	test_output "a${LF}changed${LF}new" cat home/skills/*
'

test_expect_success 'a folder comes back; what is new in it goes only with --delete' '
	test_output "replace skills/b.md" actions skills --yes &&
	test -f home/skills/c.md && put outside-skills new &&
	test_output "delete skills/c.md" actions skills --delete --yes &&
	test -f home/outside-skills && rm home/outside-skills
'

test_expect_success 'a path starts at the current folder inside the home' '
	put skills/a.md changed && put MEMORY.md changed &&
	(cd home/skills && ark restore . --yes) &&
	test_output "a${LF}changed" cat home/skills/a.md home/MEMORY.md &&
	(cd / && ark restore "$HOME/home/MEMORY.md" --yes) &&
	test_output "likes tea" cat home/MEMORY.md
'

test_expect_success 'a file that equals the version is left, and one that differs is named' '
	put MEMORY.md "likes cocoa" && snap && SECOND=$ID && put other x && snap &&
	put MEMORY.md "likes cocoa" && remember home && repository_files >before &&
	ark restore MEMORY.md 2>err &&
	test_grep "differs is $(echo "$FIRST" | cut -c1-8)" err &&
	test_output "unchanged MEMORY.md" actions MEMORY.md --yes &&
	test_output "$FIRST" jq -r .differs steps.json &&
	is_as_remembered home && repository_files | test_cmp before -
'

test_expect_success 'a deleted file is offered from the newest snapshot that had it' '
	rm -r home/skills && snap && GONE=$ID &&
	for n in $(seq 35); do put other "$n" && snap || return; done &&
	test_expect_code 6 ark restore skills/a.md 2>err &&
	test_grep "newest that has it" err &&
	test_output "add skills, add skills/a.md" actions skills/a.md --yes &&
	test_output a cat home/skills/* &&
	refused "has no skills/b.md" skills/b.md "$GONE" &&
	refused "has no never" never && refused "has no never" never --delete
'

test_expect_success 'the printed command undoes a restore, and touches nothing else' '
	fresh_home && put changed old && put gone/file old && put mode x && put same x && snap &&
	put changed new && rm -r home/gone && put "it'\''s new/file" new && chmod 600 home/mode &&
	remember home &&
	ark restore . --delete --yes 2>err &&
	test_output "old${LF}old" cat home/changed home/gone/file &&
	cp -p home/same same && echo later >home/same && put newer later &&
	undo && test_output "later${LF}later" cat home/same home/newer && cp -p same home/same &&
	touch -r home top && rm home/newer && touch -r top home &&
	is_as_remembered home
'

test_expect_success 'what was saved for undoing is never the latest' '
	test_output "replace changed" actions changed --yes &&
	test_output "$ID" jq -r .id steps.json &&
	UNDO=$(jq -er .undo steps.json) &&
	test_output "unchanged changed" actions changed latest &&
	refused "only what one restore overwrote" same "$UNDO" &&
	ark restore changed "$UNDO" --yes && test_output new cat home/changed
'

test_expect_success 'a restore that only adds writes nothing to the repository, and can be undone' '
	repository_files >before &&
	ark restore gone --yes 2>err && test -f home/gone/file &&
	undo && ! test -e home/gone &&
	ark restore . --to out/deep/er --yes 2>err && test -f out/deep/er/gone/file &&
	undo && ! test -e out/deep/er &&
	repository_files | test_cmp before -
'

test_expect_success 'with --to the folder stands for the top, and the home is left alone' '
	rm -rf out && remember home &&
	ark restore gone/file --to out --yes &&
	test_output out/gone/file find out -type f &&
	is_as_remembered home &&
	echo mine >out/changed && remember out &&
	ark restore . --to out --yes 2>err && test_output old cat out/changed &&
	undo && is_as_remembered out
'

test_expect_success 'a folder that holds other things keeps its mode' '
	chmod 700 home && snap && rm -rf out && mkdir -m 1777 out && touch out/other &&
	ark restore . --to out --yes && test_output 1777 stat -c %a out &&
	rm -rf out && mkdir out && repository_files >before &&
	ark restore . --to out --yes && test_output 700 stat -c %a out &&
	repository_files | test_cmp before -
'

test_expect_success 'a home that is lost comes back whole' '
	remember home && rm -r home && ark restore . --yes && is_as_remembered home
'

test_expect_success 'files, folders and symlinks take one another'\''s places, and back' '
	fresh_home && put a/file x && put b x && ln -s b home/c && put d x && put e/file x && snap &&
	facts home >snapped && rm -r home/* &&
	put a x && put b/deep/file x && put c/file x && ln -s a home/d && ln -s b home/e &&
	remember home &&
	ark restore . --yes 2>err && facts home | test_cmp snapped - &&
	undo && is_as_remembered home
'

test_expect_success 'the preview is bounded, and shows no binary bytes' '
	fresh_home && seq 100000 >home/long && printf "a\0b" >home/binary && snap &&
	seq 200000 300000 >home/long && printf "a\0c" >home/binary &&
	ark restore . --dry-run >shown &&
	test "$(wc -c <shown)" -lt 40000 && test_grep "cut short" shown &&
	test_grep -x "replace  *binary" shown && ! grep "a/binary" shown
'

test_expect_success 'restoring one file reads no other' '
	put wanted old && snap && put wanted new && put folder/unwanted new && touch home/long &&
	faults --kind error --log calls -- ark restore wanted --yes &&
	test_grep "^read.*/home/wanted$" calls && ! grep -e unwanted -e "^read.*/home/long" calls
'

test_done
