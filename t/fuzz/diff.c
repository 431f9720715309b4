/* The two halves of the input, without the lines marked as changed, must be equal. */
#include "base/diff.h"
#include "base/diff-lines.h"
#include "fuzz.h"

static void keep_common(struct buf *out, struct lines *lines)
{
	for (uint32_t i = 0; i < lines->count; i++)
		if (!lines->changed[i])
			buf_add(out, lines_at(lines, i).data, lines_at(lines, i).len);
	lines_release(lines);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct span old = span_of(data, size / 2), new = span_from(span_of(data, size), size / 2);
	struct buf left = { 0 }, right = { 0 }, patch = { 0 };
	struct lines old_lines, new_lines;
	struct error err;

	REQUIRE(!lines_compare(&old_lines, old, &new_lines, new, &err));
	keep_common(&left, &old_lines);
	keep_common(&right, &new_lines);
	REQUIRE(span_equal(buf_span(&left), buf_span(&right)));
	REQUIRE(!diff_patch(&patch, "f", old, "f", new, &err));
	REQUIRE(!patch.len == span_equal(old, new));
	buf_release(&left);
	buf_release(&right);
	buf_release(&patch);
	return 0;
}
