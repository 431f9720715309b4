ark-drop(1)

# NAME

ark-drop - remove snapshots, whatever keeps them

# SYNOPSIS

*ark drop* [_OPTION_...] _SNAP_...

# DESCRIPTION

Shows the snapshots, says if one is pinned or kept by an alarm, and asks. With no
terminal to ask on, it stops there unless *--yes* is given. It needs the passphrase,
and cannot be undone.

The next *ark gc* or *ark prune* removes all that only these snapshots held. Their
records, with time and label, stay in the log.

# OPTIONS

*-y*, *--yes*
	Do not ask.

*-n*, *--dry-run*
	Only show what would go.

*-C*, *--home* _HOME_
	The home, by folder or name. An id needs none.

*--bucket* _B_
	Use this bucket, not the machine's own.

*--json*
	Print an object for each snapshot, with *id*, *action*, *time*, *label*,
	*home* and *files*.

# EXIT STATUS

4 without the right passphrase; 6 if it only previewed.

# SEE ALSO

*ark-prune*(1), *ark-erase*(1)
