ark-unpin(1)

# NAME

ark-unpin - let prune judge a pinned snapshot

# SYNOPSIS

*ark unpin* [_OPTION_...] _SNAP_...

# DESCRIPTION

Takes off the pin that *ark snap --pin* put on. The snapshot stays until a prune
finds that no rule keeps it. It needs the passphrase.

*-C*, *--bucket* and *--json* are as for *ark-drop*(1).

# EXIT STATUS

1 if a snapshot is not pinned, and then none is unpinned; 4 without the right
passphrase.

# SEE ALSO

*ark-snap*(1), *ark-prune*(1)
