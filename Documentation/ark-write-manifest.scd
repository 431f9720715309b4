ark-write-manifest(1)

# NAME

ark-write-manifest - store manifests for a list of entries

# SYNOPSIS

*ark-write-manifest* [*-z*] [*--bucket* _B_]

# DESCRIPTION

Reads entries as *ark-ls-manifest*(1) prints them, in any order, stores a manifest for each folder,
and prints the id of the top one. The collector spares it for a day.

A type may also be *f*, *d* or *l*, as *find -printf %y* prints it. Sizes are taken from the objects.
A folder with the id *-*, or with entries below it, holds those entries; any other holds its
manifest. A folder that has no line gets mode 0755.

It refuses an absolute path, a *.* or *..* in a path, a path that comes twice or leads through a
file, and content that is not stored.

# OPTIONS

*-z*
	Each entry ends with NUL, and so does a symlink's target after it.

# SEE ALSO

*ark-hash-object*(1), *ark-write-record*(1)
