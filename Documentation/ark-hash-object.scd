ark-hash-object(1)

# NAME

ark-hash-object - compute the id of content, and store it

# SYNOPSIS

*ark-hash-object* [*-w*] [*--bucket* _B_] [*--stdin* | *--stdin-paths* [*-z*]] [_FILE_...]

# DESCRIPTION

Prints an id for each file: of a blob, or for larger content of a list. Ids are keyed, so they
differ between buckets and between repositories.

# OPTIONS

*-w*
	Store the content. The ids are printed at the end, when all of it is on disk. The collector
	spares it for a day.

*--stdin*
	Take the content from standard input.

*--stdin-paths*
	Take the files' names from standard input, one a line, or with *-z* each ended by NUL.

*--bucket* _B_
	A bucket other than the machine's own.

# SEE ALSO

*ark-cat-sealed*(1), *ark-write-manifest*(1)
