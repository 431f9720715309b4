#!/bin/sh
test_description='restore loses nothing, and stays inside its target'
. "$(dirname "$0")/test-lib.sh"
. "$TEST_DIR/lib-restore.sh"

test_expect_success 'a path that leaves the home is refused' '
	fresh_home && put folder/file old && snap && mkdir outside && echo theirs >outside/file &&
	facts outside >theirs &&
	for path in ../outside/file folder/../../outside "$HOME/outside/file" / ""; do
		test_expect_code 2 ark restore "$path" --delete --yes || return
	done &&
	facts outside | test_cmp theirs -
'

test_expect_success 'a parent that has become a symlink is not followed' '
	rm -r home/folder && ln -s ../outside home/folder &&
	refused "folder is no folder" folder/file &&
	refused "folder is no folder" "$HOME/home/folder/file" --delete &&
	ark restore . --delete --yes && test_output old cat home/folder/file && ! test -h home/folder &&
	facts outside | test_cmp theirs -
'

test_expect_success 'a file that has become a symlink is replaced, not written through' '
	ln -sf ../../outside/file home/folder/file && ln -s ../outside home/extra &&
	ark restore . --delete --yes && test_output old cat home/folder/file && ! test -h home/extra &&
	facts outside | test_cmp theirs -
'

test_expect_success 'a symlink in the snapshot leads nowhere' '
	ln -s ../outside home/link && snap &&
	refused "has no link/file" link/file && refused "has no link/file" link/file --delete &&
	rm home/link && put link/file mine && refused "link" link/other --delete &&
	ark restore . --yes && test -h home/link && facts outside | test_cmp theirs -
'

test_expect_success 'what no snapshot may hold is not overwritten' '
	fresh_home && put notes old && put log old && put pipe old && put twin old && put place old &&
	snap && put notes new &&
	put .arkignore log && refused "overwrite log.*ignored" . && rm home/.arkignore &&
	rm home/pipe && mkfifo home/pipe && refused "overwrite pipe.*special" . && rm home/pipe &&
	put .env TOKEN=1 && ln -f home/.env home/twin && refused "overwrite twin.*credential" twin &&
	rm home/twin && put twin "-----BEGIN OPENSSH PRIVATE KEY-----" &&
	refused "overwrite twin.*credential" . && rm home/twin &&
	rm home/place && put place/.env TOKEN=1 && refused "overwrite place/.env.*credential" . --delete
'

test_expect_success 'a gap in a folder that is now ignored is filled, and no more' '
	fresh_home && put logs/a old && put logs/b old && snap &&
	put .arkignore logs/ && rm home/logs/a && put logs/b new &&
	refused "overwrite logs/b.*ignored" logs &&
	test_output "add logs/a" actions logs/a --yes
'

test_expect_success 'a file that cannot be read is not overwritten' '
	fresh_home && put file old && as_nobody ark snap home && put file new && chmod 0 home/file &&
	test_expect_code 1 as_nobody ark restore file --yes 2>err && test_grep unreadable err &&
	chmod 600 home/file && test_output new cat home/file
'

test_expect_success 'nothing is written into the profile or the repository' '
	fresh_home && put .ark/config x && put kept x && snap && facts .ark/repository >before &&
	ln -s .ark/repository outside &&
	refused "own profile" . --to .ark && refused "own profile" kept --to .ark/new &&
	refused "own repository" . --to outside --delete && refused "own profile" . --to . &&
	facts .ark/repository | test_cmp before - && rm outside
'

test_expect_success 'with --delete, what is left out stays, and so do its folders' '
	fresh_home && put .arkignore "*.log" && snap &&
	put a.log x && put new/deep/.env x && put new/deep/file x && put new/other/file x &&
	mkfifo home/pipe &&
	test_output "touch ., delete new/deep/file, delete new/other, delete new/other/file" \
		actions . --delete --yes &&
	ls home/a.log home/new/deep/.env home/pipe
'

