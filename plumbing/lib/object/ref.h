/*
 * Objects and how they name each other. A blob and a secret refer to nothing; every other object
 * begins with a table of all that it refers to, so whoever follows references needs to know no
 * more than this.
 */
#ifndef ARK_OBJECT_REF_H
#define ARK_OBJECT_REF_H

#include "base/hex.h"
#include "base/wire.h"
#include "crypto/block.h"

#define OBJECT_MAX_SIZE (16 * MIB)
#define ID_SIZE 32

enum object_type {
	OBJECT_BLOB = 1,
	OBJECT_LIST,
	OBJECT_MANIFEST,
	OBJECT_SECRET,
	OBJECT_RECORD,
	OBJECT_TYPE_END,
};

struct id {
	uint8_t bytes[ID_SIZE];
};

/* Only bytes, so a table can be used where it lies. */
struct ref {
	uint8_t type;
	struct id id;
};

struct refs {
	const struct ref *at;
	size_t len;
};

/* The address: keyed BLAKE2b over type and content. */
struct ref ref_of(const struct keyset *keys, enum object_type type, struct span content);

bool id_equal(const struct id *a, const struct id *b);
int id_compare(const void *a, const void *b);
struct hex id_hex(const struct id *id);
struct hex id_short(const struct id *id); /* for people */

bool type_is_known(unsigned type);
bool type_has_refs(unsigned type);
enum key_class type_class(unsigned type);
const char *type_name(unsigned type);

void put_refs(struct buf *out, struct refs refs);
struct refs get_refs(struct reader *in);

/* What an object refers to. Fails with ERROR_DAMAGED. */
int object_refs(const struct ref *ref, struct span content, struct refs *refs, struct error *err);

/* Fails with ERROR_DAMAGED and "the TYPE ID makes no sense". */
int fail_malformed(const struct ref *ref, struct error *err);

/* In a block, each object is its type, its length and its content. */
void put_frame(struct buf *out, unsigned type, struct span content);
bool get_frame(struct reader *in, uint8_t *type, struct span *content);
size_t frame_size(size_t content_len);

#endif
