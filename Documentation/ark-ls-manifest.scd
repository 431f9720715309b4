ark-ls-manifest(1)

# NAME

ark-ls-manifest - list the entries of a manifest

# SYNOPSIS

*ark-ls-manifest* [*-r*] [*-z*] [*--bucket* _B_] [*-C* _HOME_] _ID_ [_PATH_]++
*ark-ls-manifest* [*-r*] [*-z*] [*--bucket* _B_] *--stdin*

# DESCRIPTION

_ID_ is a manifest's id, or any name of a snapshot. Lists its top folder, or the folder or file at
_PATH_, sorted by name:

```
TYPE MODE USER GROUP SECONDS.NANOSECONDS SIZE ID [EXTRA...] <tab> PATH [<tab> TARGET]
```

_TYPE_ is *file*, *dir*, *symlink* or *skipped*, which could not be read or was erased. _MODE_ is
octal. A folder's _SIZE_ is that of all files in it. _ID_ is *-* where there is none. The extras:

*link=*_N_
	Equal in the names of one hard-linked file.

*flags=*_N_
	The sum of 1 sparse, 2 database, 4 mount point, 8 carried over unread, 16 kept changing.

*xattr=*_HEX_
	The extended attributes, encoded as in the manifest.

# OPTIONS

*-r*
	List what is in the folders too.

*-z*
	End each path and each target with NUL, and quote nothing.

*--stdin*
	List each manifest named on standard input, with an empty line after it.

# SEE ALSO

*ark-write-manifest*(1), *ark-show*(1)
