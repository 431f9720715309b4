#include "memory/vault.h"
#include "base/tempfile.h"
#include "check.h"
#include "memory/text.h"

#include <pthread.h>
#include <stdatomic.h>

#define SAVES 300

static atomic_bool editor_done;
static bool survived[SAVES];

static void note_survivor(struct span text)
{
	if (span_starts_with(text, "editor "))
		survived[strtoul((const char *)text.data + strlen("editor "), NULL, 10) % SAVES] =
			true;
}

/* It saves as most editors do, and then waits until the writer has dealt with that. */
static void *edit(void *unused)
{
	struct buf text = { 0 };
	struct error err;

	for (int save = 0; save < SAVES; save++) {
		nanosleep(&(struct timespec){ .tv_nsec = (long)check_below(600000) }, NULL);
		text.len = 0;
		buf_printf(&text, "editor %d\n", save);
		file_publish(AT_FDCWD, "note.md", buf_span(&text), 0600, 0, &err);
		while (!file_load(AT_FDCWD, "note.md", KIB, &text, &err) &&
		       span_starts_with(buf_span(&text), "editor "))
			sched_yield();
	}
	buf_release(&text);
	editor_done = true;
	return unused;
}

static int read_conflict(void *text, int folder, const char *name, struct error *err)
{
	if (file_load(folder, name, KIB, text, err))
		return -1;
	CHECK(name[0] != '.');
	note_survivor(buf_span(text));
	return 0;
}

/* Each save is either read by the writer before it replaces it, or kept beside the note. */
static void no_save_of_an_editor_is_lost(void)
{
	struct span ours = span_of_string("ours\n");
	struct filling filling = filling_of_span(&ours);
	int vault = open(check_scratch(), OPEN_FOLDER);
	struct buf text = { 0 };
	struct error err;
	pthread_t editor;

	CHECK_OK(vault_write(vault, "note.md", &filling, NULL, &err), &err);
	if (!CHECK(!pthread_create(&editor, NULL, edit, NULL)))
		return;
	while (!editor_done && CHECK_OK(vault_load(vault, "note.md", &text, &err), &err)) {
		struct fingerprint seen = fingerprint_bytes(buf_span(&text));

		note_survivor(buf_span(&text));
		vault_write(vault, "note.md", &filling, &seen, &err);
	}
	pthread_join(editor, NULL);
	CHECK_OK(folder_each(vault, ".", read_conflict, &text, &err), &err);
	for (size_t save = 0; save < SAVES; save++)
		CHECK(survived[save]);
	buf_release(&text);
	close(vault);
}

static void only_what_was_seen_is_replaced(void)
{
	struct span one = span_of_string("one"), two = span_of_string("two");
	struct filling first = filling_of_span(&one), second = filling_of_span(&two);
	struct fingerprint other = fingerprint_bytes(two);
	int vault = open(check_scratch(), OPEN_FOLDER);
	struct buf text = { 0 };
	struct error err;

	CHECK_OK(vault_write(vault, "a/b.md", &first, NULL, &err), &err);
	CHECK_OK(vault_write(vault, "c.md", &second, NULL, &err), &err);
	CHECK_FAILS(vault_write(vault, "a/b.md", &second, NULL, &err), &err, ERROR_FAILED);
	CHECK_FAILS(vault_write(vault, "a/b.md", &second, &other, &err), &err, ERROR_FAILED);
	CHECK_FAILS(vault_remove(vault, "a/b.md", &other, &err), &err, ERROR_FAILED);
	CHECK_FAILS(vault_move(vault, "c.md", "a/b.md", &err), &err, ERROR_FAILED);
	CHECK_FAILS(vault_move(vault, "c.md", "a/../../c.md", &err), &err, ERROR_USAGE);
	CHECK_OK(vault_load(vault, "a/b.md", &text, &err), &err);
	CHECK_STRING(buf_string(&text), "one");
	buf_release(&text);
	close(vault);
}

int main(void)
{
	RUN(no_save_of_an_editor_is_lost);
	RUN(only_what_was_seen_is_replaced);
	return check_done();
}
