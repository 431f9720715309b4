ark-recall(1)

# NAME

ark-recall - find notes by the words of a question

# SYNOPSIS

*ark recall* [_OPTION_...] [*--*] _QUERY_...

# DESCRIPTION

Prints the notes that best match, each with a snippet in which the matching words are marked.
It searches titles, tags, bodies and front matter as they are at this moment, in any language.

A query is only text: no quote, bracket or word has a special meaning. Its first 4 KiB count. A
note that shares too little with it is no result, and finding nothing is no failure.

With meaning search on (*ark-embed*(1)), notes that say the same in other words are found too.
If that is down or behind, the results come from keywords alone, and a line on standard error
says so.

# OPTIONS

*-n*, *--limit* _N_
	Give at most _N_ notes, up to 1,000. The default is the setting *max_results*, or 8.

*--bucket* _B_
	Search _B_, the buckets below it and its parents' own notes, and never a sibling's.

*--tag* _T_, *--label* _NS:V_
	Give only notes that have all of these. Letter case matters only in a label's value. The
	tag _a/b_ is also an _a_.

*--archived*
	Search archived and expired notes instead, by keywords alone.

*--json*
	Print one object a line, with the fields of *ark note list* and _score_, _snippet_ and
	_highlights_, which are ranges of the snippet's bytes.

# EXIT STATUS

3 if a part of the vault could not be read.

# SEE ALSO

*ark-note*(1), *ark-query*(1), *ark-terms*(1)