test_expect_success 'with --delete, what the snapshot ignored at the time stays' '
	fresh_home && put .arkignore "*.log${LF}data/" && put sub/.arkignore "!kept.log" &&
	put a.log x && put data/big x && snap &&
	rm home/.arkignore && put sub/kept.log x && put new/b.log x && put new/file x &&
	test_output "unchanged data/big" actions data/big "$ID" --delete --yes &&
	test_output "add .arkignore, delete new/file, delete sub/kept.log" actions . --delete --yes &&
	ls home/a.log home/data/big home/new/b.log
'

test_expect_success 'with --delete, a profile inside the home stays' '
	fresh_home && put file x && (
		ARK_DIR=$HOME/home/inner/profile && export ARK_DIR && mkdir home/inner && snap &&
		put inner/new x && test_output "delete inner/new" actions . --delete --yes &&
		test -f home/inner/profile/machine.key
	)
'

test_expect_success 'what could not be read is neither restored nor deleted' '
	fresh_home && put shut/old x && as_nobody ark snap home &&
	put shut/unseen x && put never x && put sealed/file x && put lost x &&
	chmod 0 home/shut home/never home/sealed && test_expect_code 3 as_nobody ark snap home &&
	chmod 755 home/shut home/never home/sealed && rm home/lost &&
	test_expect_code 3 as_nobody ark restore . --delete --yes 2>err &&
	test_grep "never is left alone" err && test_grep "sealed is left alone" err &&
	ls home/shut/unseen home/never home/sealed/file home/lost &&
	test_expect_code 3 as_nobody ark restore sealed/file --delete --yes &&
	test_expect_code 3 as_nobody ark restore . --to out --yes &&
	test_output "lost${LF}shut" ls out
'

test_expect_success 'with --delete, what cannot be read now stays' '
	fresh_home && put file x && as_nobody ark snap home &&
	put new/shut x && put sealed/file x && chmod 0 home/new/shut home/sealed &&
	test_expect_code 3 as_nobody ark restore . --delete --yes 2>err &&
	test_grep "new/shut is left alone" err &&
	chmod 755 home/sealed && ls home/new/shut home/sealed/file
'

test_expect_success 'with --delete, what lies outside the roots stays' '
	fresh_home && put in/file x && put beside x && snap && ark config home.home.roots in && snap &&
	put in/new x && test_output "delete in/new" actions . --delete --yes && ls home/beside
'

test_expect_success 'what was erased is neither restored nor deleted' '
	fresh_home && put folder/leak x && put folder/file x && put stays x && snap &&
	ark erase folder/leak --yes && ark erase stays --yes && rm -r home/folder &&
	ark restore . --delete --yes 2>err && test_grep "folder/leak.*erased" err &&
	test_output file ls home/folder && ls home/stays && refused erased folder/leak
'

# while_deciding SCRIPT ARGUMENT...: runs the script between a restore's question and the yes.
while_deciding() {
	deciding_script=$1
	shift
	rm -f asked answer && mkfifo answer || return
	script -qefc "ark restore $*" asked <answer >/dev/null &
	deciding_pid=$!
	{
		for _ in $(seq 600); do
			! grep -qs y/N asked || break
			sleep 0.05
		done
		timeout 60 sh -c "$deciding_script" >&2 || echo "the script failed" >&2
		echo y
	} >answer
	wait "$deciding_pid"
}

test_expect_success 'what changes while the person decides is not lost' '
	fresh_home && put file old && put lost old && put folder/file old && snap &&
	put file new && rm home/lost && cp -p home/file stamp &&
	test_expect_code 1 while_deciding "echo NEW >home/file && touch -r stamp home/file" . &&
	test_grep "file has changed since the preview" asked && test_output NEW cat home/file &&
	test_expect_code 1 while_deciding "echo mine >home/lost" . && test_output mine cat home/lost &&
	put extra/file x && while_deciding "echo late >home/extra/late" . --delete &&
	test_output late cat home/extra/* && has_no_leftovers home
'

test_expect_success 'a folder that becomes a symlink while the person decides is not followed' '
	put folder/file new &&
	test_expect_code 1 while_deciding "mv home/folder outside && ln -s ../outside home/folder" folder/file &&
	test_output new cat outside/file && has_no_leftovers outside
'

test_expect_success 'the collector does not wait for the person' '
	put file new && while_deciding "ark gc && touch collected" file &&
	test -f collected && test_output old cat home/file
'

test_done
