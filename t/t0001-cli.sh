#!/bin/sh
test_description='options, batches, output and questions, as every command has them'
. "$(dirname "$0")/test-lib.sh"

ESC=$(printf '\033')
CTRL_C=$(printf '\003')
export ESC CTRL_C

# refused PATTERN ARGUMENT...
refused() {
	pattern=$1 && shift &&
		test_expect_code 2 test-cli "$@" >out 2>err &&
		test_must_be_empty out &&
		test_grep -e "$pattern" err
}

test_expect_success 'options stand anywhere, in every form' '
	test_output "all=1 nul=1 label=x count=1000 tag=a tag=b [-] [c] [--all]" \
		test-cli -azmx options --tag=a - --count 1,000 c --tag b -- --all &&
	test_output "all=0 nul=0 label=-a count=0" test-cli options -m -a
'

test_expect_success 'mistakes exit 2 and say what to do' '
	refused "did you mean --label" options --lable x &&
	test_grep "^usage: test-cli" err &&
	refused "no option -q" options -q &&
	refused "-m needs TEXT" options -m &&
	refused "takes no value" options --all=no &&
	refused "is not a count" options -n -1 &&
	refused "is missing" &&
	refused "e. is one argument too many" options b c d e
'

test_expect_success '--help comes from the table' '
	test-cli --help >out &&
	test_grep "^   or: test-cli -h" out &&
	test_grep "^  -m, --label TEXT  *a label" out
'

test_expect_success 'a batch may have CRLF, a byte-order mark, empty lines and quoted names' '
	printf "\357\273\277a\r\n\r\n\"b\\\\nc\"\r\n\nd" >in &&
	test_output "a$LF\"b\\nc\"${LF}d" test-cli names <in
'

test_expect_success 'with -z a batch is taken as it is' '
	printf "\"a\r\n\0b\0" >in &&
	test-cli names -z <in >out &&
	cmp in out
'

test_expect_success 'a NUL, broken quoting and an endless item are refused' '
	printf "a\0b\n" | refused "is -z missing" names &&
	printf "\"a\n" | refused "quoting" names &&
	yes | tr -d "\n" | refused "longer than 1 MiB" names
'

test_expect_success 'JSON carries any bytes' '
	test_output "{\"path\":\"a\",\"time\":\"1970-01-01T00:00:01.000000002Z\"}" \
		test-cli json a -n 1000000002 &&
	printf "a\377b" >name &&
	test-cli json "$(cat name)" | jq -r .path_base64 | base64 -d | cmp - name
'

test_expect_success 'a quoted word reaches sh unchanged' '
	printf "a \047\$(b)\n\033\377*\"\\\\." >word &&
	sh -c "printf %s $(test-cli word "$(cat word)")" | cmp - word
'

test_expect_success 'a failed write to standard output is a failure' '
	test_expect_code 1 test-cli options >/dev/full 2>err &&
	test_grep "No space left" err
'

test_expect_success 'messages are one harmless line' '
	test-cli alarm "a$LF${ESC}[2J" 2>err &&
	test_output "ALARM: a\\n\\033[2J" cat err
'

test_expect_success 'a patch is exact in a pipe, and defused and coloured on a terminal' '
	test_output "+${ESC}c" test-cli patch "+${ESC}c$LF" &&
	TERM=xterm on-terminal -- test-cli patch "+${ESC}c$LF" >out &&
	test_grep -F "${ESC}[32m+\\033c${ESC}[m" out &&
	TERM=xterm NO_COLOR=1 on-terminal -- test-cli patch "+${ESC}c$LF" >out &&
	! grep "$ESC" out
'

test_expect_success 'only yes is yes' '
	on-terminal "Go? [y/N]" " YES$LF" -- test-cli confirm Go? | grep agreed &&
	on-terminal "Go? [y/N]" "$LF" -- test-cli confirm Go? | grep declined &&
	on-terminal "Go? [y/N]" "yes but no$LF" -- test-cli confirm Go? | grep declined &&
	echo y | test_output declined test-cli confirm Go?
'

test_expect_success 'a hidden answer is not shown, and never cut short' '
	on-terminal Word: "sesame$LF" -- test-cli hidden Word: >out &&
	test_grep "6 bytes" out &&
	! grep sesame out &&
	test_expect_code 2 on-terminal Word: "0123456789abcdef$LF" -- test-cli hidden Word:
'

test_expect_success 'the echo comes back after Ctrl-C' '
	test_expect_code 130 on-terminal Word: "se$CTRL_C" -- test-cli hidden Word:
'

test_expect_success 'long work shows its rate on a terminal, and Ctrl-C stops it' '
	test_expect_code 130 on-terminal " left" "$CTRL_C" -- test-cli work reading -n 5000 >out &&
	test_grep "reading: [0-9]*% of 4.9 GiB, .*iB/s, .* left" out &&
	test_grep "ark: interrupted" out
'

test_expect_success 'work shows nothing in a pipe' '
	test-cli work reading -n 60 2>err &&
	test_output started cat err
'

test_expect_success 'a sibling is waited for, or left behind without our files' '
	test_output "code 7" test-cli run -- sh -c "exit 7" &&
	test_expect_code 1 test-cli run ark-absent &&
	mkfifo gate &&
	test "$(test-cli run -a -- sh -c "echo alive >gate")" = "code 0" &&
	test_output alive cat gate
'

test_done
