#include "base/file.h"
#include "base/descent.h"
#include "base/path.h"
#include "files.h"

#include <errno.h>
#include <sys/stat.h>

static struct error err;

static void loading_stops_exactly_at_the_limit(void)
{
	static const size_t sizes[] = { 1, 16 * KIB, 16 * KIB + 1, 100000 };
	static uint8_t bytes[100000];
	struct buf got = { 0 };

	check_scratch();
	check_fill(bytes, sizeof(bytes));
	for (size_t i = 0; i < COUNT_OF(sizes); i++) {
		put_file("file", span_of(bytes, sizes[i]));
		CHECK_OK(file_load(AT_FDCWD, "file", sizes[i], &got, &err), &err);
		CHECK(span_equal(buf_span(&got), span_of(bytes, sizes[i])));
		CHECK(file_load(AT_FDCWD, "file", sizes[i] - 1, &got, &err) && err.number == EFBIG);
	}
	CHECK(file_load(AT_FDCWD, "/dev/zero", MIB, &got, &err) && err.number == EFBIG);
	CHECK_FAILS(file_load(AT_FDCWD, "none", MIB, &got, &err), &err, ERROR_MISSING);
	buf_release(&got);
}

static void publishing_leaves_the_old_file_or_the_new_and_no_other(void)
{
	struct buf got = { 0 };
	struct tempfile temp;

	check_scratch();
	put_text_file("file", "old");
	CHECK(file_publish(AT_FDCWD, "file", span_of_string("new"), 0600, PUBLISH_NEW, &err) &&
	      err.number == EEXIST);
	CHECK_OK(tempfile_create(&temp, AT_FDCWD, "file", 0600, &err), &err);
	CHECK_OK(tempfile_write(&temp, span_of_string("new"), &err), &err);
	CHECK_FAILS(tempfile_publish(&temp, "no/file", 0, &err), &err, ERROR_MISSING);
	CHECK_STRING(get_file("file", &got), "old");
	CHECK_OK(tempfile_publish(&temp, "file", PUBLISH_DURABLE, &err), &err);
	tempfile_discard(&temp);
	CHECK_STRING(get_file("file", &got), "new");
	CHECK(!run_shell("test \"$(ls -A)\" = file"));
	buf_release(&got);
}

static void a_sweep_takes_only_old_temporary_files(void)
{
	check_scratch();
	CHECK(!run_shell("touch .ark-tmp-new && touch -t 200101010000 .ark-tmp-old other"));
	tempfile_sweep(AT_FDCWD, ".");
	CHECK(path_exists(".ark-tmp-new") && path_exists("other") && !path_exists(".ark-tmp-old"));
}

static void removing_a_tree_follows_no_link(void)
{
	check_scratch();
	CHECK(!run_shell("mkdir -p tree/shut kept && touch kept/file tree/shut/file && "
			 "ln -s ../kept tree/link && chmod 0 tree/shut"));
	CHECK_OK(remove_tree(AT_FDCWD, "tree", &err), &err);
	CHECK(!path_exists("tree") && path_exists("kept/file"));
	CHECK_OK(remove_tree(AT_FDCWD, "tree", &err), &err);
}

static void a_lock_is_shared_or_held_alone(void)
{
	check_scratch();

	int one = file_lock(AT_FDCWD, "lock", LOCK_SHARED, &err);
	int other = file_lock(AT_FDCWD, "lock", LOCK_SHARED | LOCK_TRY, &err);
	CHECK(one >= 0 && other >= 0);
	CHECK(fd_lock(other, LOCK_ALONE | LOCK_TRY, &err) && err.number == EWOULDBLOCK);
	close_fd(&one);
	CHECK_OK(fd_lock(other, LOCK_ALONE | LOCK_TRY, &err), &err);
	close_fd(&other);
}

static void paths_become_absolute(void)
{
	static const char *const cases[][2] = {
		{ "x/./y//", "/base/x/y" },
		{ "../../..", "/" },
		{ "/a/../b", "/b" },
		{ "~", "/home" },
		{ "~//x", "/home/x" },
		{ "~x", "/base/~x" },
		{ "", "/base" },
	};
	struct buf path = { 0 };

	setenv("HOME", "/home/", 1);
	for (size_t i = 0; i < COUNT_OF(cases); i++)
		if (CHECK_OK(path_absolute(&path, "/base", cases[i][0], &err), &err))
			CHECK_STRING(buf_string(&path), cases[i][1]);
	CHECK_STRING(path_below("a/b/c", "a"), "b/c");
	CHECK_STRING(path_below("/a", "/"), "a");
	CHECK(!path_below("ab", "a") && !path_below("a", "a/b"));
	buf_release(&path);
}

static void links_are_resolved_as_far_as_a_path_exists(void)
{
	struct buf top = { 0 }, path = { 0 };

	check_scratch();
	CHECK(!run_shell("mkdir real && ln -s real link"));
	CHECK_OK(path_resolve(&top, NULL, ".", &err), &err);
	CHECK_OK(path_resolve(&path, NULL, "link/not/yet", &err), &err);
	CHECK_STRING(path_below(buf_string(&path), buf_string(&top)), "real/not/yet");
	buf_release(&top);
	buf_release(&path);
}

/* Deeper than a descent keeps open, with names that begin alike. */
static void random_path(struct buf *path)
{
	size_t depth = check_below(2 * (size_t)DESCENT_KEPT + 8), turn = check_below(depth + 3);

	path->len = 0;
	for (size_t i = 0; i < depth; i++)
		path_push(path, i == turn ? "aa" : "a");
}

static void a_descent_opens_the_folder_that_is_named(void)
{
	struct buf path = { 0 };
	struct stat got, want;

	check_scratch();

	struct descent descent = { .top = open(".", OPEN_FOLDER) };
	for (unsigned round = 0; round < 300; round++) {
		random_path(&path);

		const char *name = path.len ? buf_string(&path) : ".";
		put_folder(name);

		int fd = descent_open(&descent, buf_span(&path));
		CHECK(fd >= 0 && !fstat(fd, &got) && !stat(name, &want) &&
		      got.st_ino == want.st_ino);
	}
	CHECK(!symlink("a", "link") && descent_open_parent(&descent, "link/file") < 0);
	CHECK(descent_open(&descent, span_of_string("a/../..")) < 0);
	CHECK(descent_open(&descent, span_of_string("a/a")) >= 0);
	descent_release(&descent);
	close_fd(&descent.top);
	buf_release(&path);
}

int main(void)
{
	RUN(loading_stops_exactly_at_the_limit);
	RUN(publishing_leaves_the_old_file_or_the_new_and_no_other);
	RUN(a_sweep_takes_only_old_temporary_files);
	RUN(removing_a_tree_follows_no_link);
	RUN(a_lock_is_shared_or_held_alone);
	RUN(paths_become_absolute);
	RUN(links_are_resolved_as_far_as_a_path_exists);
	RUN(a_descent_opens_the_folder_that_is_named);
	return check_done();
}
