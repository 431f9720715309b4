#!/bin/sh
test_description='no fault during passwd locks the owner out'
. "$(dirname "$0")/test-lib.sh"
SAMPLE=3 # each try costs several runs of Argon2
. "$TEST_DIR/lib-faults.sh"

AGAIN='ark snap disk/home -m again'

# new_machine PASSPHRASE: it enrols in a copy of the repository, with nothing but the passphrase.
new_machine() {
	rm -rf other && mkdir other && cp -a disk/profile/repository other &&
		ARK_DIR=$PWD/other/profile ARK_PASSPHRASE=$1 ark init --repository other/repository
}

# One of the passphrases opens every snapshot: the new one alone, if passwd said that it was done.
check_passwd() {
	if test "$1" = 0; then
		test_expect_code 4 new_machine old && new_machine new
	else
		new_machine new || new_machine old
	fi &&
		(ARK_DIR=$PWD/other/profile && ark verify && restores first expected/first) &&
		{ test "$kind" = blackout || restores again disk/home; }
}

test_expect_success 'set up' '
	fill_home 1 &&
	ARK_PASSPHRASE=old ark init &&
	ark snap disk/home -m first &&
	expect first &&
	fill_home 2 &&
	keep_start
'

sweep_every_kind passwd check_passwd 'env ARK_PASSPHRASE=old ARK_NEW_PASSPHRASE=new ark passwd'

test_done
