/* Embedding the notes that have no vectors yet. */
#include "memory/note.h"
#include "search/index.h"
#include "search/meaning.h"

/* Small models read about 128 tokens. */
#define SLICE_MAX 600
#define EMBEDDED_MAX MIB /* of one note */

static const char *const yardstick[] = {
	"Thank you, and see you later.",      "The ribbon lay folded beside the kettle.",
	"Section four, paragraph two.",	      "Granite weathers more slowly than chalk.",
	"Nobody knew the rules of the game.", "The parcel weighs about three kilos.",
	"An oboe tunes the orchestra.",	      "It was neither early nor late.",
};

struct slice {
	uint64_t key;
	uint32_t offset, len;
	bool last; /* of its note */
};

struct job {
	struct vectors *vectors;
	struct embedder *embedder;
	json_t *texts;
	struct slice slices[EMBED_BATCH];
	struct matrix matrix;
	struct buf text, frame, frames;
	bool has_new_size; /* another model has taken the name */
};

static int file_batch(struct job *job, size_t count, struct error *err)
{
	size_t dimensions = job->matrix.dimensions;

	if (job->vectors->dimensions && job->vectors->dimensions != dimensions) {
		job->has_new_size = true;
		return fail(err, ERROR_FAILED, "the model's vectors keep changing size");
	}
	job->vectors->dimensions = dimensions;
	job->frames.len = 0;
	for (size_t i = 0; i < count; i++) {
		const struct slice *slice = &job->slices[i];

		if (!job->frame.len)
			sheaf_begin(&job->frame, slice->key, dimensions);
		sheaf_add(&job->frame, slice->offset, slice->len,
			  job->matrix.values + i * dimensions, dimensions);
		if (slice->last) {
			journal_frame(&job->frames, buf_span(&job->frame));
			job->frame.len = 0;
		}
	}
	if (buf_check(&job->frame, err) || buf_check(&job->frames, err))
		return -1;
	return journal_append(&job->vectors->journal, buf_span(&job->frames), err);
}

static int send_batch(struct job *job, struct error *err)
{
	size_t count = json_array_size(job->texts);

	if (!count)
		return 0;

	json_t *reply = job->embedder->embed(job->embedder, job->texts, err);
	bool failed = !reply || matrix_from_reply(&job->matrix, reply, count, err) ||
		      file_batch(job, count, err);
	json_decref(reply);
	json_array_clear(job->texts);
	return failed ? -1 : 0;
}

static int add_slice(struct job *job, struct slice slice, const char *title, struct span text,
		     struct error *err)
{
	job->slices[json_array_size(job->texts)] = slice;
	if (texts_add(job->texts, title, text, err))
		return -1;
	return json_array_size(job->texts) == EMBED_BATCH ? send_batch(job, err) : 0;
}

static int add_note(struct job *job, const struct card *card, struct error *err)
{
	struct span body = text_clip(layout_of(buf_span(&job->text)).body, EMBEDDED_MAX);

	do {
		struct span text = take_part(&body, SLICE_MAX);
		struct slice slice = { vectors_key(card), (uint32_t)(text.data - job->text.data),
				       (uint32_t)text.len, !body.len };

		if (add_slice(job, slice, card->title, text, err))
			return -1;
	} while (body.len);
	return 0;
}

static int embed_missing(struct job *job, const struct catalog *catalog, int vault,
			 struct error *err)
{
	for (size_t i = 0; i < COUNT_OF(yardstick) && !vectors_find(job->vectors, YARDSTICK_KEY);
	     i++)
		if (add_slice(job,
			      (struct slice){ YARDSTICK_KEY, .last = i + 1 == COUNT_OF(yardstick) },
			      NULL, span_of_string(yardstick[i]), err))
			return -1;
	for (size_t i = 0; i < catalog->cards.len; i++) {
		const struct card *card = &catalog->cards.at[i];

		if (card->seen.state == SEEN_NOTE &&
		    !vectors_find(job->vectors, vectors_key(card)) &&
		    card_load(vault, card, &job->text) && add_note(job, card, err))
			return -1;
	}
	return send_batch(job, err);
}

static int run(struct job *job, const struct catalog *catalog, int vault, struct error *err)
{
	struct vectors *vectors = job->vectors;

	if (vectors_read(vectors, err) || vectors_tidy(vectors, catalog, false, err))
		return -1;

	/* What is appended here is read back afterwards, like another process's. */
	struct journal before = vectors->journal;
	int result = embed_missing(job, catalog, vault, err);
	vectors->journal = before;
	return result ? -1 : vectors_read(vectors, err);
}

int meaning_catch_up(struct vectors *vectors, struct embedder *embedder,
		     const struct catalog *catalog, int vault, unsigned lock_mode,
		     struct error *err)
{
	struct job job = { vectors, embedder, .texts = json_array() };
	int lock = folder_make(vectors->journal.dir, VECTORS_FOLDER, 0700, false, err)
			   ? -1
			   : file_lock(vectors->journal.dir, VECTORS_LOCK, lock_mode, err);
	int result = lock < 0 ? -1 : run(&job, catalog, vault, err);

	if (job.has_new_size) {
		job.frame.len = 0;
		result = journal_replace(&vectors->journal, span_of("", 0), err)
				 ? -1
				 : run(&job, catalog, vault, err);
	}

	close_fd(&lock);
	json_decref(job.texts);
	free(job.matrix.values);
	buf_release(&job.text);
	buf_release(&job.frame);
	buf_release(&job.frames);
	return result;
}
