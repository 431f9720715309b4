# shellcheck shell=sh
# For the tests of notes. They work in a profile without a passphrase.
VAULT=$HOME/.ark/vault

fresh_profile() {
	rm -rf "$HOME/.ark" && ark init --no-passphrase >/dev/null 2>&1
}

# add TITLE BODY [OPTION...]
add() {
	add_title=$1 add_body=$2
	shift 2
	printf '%s\n' "$add_body" | ark note add "$@" -- "$add_title" >/dev/null
}

# put PATH LINE...: writes a file in the vault, as an editor would.
put() {
	put_path=$VAULT/$1
	shift
	mkdir -p "${put_path%/*}" && printf '%s\n' "$@" >"$put_path"
}

# finds 'TITLE...' RECALL-ARGUMENTS...: exactly these notes, in any order; '' for none.
finds() {
	finds_want=$1
	shift
	ark recall --json "$@" >"$SHARNESS_TEST_DIRECTORY/json" &&
		test_output "$finds_want" jq -rs 'map(.title) | sort | join(" ")' "$SHARNESS_TEST_DIRECTORY/json"
}

# finds_first TITLE QUERY
finds_first() {
	test_output "$1" pick .title ark recall --limit 1 "$2"
}

# has_log 'ACTION...' NOTE: oldest first.
has_log() {
	ark note log --json "$2" >"$SHARNESS_TEST_DIRECTORY/json" &&
		test_output "$1" jq -rs 'reverse | map(.action) | join(" ")' "$SHARNESS_TEST_DIRECTORY/json"
}

# state_of FOLDER: each file's name, time of change and content.
state_of() {
	(cd "$1" && find . -type f -printf '%p %C@ ' -exec cksum {} \; | sort)
}
