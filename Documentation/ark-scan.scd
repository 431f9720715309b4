ark-scan(1)

# NAME

ark-scan - turn a folder into a manifest, as a snapshot would

# SYNOPSIS

*ark-scan* [*-w* | *--left-out*] [*--stdin*] [*-z*] [*--bucket* _B_] [_DIR_...]

# DESCRIPTION

Reads each folder as *ark-snap*(1) does, leaves out the same, and prints the id of its manifest. It
publishes no snapshot and makes no home.

# OPTIONS

*-w*
	Store the files and manifests. The collector spares them for a day.

*--left-out*
	Print a reason, a tab and a path for all that is left out, in place of the id.

*--stdin*
	Take the folders' names from standard input.

*-z*
	Names in and out end with NUL, and are not quoted.

# EXIT STATUS

3 if something could not be read.

# SEE ALSO

*ark-write-record*(1), *ark-ls-manifest*(1)
