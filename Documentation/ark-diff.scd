ark-diff(1)

# NAME

ark-diff - show what changed between snapshots, or since one

# SYNOPSIS

*ark diff* [*-C* _HOME_] [*-p*] [*--live*] [*--path* _PATH_] [*--json*] [_A_ [_B_]]

# DESCRIPTION

Lists the paths that were added, modified or deleted:

*ark diff*
	between the last two snapshots. If there is only one, all of it is added.

*ark diff* _A_
	between snapshot _A_ and the home as it is now; or the latest snapshot, if the home has no
	folder on this machine.

*ark diff* _A_ _B_
	between two snapshots.

A new mode, owner or extended attribute is a modification, and a new time alone is none. A folder is
listed only if it was modified in that way, or came or went with no file in it. What a snapshot would
leave out, such as a credential, is never shown.

# OPTIONS

*-p*, *--patch*
	Print a patch in git's form, which *patch -p1* applies. Files with a NUL byte or over 64 MiB
	are only said to differ. A patch cannot hold empty folders, owners, attributes, or more of a
	mode than whether the file is executable.

*--live*
	Compare the latest snapshot, or _A_, with the home as it is now.

*--path* _PATH_
	Compare only this file or folder.

*--json*
	Print objects with *path*, *change*, *type*, *size*, *old_size*, and the newer snapshot's *id*
	and *time*, which are null for the live home. With *-p* they also have *patch*.

*-C*, *--home* _HOME_
	The home, by folder or name.

*--bucket* _B_
	Use this bucket, not the machine's own.

# EXIT STATUS

0 whether or not anything differs. 3 if a part of the live home could not be read.

# EXAMPLES

See what an agent has done to its memory since the last snapshot before an alarm:

	ark diff -p good --path memories

# SEE ALSO

*ark-log*(1), *ark-status*(1), *ark-show*(1)
