ark-export(1)

# NAME

ark-export - write a snapshot as a tar file

# SYNOPSIS

*ark export* [*-C* _HOME_] [*-o* _FILE_] [_SNAP_ [_PATH_]]

# DESCRIPTION

Writes the latest snapshot, or _SNAP_, to standard output as a tar file in the pax format. With
_PATH_ it holds only that file or folder. The archive is neither encrypted nor compressed.

It keeps modes, numeric owners, nanosecond times, symlinks, hard links, empty folders, holes and
extended attributes. Paths start at the home's top. Erased paths are left out. GNU tar reads a time
before 1970 that has a fraction of a second as up to two seconds earlier.

# OPTIONS

*-o*, *--output* _FILE_
	Write a new file, with mode 0600. It appears whole or not at all, and replaces nothing.

*-C*, *--home* _HOME_
	The home, by folder or name.

*--bucket* _B_
	Use this bucket, not the machine's own.

# EXIT STATUS

3 if the snapshot skipped some paths, which the archive then lacks. 5 if the snapshot is damaged:
what went to standard output is then cut short.

# EXAMPLES

	ark export | zstd >home.tar.zst

	ark export good | tar -x --xattrs -C elsewhere

# SEE ALSO

*ark-import*(1), *ark-restore*(1)
