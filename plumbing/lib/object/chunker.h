/*
 * Where content is cut. The cuts depend on the bytes and on the bucket's key, so an edit moves only
 * the cuts near it and sizes tell an outsider little. They never depend on how the bytes arrive.
 * All of this is tuning: a reader follows the lists, wherever the cuts fell.
 */
#ifndef ARK_OBJECT_CHUNKER_H
#define ARK_OBJECT_CHUNKER_H

#include "crypto/key.h"

struct chunker;

/* Free it with guarded_free(). */
int chunker_create(struct chunker **out, const struct key *key, struct error *err);

/* A quick keyed hash, by which large folders are split and changed files are told. */
uint64_t chunker_hash(const struct chunker *chunker, struct span bytes);

/* The place in one stream. */
struct cutter {
	const struct chunker *chunker;
	size_t page_size; /* of a database, whose pages never move; otherwise 0 */
	uint64_t offset;
	bool in_hole; /* the last piece was a run of zeros */
};

/*
 * The length of the next piece of `rest`; cutter->in_hole tells its kind. Holes that follow one
 * another are one hole. 0 if more bytes are needed to tell, or at the end.
 */
size_t cutter_next(struct cutter *cutter, struct span rest, bool is_all);

/* How many of the first bytes are zero. */
size_t count_zeros(struct span bytes);

#endif
