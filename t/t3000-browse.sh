#!/bin/sh
test_description='list, show and cat'
. "$(dirname "$0")/test-lib.sh"

test_expect_success 'setup' '
	mkdir -p home/skills home/empty other &&
	echo one >home/MEMORY.md &&
	printf "a\033[2Jb\n" >home/skills/loud &&
	echo odd >"home/$(printf "\377\nx")" &&
	head -c 6000000 /dev/urandom >home/big &&
	ln -s MEMORY.md home/link &&
	chmod 4750 home/skills/loud &&
	first=$(ark snap home -m first --pin --json | jq -r .id) &&
	echo two >home/MEMORY.md &&
	second=$(ark snap home --json | jq -r .id)
'

test_expect_success 'list is newest first' '
	ark list --json >list &&
	test_output "$second  home 5 false
$first first home 5 true" jq -r "[.id, .label, .home, .files, .pinned] | join(\" \")" list &&
	ark list -n 1 >list &&
	test_lines 1 list &&
	ark list >list &&
	test_grep "5 files .*\[pinned\]  first$" list
'

test_expect_success 'show lists every path with its type, size and mode' '
	ark show first --json >shown &&
	test_output "MEMORY.md file 4 0644
big file 6000000 0644
empty dir 0 0755
link symlink 9 0777
skills dir 7 0755
skills/loud file 7 4750" jq -r "select(.path_base64 | not) | [.path, .type, .size, .mode] | join(\" \")" shown &&
	test_output /wp4 jq -r ".path_base64 // empty" shown &&
	ark show >shown &&
	test_grep "^snapshot  $second" shown &&
	test_grep "^-rwsr-x--- .* skills/loud$" shown &&
	test_grep "link -> MEMORY.md$" shown &&
	test_grep -F "\"\\377\\nx\"" shown &&
	ark show latest skills >shown &&
	test_lines 2 shown
'

test_expect_success 'cat gives the bytes of any snapshot' '
	test_output two ark cat MEMORY.md &&
	test_output one ark cat MEMORY.md first &&
	test_output one ark cat "$PWD/home/MEMORY.md" latest~1 &&
	test_output odd ark cat "$(printf "\377\nx")" &&
	ark cat big | cmp - home/big &&
	(cd home/skills && ark cat loud | cmp - loud && test_output two ark cat ../MEMORY.md)
'

test_expect_success 'cat says why it cannot' '
	test_expect_code 1 ark cat missing 2>err &&
	test_grep "missing is not in snapshot" err &&
	test_expect_code 1 ark cat skills 2>err &&
	test_grep "is a folder" err &&
	test_expect_code 1 ark cat link 2>err &&
	test_grep "symlink to MEMORY.md" err &&
	test_expect_code 2 ark cat ../outside &&
	test_expect_code 1 ark cat MEMORY.md no-such-label &&
	test_expect_code 1 ark cat MEMORY.md >/dev/full
'

test_expect_success 'cat does not let a file drive the terminal' '
	on-terminal -- ark cat skills/loud >screen &&
	test_grep -F "a\\033[2Jb" screen
'

test_expect_success 'list shows the home around it, or else all' '
	echo x >other/x &&
	ark snap other &&
	ark list >list && test_lines 3 list &&
	ark list -C home >list && test_lines 2 list &&
	(cd other && ark list) >list && test_lines 1 list &&
	(cd other && ark list --all) >list && test_lines 3 list &&
	test_expect_code 2 ark cat MEMORY.md &&
	test_output one ark cat MEMORY.md "$first"
'

test_expect_success 'list reaches past the recent snapshots' '
	for i in $(seq 40); do
		echo "$i" >other/x && ark snap other -m "n$i" >/dev/null || return 1
	done &&
	ark list -C other >list && test_lines 41 list &&
	ark list -n 32 >list && tail -n 1 list | test_grep "n9$" &&
	ark list -n 35 >list && tail -n 1 list | test_grep "n6$"
'

test_expect_success 'a damaged file gives a true beginning and exit 5' '
	pack=$(find .ark/repository -path "*/packs/*" -size +4000k) &&
	chmod u+w "$pack" &&
	printf damage | dd of="$pack" bs=1 seek=3000000 conv=notrunc &&
	test_expect_code 5 ark cat -C home big >part &&
	cmp -n "$(wc -c <part)" part home/big &&
	test_expect_code 5 ark export -C home -o broken.tar &&
	! test -e broken.tar &&
	test_expect_code 5 ark export -C home >cut.tar &&
	! tar -xf cut.tar -O big | cmp -s - home/big
'

test_done
