# shellcheck shell=sh
# For the tests of taking snapshots. Most work on the home ~/w, in a profile without a passphrase.
# shellcheck disable=SC2034 # the tests read it
REPO=$HOME/.ark/repository

start_over() {
	chmod -R u+rwX "$HOME" && rm -rf "$HOME/.ark" "$HOME/w" "$HOME/out" && mkdir "$HOME/w" &&
		ark init --no-passphrase 2>/dev/null
}

# write PATH LINE...
write() {
	write_path=$1
	shift
	mkdir -p "$(dirname "$write_path")" && printf '%s\n' "$@" >"$write_path"
}

# stored [OPTION...]: the paths, but for folders, in the latest snapshot.
stored() {
	ark-ls-manifest -r "$@" latest >"$SHARNESS_TEST_DIRECTORY/lines" &&
		grep -v '^dir ' "$SHARNESS_TEST_DIRECTORY/lines" | cut -f2
}

# fingerprint DIR: changes when anything in the folder is written, made or removed.
fingerprint() {
	find "$1" -printf '%p %s %T@ %i\n' | sort
}

# Runs a command for which file modes count, also when the tests run as root.
unprivileged() {
	if test "$(id -u)" = 0; then
		setpriv --bounding-set -dac_override,-dac_read_search "$@"
	else
		"$@"
	fi
}

# Long enough for what was just written to get into the stat cache.
let_settle() {
	sleep 0.1
}

if unshare -rm mount -t tmpfs none "$HOME" 2>/dev/null; then
	test_set_prereq MOUNT_NAMESPACES
fi
