#!/bin/sh
test_description='erasing a path from all history'
. "$(dirname "$0")/test-lib.sh"
. "$TEST_DIR/lib-collect.sh"

export ARK_PASSPHRASE=secret

test_expect_success 'setup' '
	start_afresh && mkdir -p home/a/b && random_file home/big 10000 &&
	echo note >home/a/note && echo first >home/a/b/leak && first=$(ark hash-object home/a/b/leak) &&
	ark snap home -m one --pin &&
	echo second >home/a/b/leak && second=$(ark hash-object home/a/b/leak) &&
	ark snap home -m two && ark gc &&
	echo unsnapped >home/a/b/leak && undone=$(ark hash-object home/a/b/leak) &&
	ark restore a/b/leak two --yes && ark list --json >before
'

test_expect_success 'erase previews, and needs the owner and a path that was captured' '
	test_expect_code 6 ark erase a/b/leak >out &&
	test_grep "a/b/leak from 3 snapshots of home (3 versions)" out &&
	test_grep "1 pinned" out &&
	ark erase a/b/leak --dry-run --yes &&
	test_expect_code 4 env -u ARK_PASSPHRASE ark erase a/b/leak --yes &&
	test_expect_code 1 ark erase a/b/other --yes &&
	test_expect_code 2 ark erase . --yes &&
	test_expect_code 2 ark erase ../outside --yes &&
	test_output first ark cat a/b/leak one
'

test_expect_success 'every version leaves the disk, even from a large pack' '
	cp -a "$REPO/buckets" unerased &&
	(cd home/a && ark erase b/leak --yes) &&
	rm -r .ark/cache &&
	! is_stored "$first" && ! is_stored "$second" && ! is_stored "$undone" &&
	test_output second cat home/a/b/leak
'

test_expect_success 'snapshots keep their ids, show the path as erased, and verify' '
	ark list --json | test_cmp before - &&
	ark show one >out && test_grep "erased.*a/b/leak\|a/b/leak.*erased" out &&
	test_must_fail ark cat a/b/leak one >out && test_must_be_empty out &&
	test_output note ark cat a/note one &&
	ark verify && ark verify --quick
'

test_expect_success 'later snapshots leave it out' '
	echo third >home/a/b/leak && echo more >>home/a/note && ark snap home &&
	! is_stored "$(ark hash-object home/a/b/leak)" && ark verify
'

test_expect_success 'packs that come back from a copy are cleaned again' '
	cp -an unerased/. "$REPO/buckets" && is_stored "$first" &&
	ark gc && ! is_stored "$first" && ark verify
'

unset ARK_PASSPHRASE

test_expect_success 'another path may store the erased content later' '
	start_afresh && mkdir home/a && echo leak >home/a/leak && echo 1 >home/1 && ark snap home &&
	ark erase a/leak --yes &&
	mv home/a home/copy && ark snap home && ark gc &&
	test_output leak ark cat copy/leak && ark verify
'

test_expect_success 'content that another path or home has stays, and the preview names them' '
	start_afresh && mkdir -p home/dir/deep other &&
	random_file home/dir/deep/shared 400 && echo own >home/dir/own && : >home/dir/blank &&
	own=$(ark hash-object home/dir/own) && : >home/blank &&
	cp home/dir/deep/shared home/twin && cat home/twin home/dir/own >other/longer &&
	ark snap home other &&
	ark erase -C home dir --yes --json >out &&
	jq -r "select(.action == \"keep\") | .home + \":\" + .path" out >kept &&
	test_output "home:twin${LF}other:longer" cat kept &&
	! is_stored "$own" &&
	ark cat -C home twin | cmp - home/twin && ark cat -C other longer | cmp - other/longer &&
	ark verify &&
	test_expect_code 1 ark erase -C home dir/own --yes 2>err && test_grep "erased already" err
'

test_expect_success 'it goes once the last path that has it is erased' '
	start_afresh && echo leak >home/a && cp home/a home/b && echo 1 >home/1 && ark snap home &&
	leak=$(ark hash-object home/a) &&
	ark erase a --yes && test_output leak ark cat b &&
	ark erase b --yes >out && ! grep stays out && ! is_stored "$leak" && ark verify
'

test_expect_success 'a folder stays where it once was the whole home' '
	start_afresh && echo 1 >home/file && ark snap home -m flat &&
	mkdir home/old && mv home/file home/old && ark snap home &&
	ark erase old --yes && test_output 1 ark cat file flat && ark verify
'

test_expect_success 'a snapshot that lands while erase waits is covered' '
	start_afresh && echo 1 >home/1 && echo old >home/leak && ark snap home && hold_bucket &&
	{ ark-erase leak --yes 9<&- & } && eraser=$! && eventually is_waiting $eraser &&
	echo new >home/leak && ark snap home && new=$(ark hash-object home/leak) && is_stored "$new" &&
	release_bucket && wait $eraser && ! is_stored "$new" && ark verify
'

test_expect_success 'so are an unpublished snapshot and what plumbing has stored' '
	start_afresh && echo 1 >home/1 && echo old >home/leak && ark snap home &&
	old=$(ark hash-object -w home/leak) &&
	cp -a "$REPO/heads" .ark/seen . && echo new >home/leak && ark snap home &&
	rm -r "$REPO/heads" .ark/seen .ark/cache && mv heads "$REPO" && mv seen .ark &&
	ark erase leak --yes &&
	! is_stored "$old" && ! is_stored "$(ark hash-object home/leak)" && ark verify
'

test_expect_success 'a damaged file can be erased, but damage elsewhere stops it' '
	start_afresh && mkdir home/a && echo 1 >home/a/1 && echo leak >home/leak && ark snap home &&
	rm "$(loose_file "$(ark hash-object home/leak)")" &&
	test_expect_code 5 ark verify && ark erase leak --yes && ark verify &&
	ark-unpack && echo 2 >home/2 && ark snap home &&
	rm "$(loose_file "$(ark-ls-manifest latest | grep ^dir | cut -f 1 | cut -d " " -f 7)")" &&
	test_expect_code 5 ark erase 2 --yes && test_output 2 ark cat 2
'

test_done
