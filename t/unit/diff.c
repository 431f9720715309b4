#include "base/diff.h"
#include "files.h"

#include <time.h>

static struct error err;

static void check_patch(const char *old_name, const char *old, const char *new_name,
			const char *new, const char *wanted)
{
	struct buf patch = { 0 };

	CHECK_OK(diff_patch(&patch, old_name, span_of_string(old), new_name, span_of_string(new),
			    &err),
		 &err);
	CHECK_STRING(buf_string(&patch), wanted);
	buf_release(&patch);
}

static void patches_read_as_gits_do(void)
{
	struct buf patch = { 0 };

	check_patch("f", "same\n", "f", "same\n", "");
	check_patch("f", "1\n2\n3\n4\n5\n6", "f", "1\n2\n3\n4\n5\n6\n",
		    "diff --git a/f b/f\n--- a/f\n+++ b/f\n@@ -3,4 +3,4 @@\n 3\n 4\n 5\n-6\n"
		    "\\ No newline at end of file\n+6\n");
	check_patch(NULL, "", "a\tb", "x\n",
		    "diff --git \"a/a\\tb\" \"b/a\\tb\"\nnew file mode 100644\n"
		    "--- /dev/null\n+++ \"b/a\\tb\"\n@@ -0,0 +1 @@\n+x\n");
	CHECK_OK(diff_patch(&patch, "f", span_of("\0", 1), NULL, span_of("", 0), &err), &err);
	CHECK_STRING(buf_string(&patch), "Binary files a/f and /dev/null differ\n");
	buf_release(&patch);
}

static void add_random_lines(struct buf *text, size_t count, size_t kinds)
{
	while (count--)
		buf_printf(text, "%zu\n", check_below(kinds));
}

static void add_edited(struct buf *out, struct span old, size_t rarity, size_t kinds)
{
	static const char *const awkward[] = { "\n", "\r\n", "-- a\n", "++ b\n", "@@\n", "\\ x\n" };

	while (old.len) {
		struct span line = span_next_line(&old);

		if (!check_below(rarity))
			add_random_lines(out, check_below(4), kinds);
		if (!check_below(4 * rarity))
			buf_add_string(out, PICK(awkward));
		if (check_below(rarity))
			buf_add(out, line.data, line.len);
	}
	if (out->len && !check_below(4))
		out->len--;
}

static size_t count_edits(struct span patch)
{
	size_t edits = 0;

	while (patch.len && !span_starts_with(span_next_line(&patch), "@@"))
		;
	while (patch.len)
		edits += strchr("+-", span_next_line(&patch).data[0]) != NULL;
	return edits;
}

/* Returns the number of lines that the patch adds and deletes. */
static size_t check_applies(const char *name, struct span old, struct span new)
{
	struct buf patch = { 0 }, patched = { 0 };

	CHECK_OK(diff_patch(&patch, name, old, name, new, &err), &err);
	put_file(name, old);
	put_file("patch", buf_span(&patch));
	CHECK_INT(run_shell("exec patch -s -p1 -F0 --binary <patch"), 0);
	get_file(name, &patched);
	CHECK(span_equal(buf_span(&patched), new));

	size_t edits = count_edits(buf_span(&patch));
	buf_release(&patch);
	buf_release(&patched);
	return edits;
}

static void patches_apply_and_are_as_short_as_gits(void)
{
	static const char *const names[] = { "f", "a b", "new\nline", "q\"\\", "\xff", "é " };
	struct buf base = { 0 }, old = { 0 }, new = { 0 }, gits = { 0 };

	check_scratch();
	for (unsigned round = 0; round < check_rounds(150, 5000); round++) {
		size_t kinds = 2 + check_below(30), rarity = 2 + check_below(20);

		base.len = old.len = new.len = 0;
		add_random_lines(&base, check_below(80), kinds);
		add_edited(&old, buf_span(&base), rarity, kinds);
		add_edited(&new, buf_span(&base), rarity, kinds);
		put_file("old", buf_span(&old));
		put_file("new", buf_span(&new));
		CHECK(run_shell("exec git diff --no-index --minimal old new >gits") <= 1);
		get_file("gits", &gits);
		CHECK(check_applies(PICK(names), buf_span(&old), buf_span(&new)) <=
		      count_edits(buf_span(&gits)));
	}
	buf_release(&base);
	buf_release(&old);
	buf_release(&new);
	buf_release(&gits);
}

static void files_come_and_go(void)
{
	const struct diff_side none = { 0 }, empty = { .name = "an empty" },
			       text = { .name = "x", .text = span_of_string("t\n") },
			       program = { "x", 0755, span_of_string("t\n"), false },
			       link = { "x", 0120777, span_of_string("target"), false };
	const struct {
		const struct diff_side *old, *new;
		const char *then;
	} steps[] = {
		{ &none, &empty, "test -f 'an empty'" }, { &empty, &none, "! test -e 'an empty'" },
		{ &none, &text, "grep -q t x" },	 { &text, &program, "test -x x" },
		{ &program, &link, "test -h x" },	 { &link, &none, "! test -h x" },
	};
	struct buf patch = { 0 };

	check_scratch();
	for (size_t i = 0; i < COUNT_OF(steps); i++) {
		patch.len = 0;
		CHECK_OK(diff_sides(&patch, steps[i].old, steps[i].new, &err), &err);
		put_file("patch", buf_span(&patch));
		CHECK_INT(run_shell("exec patch -s -f -p1 <patch"), 0);
		CHECK_INT(run_shell(steps[i].then), 0);
	}
	buf_release(&patch);
}

static void huge_inputs_take_little_time(void)
{
	struct buf old = { 0 }, new = { 0 };
	size_t lines = check_rounds(50000, 2000000);
	clock_t began = clock();

	check_scratch();
	add_random_lines(&old, lines, 1000);
	add_random_lines(&new, lines, 1000);
	check_applies("unrelated", buf_span(&old), buf_span(&new));
	new.len = 0;
	add_edited(&new, buf_span(&old), 20, 1000);
	CHECK(check_applies("edited", buf_span(&old), buf_span(&new)) < lines / 6);
	CHECK(clock() - began < 60 * CLOCKS_PER_SEC);
	buf_release(&old);
	buf_release(&new);
}

int main(void)
{
	RUN(patches_read_as_gits_do);
	RUN(patches_apply_and_are_as_short_as_gits);
	RUN(files_come_and_go);
	RUN(huge_inputs_take_little_time);
	return check_done();
}
