ark-write-record(1)

# NAME

ark-write-record - publish a manifest as a snapshot

# SYNOPSIS

*ark-write-record* [*-C* _HOME_] [*-m* _LABEL_] [*--pin*] [*--bucket* _B_] _MANIFEST_ | *--stdin*

# DESCRIPTION

Adds a snapshot of a home to this machine's log, durably, and prints its id. It is refused unless
all that the manifest refers to is stored. It raises no alarms.

_HOME_ may be a name that no home has yet. The top folder gets the mode, owner and time of the
home's folder, or if there is none, mode 0700 and the present time.

# OPTIONS

*-m* _LABEL_, *--pin*
	As in *ark-snap*(1).

*--stdin*
	Publish a snapshot for each line: a manifest's id, and perhaps a space and a label.

# SEE ALSO

*ark-write-manifest*(1), *ark-scan*(1), *ark-ls-records*(1)
