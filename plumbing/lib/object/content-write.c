#include "base/relay.h"
#include "object/content.h"

#define BATCH_SIZE MIB

struct batch {
	uint64_t skipped; /* a hole that comes before the bytes */
	struct buf bytes;
	ARRAY_OF(struct piece) pieces;
};

struct storing {
	struct source *source;
	struct progress *progress;
	struct cutter cutter;
	struct buf uncut;
	struct list_builder list;
	struct batch batches[MAX_WORKERS];
};

static struct piece next_piece(struct cutter *cutter, struct span rest, bool is_all)
{
	struct piece piece = { .size = cutter_next(cutter, rest, is_all) };

	piece.ref.type = cutter->in_hole ? 0 : OBJECT_BLOB;
	return piece;
}

static int put_piece(struct writer *writer, unsigned worker, const uint8_t *bytes,
		     struct piece *piece, struct error *err)
{
	if (!piece->ref.type)
		return 0;
	return writer_put(writer, worker, OBJECT_BLOB, span_of(bytes, (size_t)piece->size),
			  &piece->ref, err);
}

int content_put(struct writer *writer, unsigned worker, struct span bytes, struct piece *content,
		struct error *err)
{
	struct cutter cutter = { .chunker = writer_chunker(writer) };
	struct piece piece = next_piece(&cutter, bytes, true);

	*content = piece;
	if (piece.ref.type && piece.size == bytes.len)
		return put_piece(writer, worker, bytes.data, content, err);

	struct list_builder list = { .writer = writer };
	bool failed = false;
	for (; piece.size && !failed; piece = next_piece(&cutter, bytes, true)) {
		failed = put_piece(writer, worker, bytes.data, &piece, err) ||
			 list_builder_add(&list, worker, piece, err);
		bytes = span_of(bytes.data + piece.size, bytes.len - (size_t)piece.size);
	}
	failed = failed || list_builder_finish(&list, worker, content, err);
	list_builder_release(&list);
	return failed ? -1 : 0;
}

static int fill_batch(struct storing *storing, struct batch *batch, bool *is_last,
		      struct error *err)
{
	struct source *source = storing->source;
	size_t got;

	batch->skipped = 0;
	if (storing->cutter.in_hole && !storing->uncut.len && source->skip_hole)
		batch->skipped = source->skip_hole(source);
	storing->cutter.offset += batch->skipped;
	batch->bytes.len = 0;
	buf_add(&batch->bytes, storing->uncut.data, storing->uncut.len);

	uint8_t *room = buf_room(&batch->bytes, BATCH_SIZE);
	if (!room)
		return fail_memory(err);
	if (source->read(source, room, BATCH_SIZE, &got, err))
		return -1;
	batch->bytes.len += got;
	*is_last = got < BATCH_SIZE;
	return progress_add(storing->progress, batch->skipped + got, err);
}

static int take_batch(void *context, unsigned worker, bool *is_last, struct error *err)
{
	struct storing *storing = context;
	struct batch *batch = &storing->batches[worker];

	if (fill_batch(storing, batch, is_last, err))
		return -1;

	struct span rest = buf_span(&batch->bytes);
	struct piece piece;
	batch->pieces.len = 0;
	while ((piece = next_piece(&storing->cutter, rest, *is_last)).size) {
		if (array_push(&batch->pieces, piece, err))
			return -1;
		rest = span_of(rest.data + piece.size, rest.len - (size_t)piece.size);
	}
	storing->uncut.len = 0;
	buf_add(&storing->uncut, rest.data, rest.len);
	return buf_check(&storing->uncut, err);
}

static int put_batch(void *context, unsigned worker, struct error *err)
{
	struct storing *storing = context;
	struct batch *batch = &storing->batches[worker];
	const uint8_t *bytes = batch->bytes.data;

	for (size_t i = 0; i < batch->pieces.len; bytes += batch->pieces.at[i++].size)
		if (put_piece(storing->list.writer, worker, bytes, &batch->pieces.at[i], err))
			return -1;
	return 0;
}

static int list_batch(void *context, unsigned worker, struct error *err)
{
	struct storing *storing = context;
	const struct batch *batch = &storing->batches[worker];

	if (batch->skipped &&
	    list_builder_add(&storing->list, worker, (struct piece){ .size = batch->skipped }, err))
		return -1;
	for (size_t i = 0; i < batch->pieces.len; i++)
		if (list_builder_add(&storing->list, worker, batch->pieces.at[i], err))
			return -1;
	return 0;
}

int content_store(struct writer *writer, struct source *source, size_t page_size,
		  struct progress *progress, struct piece *content, struct error *err)
{
	static const struct relay_steps steps = { take_batch, put_batch, list_batch };
	struct storing storing = {
		.source = source,
		.progress = progress,
		.cutter = { .chunker = writer_chunker(writer), .page_size = page_size },
		.list.writer = writer,
	};
	bool failed = relay_run(&steps, &storing, err) ||
		      list_builder_finish(&storing.list, 0, content, err);

	for (size_t i = 0; i < MAX_WORKERS; i++) {
		buf_release(&storing.batches[i].bytes);
		array_release(&storing.batches[i].pieces);
	}
	buf_release(&storing.uncut);
	list_builder_release(&storing.list);
	return failed ? -1 : 0;
}
