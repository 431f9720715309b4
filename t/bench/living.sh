#!/bin/sh
# A busy database beside a transcript that only grows. Each step adds 10 rows and 10 lines and
# updates 5 rows; space is the mean growth of the repository in a step.
. "$(dirname "$0")/lib"

steps=10
rows=$((50000 / BENCH_DIVISOR))
mkdir "$SCRATCH/home"
cd "$SCRATCH/home"

# Text of 800 to 1,000 bytes that compresses about as prose does.
cat >"$SCRATCH/lines" <<'END'
my ($seed, $count, $format) = @ARGV;
srand 1;
my @words = map { join "", map { chr(97 + rand 26) } 0 .. 1 + rand 7 } 1 .. 5000;
srand $seed;
printf "$format\n", join " ", map { $words[5000 * rand()**3] } 1 .. 150 for 1 .. $count;
END

cat >"$SCRATCH/grow" <<'END'
set -e
step=$(wc -l <transcript.jsonl)
perl "$SCRATCH/lines" "$step" "$2" '{"role":"assistant","text":"%s"}' >>transcript.jsonl
{
	echo "BEGIN;"
	perl "$SCRATCH/lines" "1$step" "$1" "INSERT INTO messages (body) VALUES ('%s');"
	for n in 1 2 3 4 5; do
		echo "UPDATE messages SET reads = reads + 1"
		echo "WHERE id = 1 + ($step * 7919 + $n * 104729) % (SELECT max(id) FROM messages);"
	done
	echo "COMMIT;"
} | sqlite3 state.db
END

: >transcript.jsonl
sqlite3 state.db >/dev/null 'PRAGMA journal_mode = WAL;
	CREATE TABLE messages (id INTEGER PRIMARY KEY, reads INTEGER DEFAULT 0, body TEXT)'
sh "$SCRATCH/grow" "$rows" $((rows * 22 / 50))
cp -a . "$SCRATCH/start"

job="$(($(wc -c <state.db) / 1000000)) MB database, $(($(wc -c <transcript.jsonl) / 1000000)) MB transcript: a step"
for tool in ark restic borg; do
	cp "$SCRATCH/start"/* .
	perform "$tool" init snap
	before=$(space_of "$tool")
	time_short "$tool" 'sh "$SCRATCH/grow" 10 10' "$(recipe "$tool" snap)" $((steps - 1))
	value "$tool" space $((($(space_of "$tool") - before) / steps))
done
beats restic space 15
beats restic time 4
