#include "object/list.h"

#define MIN_PIECES 4
#define MAX_PIECES 512
#define SPLIT_MASK 63 /* one id in 64 ends a list */

bool list_next(struct list *list, struct piece *piece)
{
	if (!list->sizes.left)
		return false;

	uint64_t word = get_varint(&list->sizes);
	bool is_hole = word & 1;
	*piece = (struct piece){ .size = word >> 1 };
	if (!reader_expect(&list->sizes, piece->size && (is_hole || list->refs.len)))
		return false;
	if (is_hole)
		return true;
	piece->ref = *list->refs.at++;
	list->refs.len--;
	return reader_expect(&list->sizes,
			     piece->ref.type == OBJECT_BLOB || piece->ref.type == OBJECT_LIST);
}

bool list_parse(struct list *list, struct span bytes)
{
	struct piece piece;

	*list = (struct list){ .sizes = reader_of(bytes) };
	list->refs = get_refs(&list->sizes);

	struct list rest = *list;
	while (list_next(&rest, &piece)) {
		if (piece.size > INT64_MAX - list->size)
			return false;
		list->size += piece.size;
	}
	return reader_done(&rest.sizes) && !rest.refs.len && list->size;
}

static int store_level(struct list_builder *builder, unsigned worker, size_t level,
		       struct piece *list, struct error *err)
{
	const struct piece *pieces = builder->levels[level].at;
	size_t count = builder->levels[level].len, refs = 0;
	struct buf bytes = { 0 };

	list->size = 0;
	for (size_t i = 0; i < count; i++)
		refs += pieces[i].ref.type != 0;
	put_varint(&bytes, refs);
	for (size_t i = 0; i < count; i++)
		buf_add(&bytes, &pieces[i].ref, pieces[i].ref.type ? sizeof(struct ref) : 0);
	for (size_t i = 0; i < count; i++) {
		put_varint(&bytes, pieces[i].size << 1 | !pieces[i].ref.type);
		list->size += pieces[i].size;
	}
	builder->levels[level].len = 0;

	bool failed = buf_check(&bytes, err) || writer_put(builder->writer, worker, OBJECT_LIST,
							   buf_span(&bytes), &list->ref, err);
	buf_release(&bytes);
	return failed ? -1 : 0;
}

/* Each list takes at least MIN_PIECES, so 2^63 bytes never need LIST_MAX_DEPTH levels. */
static int add_at(struct list_builder *builder, unsigned worker, size_t level, struct piece piece,
		  struct error *err)
{
	for (;; level++) {
		if (level == builder->height)
			builder->height++;
		if (array_push(&builder->levels[level], piece, err))
			return -1;

		size_t count = builder->levels[level].len;
		if (!piece.ref.type || count < MIN_PIECES ||
		    (piece.ref.id.bytes[0] & SPLIT_MASK && count < MAX_PIECES))
			return 0;
		if (store_level(builder, worker, level, &piece, err))
			return -1;
	}
}

int list_builder_add(struct list_builder *builder, unsigned worker, struct piece piece,
		     struct error *err)
{
	size_t count = builder->levels[0].len;

	if (!piece.ref.type && count && !builder->levels[0].at[count - 1].ref.type) {
		builder->levels[0].at[count - 1].size += piece.size;
		return 0;
	}
	return add_at(builder, worker, 0, piece, err);
}

int list_builder_finish(struct list_builder *builder, unsigned worker, struct piece *whole,
			struct error *err)
{
	for (size_t level = 0; level < builder->height; level++) {
		size_t count = builder->levels[level].len;

		if (level + 1 == builder->height && count == 1 &&
		    builder->levels[level].at[0].ref.type) {
			*whole = builder->levels[level].at[0];
			return 0;
		}
		if (count && (store_level(builder, worker, level, whole, err) ||
			      add_at(builder, worker, level + 1, *whole, err)))
			return -1;
	}
	whole->size = 0;
	return writer_put(builder->writer, worker, OBJECT_BLOB, span_of("", 0), &whole->ref, err);
}

void list_builder_release(struct list_builder *builder)
{
	for (size_t level = 0; level < builder->height; level++)
		array_release(&builder->levels[level]);
	builder->height = 0;
}
