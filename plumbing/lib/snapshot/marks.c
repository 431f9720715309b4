#include "snapshot/marks.h"

#include "base/clock.h"
#include "base/wire.h"

#include <string.h>

/* After so long without a step down, the next one begins a new loss. The peak stays. */
#define QUIET_TIME (7 * DAY)

int marks_parse(struct marks *marks, struct span bytes, struct error *err)
{
	struct reader in = reader_of(bytes);

	while (in.left && marks->slides.len <= MAX_SHRINKING_FILES) {
		struct slide slide = { .path = get_terminated(&in, in.left) };

		slide.peak = get_varint(&in);
		slide.now = get_varint(&in);
		slide.start = get_signed(&in);
		slide.last_step = get_signed(&in);
		if (reader_expect(&in, slide.now <= slide.peak && slide.last_step >= 0) &&
		    array_push(&marks->slides, slide, err))
			return -1;
	}
	if (!reader_done(&in))
		marks->slides.len = 0;
	return 0;
}

static double share_left(const struct slide *slide)
{
	if (!*slide->path)
		return -1;
	return slide->peak ? (double)slide->now / (double)slide->peak : 1;
}

static int compare_steepness(const void *a, const void *b)
{
	int order = COMPARE(share_left(a), share_left(b));

	return order ? order
		     : strcmp(((const struct slide *)a)->path, ((const struct slide *)b)->path);
}

void marks_encode(struct buf *out, struct marks *marks)
{
	out->len = 0;
	array_sort(&marks->slides, compare_steepness);
	for (size_t i = 0; i < smaller(marks->slides.len, MAX_SHRINKING_FILES + 1); i++) {
		const struct slide *slide = &marks->slides.at[i];

		if (*slide->path && !slide->start)
			continue;
		put_terminated(out, slide->path);
		put_varint(out, slide->peak);
		put_varint(out, slide->now);
		put_signed(out, slide->start);
		put_signed(out, slide->last_step);
	}
}

struct slide *marks_find(const struct marks *marks, const char *path)
{
	/* Any beyond these were added for the capture at hand, each for a path of its own. */
	for (size_t i = 0; i < smaller(marks->slides.len, MAX_SHRINKING_FILES + 2); i++)
		if (!strcmp(marks->slides.at[i].path, path))
			return &marks->slides.at[i];
	return NULL;
}

void slide_step(struct slide *slide, uint64_t amount, int64_t base)
{
	if (amount >= slide->peak) {
		*slide = (struct slide){ .path = slide->path, .peak = amount };
	} else if (amount < slide->now) {
		if (!slide->start || clock_now() - slide->last_step > QUIET_TIME)
			slide->start = base;
		slide->last_step = base;
	}
	slide->now = amount;
}

bool slide_is_under_half(const struct slide *slide)
{
	return slide->now < slide->peak - slide->now;
}
