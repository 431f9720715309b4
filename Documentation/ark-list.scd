ark-list(1)

# NAME

ark-list - list snapshots, newest first

# SYNOPSIS

*ark list* [*-C* _HOME_] [*-a*] [*-n* _N_] [*--json*]

# DESCRIPTION

Prints a line for each snapshot: its id, time, number of files, size and label. Inside a home it
lists that home, and elsewhere all homes. The order is that in which they were taken.

Another machine's snapshot says so. *[pinned]* is never pruned, *[good]* is the last before the loss
behind an open alarm, and *[undo]* holds what a restore overwrote and is never *latest*.

# OPTIONS

*-a*, *--all*
	List every home, even from inside one.

*-n*, *--limit* _N_
	List only the newest _N_. Up to 32 are listed without reading the whole history.

*--json*
	Print objects with *id*, *time*, *label*, *home*, *machine*, *files*, *size*, *pinned*,
	*good* and *undo*.

*-C*, *--home* _HOME_
	The home, by folder or name.

*--bucket* _B_
	Use this bucket, not the machine's own.

# SEE ALSO

*ark-show*(1), *ark-diff*(1), *ark-snap*(1)
