#!/bin/sh
# Frees every third file of the Linux tree, so that what goes is spread over all packs. Space is
# what is left.
. "$(dirname "$0")/lib"

tree=$(linux_tree)
cp -a "$tree" "$SCRATCH/home"
cd "$SCRATCH/home"

for tool in ark restic; do perform "$tool" init snap; done
find . -type f | sort | awk 'NR % 3 == 0' | xargs -d '\n' rm
for tool in ark restic; do perform "$tool" snap; done
quietly 'export ARK_PASSPHRASE=$PASSPHRASE && ark status --ack &&
	ark retention --keep-last 1 --keep-hourly 0 --keep-daily 0 --keep-monthly 0 --keep-within 0'

# time_prune TOOL COMMAND
time_prune() {
	export STATE="$SCRATCH/$1"
	cp -a "$STATE" "$STATE.before"
	time_long "$1" 'rm -rf "$STATE" && cp -a "$STATE.before" "$STATE"' "$2"
	value "$1" space "$(space_of "$1")"
	test "$(space_of "$1")" -lt $(($(space_of "$1.before") * 9 / 10))
	perform "$1" verify
}

job="Linux: prune a third"
time_prune ark 'ark prune'
time_prune restic 'restic forget -q --keep-last 1 --prune'
beats restic time 3
