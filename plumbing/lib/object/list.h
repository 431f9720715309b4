/*
 * A list: content in pieces, each a blob, another list, or a hole of zeros. Long lists are split
 * where their ids say, so one changed piece changes one list at each level.
 */
#ifndef ARK_OBJECT_LIST_H
#define ARK_OBJECT_LIST_H

#include "object/writer.h"

#define LIST_MAX_DEPTH 32

struct piece {
	struct ref ref; /* of type 0 for a hole */
	uint64_t size;	/* of the content that it stands for */
};

/* Borrows the bytes that it was parsed from. */
struct list {
	struct refs refs;
	struct reader sizes;
	uint64_t size;
};

bool list_parse(struct list *list, struct span bytes);

/* False at the end. */
bool list_next(struct list *list, struct piece *piece);

/* Set `writer` and zero the rest. */
struct list_builder {
	struct writer *writer;
	ARRAY_OF(struct piece) levels[LIST_MAX_DEPTH];
	size_t height;
};

int list_builder_add(struct list_builder *builder, unsigned worker, struct piece piece,
		     struct error *err);

/* Gives the one piece that stands for all: a blob if there was one or none, and else a list. */
int list_builder_finish(struct list_builder *builder, unsigned worker, struct piece *whole,
			struct error *err);
void list_builder_release(struct list_builder *builder);

#endif
