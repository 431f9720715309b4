/* What a note's text says about it, and how that text is written. No text fails to parse. */
#ifndef ARK_MEMORY_NOTE_H
#define ARK_MEMORY_NOTE_H

#include "memory/header.h"

#define NOTE_MAX (16 * MIB)
#define TITLE_MAX 1000 /* bytes; also of a tag or a label */

/* A zeroed note is ready, and one can be parsed into again and again. */
struct note {
	struct layout layout; /* borrows the text */
	struct buf title;     /* one line; the file's stem if the header has none */
	struct buf about;     /* a list of what else the header says, such as aliases */
	struct buf tags;      /* a list, from the header and the body, as tag_add() gives them */
	struct buf labels;    /* a list, as label_add() gives them */
	uint32_t version;     /* as the header has it, or 0 */
	uint32_t last_day;    /* `expires_at` as YYYYMMDD, or 0 */
	bool named;	      /* the title is the header's */
};

int note_parse(struct note *note, struct span text, const char *path, struct error *err);
void note_release(struct note *note);

/* The local date as YYYYMMDD. */
uint32_t day_of(int64_t time);

/* Add to a list what a user typed, in the form in which it is compared, or fail with ERROR_USAGE.
 */
int tag_add(struct buf *list, struct span tag, struct error *err);
int label_add(struct buf *list, struct span label, struct error *err);

/* What a writer asks for. */
struct draft {
	struct span title;	  /* of a new note */
	const struct span *text;  /* a body, with or without a header; NULL keeps the body */
	bool whole;		  /* `text` is the whole file, so fields that it lacks are to go */
	struct span tags, labels; /* lists; one that is not empty replaces the header's */
};

/* Refuses a draft that is too long, is not UTF-8, or has an empty title where `is_new`. */
int draft_check(const struct draft *draft, bool is_new, struct error *err);

/* Adds the text of a new note. A header in the draft's text becomes part of the note's own. */
void note_compose(struct buf *out, const struct draft *draft, int64_t now);

/* Adds `old` as the draft changes it. */
void note_revise(struct buf *out, struct span old, const struct draft *draft);

/* Adds `text` with the fields `version` and `updated` brought up to date, where it has them. */
void note_stamp(struct buf *out, struct span text, uint32_t version, int64_t now);

#endif
