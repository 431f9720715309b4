#include "base/diff.h"

#include "base/diff-lines.h"
#include "base/quote.h"

#include <string.h>
#include <sys/stat.h>

#define CONTEXT 3
#define GIT_FILE 0100644U
#define GIT_PROGRAM 0100755U
#define GIT_LINK 0120000U

struct place {
	uint32_t old, new;
};

struct pair {
	struct lines old, new;
};

static void pass_common(const struct pair *pair, struct place *at, uint32_t most)
{
	for (; most && at->old < pair->old.count && at->new < pair->new.count &&
	       !pair->old.changed[at->old] && !pair->new.changed[at->new];
	     most--)
		at->old++, at->new ++;
}

static bool is_change(const struct pair *pair, struct place at)
{
	return pair->old.changed[at.old] || pair->new.changed[at.new];
}

/* Changes whose contexts would touch share a hunk. */
static struct place hunk_end(const struct pair *pair, struct place at)
{
	struct place end;

	do {
		while (pair->old.changed[at.old])
			at.old++;
		while (pair->new.changed[at.new])
			at.new ++;
		end = at;
		pass_common(pair, &at, 2 * CONTEXT);
	} while (is_change(pair, at));
	pass_common(pair, &end, CONTEXT);
	return end;
}

static void add_range(struct buf *out, char sign, uint32_t start, uint32_t end)
{
	buf_printf(out, " %c%u", sign, start + (end > start));
	if (end - start != 1)
		buf_printf(out, ",%u", end - start);
}

static void add_line(struct buf *out, uint8_t sign, struct span line)
{
	buf_add_byte(out, sign);
	buf_add(out, line.data, line.len);
	if (!span_ends_with(line, "\n"))
		buf_add_string(out, "\n\\ No newline at end of file\n");
}

static void add_hunk(struct buf *out, const struct pair *pair, struct place at, struct place end)
{
	buf_add_string(out, "@@");
	add_range(out, '-', at.old, end.old);
	add_range(out, '+', at.new, end.new);
	buf_add_string(out, " @@\n");
	while (at.old < end.old || at.new < end.new) {
		if (pair->old.changed[at.old]) {
			add_line(out, '-', lines_at(&pair->old, at.old++));
		} else if (pair->new.changed[at.new]) {
			add_line(out, '+', lines_at(&pair->new, at.new ++));
		} else {
			add_line(out, ' ', lines_at(&pair->old, at.old++));
			at.new ++;
		}
	}
}

static int add_hunks(struct buf *out, struct span old, struct span new, struct error *err)
{
	struct pair pair;
	struct place at = { 0, 0 };
	int result = lines_compare(&pair.old, old, &pair.new, new, err);

	while (!result) {
		struct place from = at;

		pass_common(&pair, &at, UINT32_MAX);
		if (!is_change(&pair, at))
			break;

		uint32_t before = (uint32_t)smaller(at.old - from.old, CONTEXT);
		from = (struct place){ at.old - before, at.new - before };
		at = hunk_end(&pair, at);
		add_hunk(out, &pair, from, at);
	}
	lines_release(&pair.old);
	lines_release(&pair.new);
	return result;
}

/* patch(1) finds the end of a name with a space in it only if it is quoted. */
static void add_name(struct buf *out, const char *before, const char *prefix, const char *name)
{
	struct buf whole = { 0 };

	buf_add_string(out, before);
	if (!name) {
		buf_add_string(out, "/dev/null");
		return;
	}
	buf_printf(&whole, "%s%s", prefix, name);
	(strchr(name, ' ') ? quote_name_always : quote_name)(out, buf_string(&whole));
	out->failed |= whole.failed;
	buf_release(&whole);
}

static unsigned git_mode(const struct diff_side *side)
{
	if (S_ISLNK(side->mode))
		return GIT_LINK;
	return side->mode & S_IXUSR ? GIT_PROGRAM : GIT_FILE;
}

/* patch(1) adds or deletes an empty file only by the id that git has for one. */
static void add_header(struct buf *out, const struct diff_side *old, const struct diff_side *new)
{
	add_name(out, "diff --git ", "a/", old->name ? old->name : new->name);
	add_name(out, " ", "b/", new->name ? new->name : old->name);
	if (!old->name)
		buf_printf(out, "\nnew file mode %o%s", git_mode(new),
			   new->text.len ? "" : "\nindex 0000000..e69de29");
	else if (!new->name)
		buf_printf(out, "\ndeleted file mode %o%s", git_mode(old),
			   old->text.len ? "" : "\nindex e69de29..0000000");
	else if (git_mode(old) != git_mode(new))
		buf_printf(out, "\nold mode %o\nnew mode %o", git_mode(old), git_mode(new));
	buf_add_byte(out, '\n');
}

static bool can_show(const struct diff_side *side)
{
	return !side->opaque && side->text.len <= DIFF_MAX_SIZE && is_text(side->text);
}

static int add_file(struct buf *out, const struct diff_side *old, const struct diff_side *new,
		    struct error *err)
{
	bool same_text = span_equal(old->text, new->text) && !old->opaque && !new->opaque;

	if (!same_text && !(can_show(old) && can_show(new))) {
		add_name(out, "Binary files ", "a/", old->name);
		add_name(out, " and ", "b/", new->name);
		buf_add_string(out, " differ\n");
		return buf_check(out, err);
	}
	if (!same_text || !old->name || !new->name || git_mode(old) != git_mode(new))
		add_header(out, old, new);
	if (same_text)
		return buf_check(out, err);
	add_name(out, "--- ", "a/", old->name);
	add_name(out, "\n+++ ", "b/", new->name);
	buf_add_byte(out, '\n');
	return add_hunks(out, old->text, new->text, err) ? -1 : buf_check(out, err);
}

int diff_sides(struct buf *out, const struct diff_side *old, const struct diff_side *new,
	       struct error *err)
{
	static const struct diff_side absent;

	if (!old->name || !new->name)
		return add_file(out, old->name ? old : &absent, new->name ? new : &absent, err);
	if (!S_ISLNK(old->mode) && !S_ISLNK(new->mode))
		return add_file(out, old, new, err);
	if (git_mode(old) == git_mode(new) && span_equal(old->text, new->text))
		return 0;
	/* A link is not edited but replaced. */
	return add_file(out, old, &absent, err) ? -1 : add_file(out, &absent, new, err);
}

int diff_patch(struct buf *out, const char *old_name, struct span old, const char *new_name,
	       struct span new, struct error *err)
{
	return diff_sides(out, &(struct diff_side){ .name = old_name, .text = old },
			  &(struct diff_side){ .name = new_name, .text = new }, err);
}
