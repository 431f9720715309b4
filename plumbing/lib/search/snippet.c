/* The line of a note that a result shows. */
#include "memory/text.h"
#include "search/passage.h"

#define SNIPPET_MAX 240 /* bytes of the note */
#define LEAD_MAX 48	/* of them, before the best window */
#define ELLIPSIS "…"

struct excerpt {
	size_t first, end; /* units */
	size_t from, to;   /* bytes */
};

static struct excerpt choose(const struct passage *passage, const struct splitter *splitter,
			     struct span text, size_t heading)
{
	const struct unit *units = splitter->units.at;
	struct excerpt part = { passage->focus, passage->focus, heading, text.len };

	if (part.first < splitter->units.len) {
		size_t focus = units[part.first].start;

		while (part.first > passage->body &&
		       (units[part.first - 1].start + LEAD_MAX >= focus ||
			units[part.first - 1].start + SNIPPET_MAX >= text.len))
			part.first--;
		if (part.first > passage->body || units[part.first].start > heading + LEAD_MAX)
			part.from = units[part.first].start;
	}
	part.to = part.from + text_clip(span_from(text, part.from), SNIPPET_MAX).len;
	while (part.end < splitter->units.len && units[part.end].end <= part.to)
		part.end++;
	if (part.to < text.len && part.end > part.first)
		part.to = units[part.end - 1].end;
	return part;
}

static void add_piece(struct buf *line, bool *gap, struct span text, size_t from, size_t to)
{
	if (from < to)
		text_continue_line(line, 0, gap, span_of(text.data + from, to - from));
}

/* So that a highlight does not begin with the space before its word. */
static void close_gap(struct buf *line, bool *gap)
{
	if (*gap)
		buf_add_byte(line, ' ');
	*gap = false;
}

int passage_snippet(const struct passage *passage, const struct splitter *splitter,
		    struct span text, size_t heading, struct arena *arena, struct snippet *snippet,
		    struct error *err)
{
	struct excerpt part = choose(passage, splitter, text, heading);
	struct highlight *highlights =
		arena_alloc(arena, (part.end - part.first + 1) * sizeof(*highlights));
	struct buf line = { 0 };
	size_t at = part.from, count = 0;
	bool gap = false;

	if (!highlights)
		return fail_memory(err);
	buf_add_string(&line, part.from > heading ? ELLIPSIS : "");
	for (size_t i = part.first; i < part.end; i++) {
		const struct unit *unit = &splitter->units.at[i];

		if (!passage->lit.data[i] || unit->start < at)
			continue;
		add_piece(&line, &gap, text, at, unit->start);
		close_gap(&line, &gap);
		if (!count || highlights[count - 1].end != line.len)
			highlights[count++].start = (uint32_t)line.len;
		add_piece(&line, &gap, text, unit->start, unit->end);
		highlights[count - 1].end = (uint32_t)line.len;
		at = unit->end;
	}
	add_piece(&line, &gap, text, at, part.to);
	buf_add_string(&line, text_trim(span_from(text, part.to)).len ? ELLIPSIS : "");
	*snippet = (struct snippet){ line.failed ? NULL : arena_copy(arena, buf_span(&line)),
				     highlights, count };
	buf_release(&line);
	return snippet->text ? 0 : fail_memory(err);
}
