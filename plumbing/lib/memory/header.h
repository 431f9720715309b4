/*
 * Front matter. It is cut into fields by lines, and a change replaces whole fields, so every other
 * byte survives: comments, unknown fields, and lines that are not YAML at all.
 */
#ifndef ARK_MEMORY_HEADER_H
#define ARK_MEMORY_HEADER_H

#include "memory/text.h"

#define HEADER_MAX (64 * KIB)

/* The pieces of a note, which end to end are all of it. Without front matter `fields` is empty. */
struct layout {
	struct span opening; /* a byte-order mark, and the first "---" line */
	struct span fields;
	struct span
		closing; /* the second "---" line, if there is one, and an empty line after it */
	struct span body;
	const char *newline; /* as the first line ends */
};

struct layout layout_of(struct span text);
bool layout_has_header(const struct layout *layout);

struct field {
	struct span key;   /* empty for lines that belong to no field */
	struct span value; /* from after the colon to the end of its last line */
	struct span whole;
};

bool field_take(struct span *fields, struct field *field);
bool field_is(const struct field *field, const char *key); /* in any letter case */
bool field_find(struct span fields, struct span key, struct field *field);

/*
 * Adds a field's value, or each of its values, to a list. A plain value on one line, and one that
 * YAML rejects, is taken as it is written. Returns whether it was written as a YAML sequence.
 */
bool field_values(const struct field *field, struct buf *list);

/* Adds `fields` with each field of `changes` in place of its namesake, or else at the end. */
void fields_merge(struct buf *out, struct span fields, struct span changes);

/* Add one line of text, or a list, in a form that YAML and birkin-mnemosyne both read. */
void field_put_text(struct buf *out, const char *key, struct span text, const char *newline);
void field_put_list(struct buf *out, const char *key, struct span list, const char *newline);

#endif
