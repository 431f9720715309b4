#!/bin/sh
# What an agent's hook does all day: a durable snapshot after one small edit.
. "$(dirname "$0")/lib"

make_files "$SCRATCH/home" 2000 50 40
enter "$SCRATCH/home"
edit='date +%s.%N >>0/0.md'
commit='git add -A && git commit -q -m checkpoint'

job="checkpoint: one edit in 2,000 files"
for tool in ark restic borg; do
	perform "$tool" init snap
	time_short "$tool" "$edit" "$(recipe "$tool" snap)"
done

perform git init snap
time_short git "$edit" "$commit"
git config core.fsync all
time_short "git, fsync=all" "$edit" "$commit"

beats "git, fsync=all" time 2
beats git time 1
