/* Restoring snapshots that no capture would make, and what only a program can ask for. */
#include "snapshot/restore.h"
#include "base/file.h"
#include "base/path.h"
#include "check.h"
#include "cli/session.h"
#include "cli/setup.h"
#include "files.h"
#include "object/content.h"

#include "snapshot/commit.h"

static struct session session;
static struct writer *writer;
static struct snapshot snapshot;
static struct error err;

static void begin(void)
{
	CHECK_OK(remove_tree(AT_FDCWD, "out", &err), &err);
	CHECK_OK(writer_open(&writer, &session_shelf(&session, NULL)->objects, WRITE_STORE, &err),
		 &err);
}

static struct entry file(const char *name, const char *text, uint64_t link)
{
	struct entry entry = { .name = name, .type = ENTRY_FILE, .mode = 0600, .link = link };

	CHECK_OK(content_put(writer, 0, span_of_string(text), &entry.content, &err), &err);
	return entry;
}

/* manifest_store() would refuse the bad ones. */
static struct entry folder(const char *name, const struct entry *entries, size_t count)
{
	struct entry entry = { .name = name, .type = ENTRY_FOLDER, .mode = 0700 };
	struct buf bytes = { 0 };
	struct ref table[2];
	size_t refs = 0;

	for (size_t i = 0; i < count; i++)
		if (entry_has_content(&entries[i]))
			table[refs++] = entries[i].content.ref;
	put_refs(&bytes, (struct refs){ table, refs });
	buf_add_byte(&bytes, 0);
	for (size_t i = 0; i < count; i++)
		put_entry(&bytes, &entries[i]);
	CHECK_OK(writer_put(writer, 0, OBJECT_MANIFEST, buf_span(&bytes), &entry.content.ref, &err),
		 &err);
	buf_release(&bytes);
	return entry;
}

static void commit(const struct entry *entries, size_t count)
{
	snapshot =
		(struct snapshot){ .record.subject = "home", .root = folder("", entries, count) };
	CHECK_OK(snapshot_commit(writer, &snapshot, NULL, 0, &err), &err);
	writer_close(writer);
	session_close_shelf(&session);
}

static int restore(const char *path, struct progress *progress)
{
	const struct restore_request request = { .home = &(struct home){ .name = "home" },
						 .snapshot = &snapshot,
						 .path = path,
						 .to = "out" };
	struct snapshots *snapshots = session_snapshots(&session, NULL);
	struct restore_outcome outcome;
	struct restore_plan plan;
	bool failed = restore_plan(&plan, snapshots, &request, &err) ||
		      restore_apply(&plan, snapshots, progress, &outcome, &err);

	restore_plan_release(&plan);
	return failed ? -1 : 0;
}

static bool nothing_was_written(void)
{
	return !path_exists("out") && !path_exists("outside/file");
}

static void names_that_climb_are_damage(void)
{
	static const char *const names[] = { "..", ".", "", "../outside", "/outside" };

	for (size_t i = 0; i < COUNT_OF(names); i++) {
		begin();

		struct entry inner = file("file", "x", 0), outer = folder(names[i], &inner, 1);
		commit(&outer, 1);
		CHECK_FAILS(restore("", NULL), &err, ERROR_DAMAGED);
		CHECK(nothing_was_written());
	}
}

static void a_symlink_and_a_folder_of_one_name_are_damage(void)
{
	begin();

	struct entry inner = file("file", "x", 0);
	struct entry both[] = { { .name = "way", .type = ENTRY_SYMLINK, .target = "../outside" },
				folder("way", &inner, 1) };
	commit(both, COUNT_OF(both));
	CHECK_FAILS(restore("", NULL), &err, ERROR_DAMAGED);
	CHECK(nothing_was_written());
}

static void names_with_other_bytes_are_never_linked(void)
{
	struct buf text = { 0 };

	begin();

	struct entry files[] = { file("a", "one", 7), file("b", "two", 7) };
	commit(files, COUNT_OF(files));
	CHECK_OK(restore("", NULL), &err);
	CHECK_STRING(get_file("out/a", &text), "one");
	CHECK_STRING(get_file("out/b", &text), "two");
	buf_release(&text);
}

static void a_request_needs_a_plain_path(void)
{
	static const char *const paths[] = { "..", "../file", "/file", "file/", "./file", "a//b" };

	begin();

	struct entry only = file("file", "x", 0);
	commit(&only, 1);
	for (size_t i = 0; i < COUNT_OF(paths); i++)
		CHECK_FAILS(restore(paths[i], NULL), &err, ERROR_USAGE);
	CHECK(nothing_was_written());
}

static void cancelling_takes_the_new_folder_away(void)
{
	begin();

	struct entry only = file("file", "x", 0);
	commit(&only, 1);
	CHECK_FAILS(restore("", &(struct progress){ .cancelled = true }), &err, ERROR_CANCELLED);
	CHECK(nothing_was_written());
}

int main(void)
{
	const struct setup plain = { .wants_plain = true,
				     .cost = { LEAST_MEBIBYTES, LEAST_PASSES } };

	check_scratch();
	put_folder("outside");
	session_open_profile(&session);
	session.owner = setup_run(&session.repository, &session.profile, &plain);
	RUN(names_that_climb_are_damage);
	RUN(a_symlink_and_a_folder_of_one_name_are_damage);
	RUN(names_with_other_bytes_are_never_linked);
	RUN(a_request_needs_a_plain_path);
	RUN(cancelling_takes_the_new_folder_away);
	session_close(&session);
	return check_done();
}
