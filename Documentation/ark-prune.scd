ark-prune(1)

# NAME

ark-prune - drop the snapshots that no rule keeps, and free their space

# SYNOPSIS

*ark prune* [_OPTION_...]

# DESCRIPTION

Applies the rules of *ark-retention*(1) to each home of each machine alone, and then
runs *ark-gc*(1). A home's undo snapshots are judged apart from its others. It needs
no passphrase. Notes are never pruned.

Whatever the rules, these stay:

*pinned*
	until *ark unpin*;

*alarm*
	the last snapshot before a loss, until *ark status --ack*;

*future*
	one dated later than now, which takes no other's place; and

*latest*
	the newest.

# OPTIONS

*-n*, *--dry-run*
	List each snapshot with the rules that keep it, and estimate the space that
	would be freed.

*--bucket* _B_
	Prune this bucket, not the machine's own.

*--json*
	Print an object for each snapshot, with *id*, *action* (*keep* or *drop*),
	*rules*, *time*, *label*, *home* and *machine*, and then one with *bytes_freed*.

# EXIT STATUS

5 if damage kept it from pruning or from freeing.

# SEE ALSO

*ark-retention*(1), *ark-drop*(1), *ark-gc*(1)
