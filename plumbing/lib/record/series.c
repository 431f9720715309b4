#include "record/retention.h"

#include <string.h>

int series_compare(const struct record *a, const struct record *b)
{
	int order = memcmp(&a->machine, &b->machine, KEY_SIZE);

	if (!order)
		order = strcmp(a->subject, b->subject);
	return order ? order : COMPARE(a->flags & RECORD_UNDO, b->flags & RECORD_UNDO);
}

static int compare_by_order(const void *a, const void *b)
{
	const struct record *first = *(struct record *const *)a,
			    *second = *(struct record *const *)b;
	int order = series_compare(first, second);

	return order ? order : record_compare(first, second);
}

static int compare_by_time(const void *a, const void *b)
{
	const struct record *first = *(struct record *const *)a,
			    *second = *(struct record *const *)b;
	int order = COMPARE(second->time, first->time);

	return order ? order : record_compare(first, second);
}

int series_group(struct series_list *out, struct record *records, size_t count, struct error *err)
{
	struct record **pointers = calloc(2 * count + 1, sizeof(struct record *));
	size_t len = 0;

	*out = (struct series_list){ .pointers = pointers };
	if (!pointers)
		return fail_memory(err);
	for (size_t i = 0; i < count; i++)
		if (records[i].kind == RECORD_SNAPSHOT)
			pointers[len++] = &records[i];
	qsort(pointers, len, sizeof(struct record *), compare_by_order);
	memcpy(pointers + len, pointers, len * sizeof(struct record *));
	for (size_t start = 0, end = 0; start < len; start = end) {
		while (end < len && !series_compare(pointers[start], pointers[end]))
			end++;

		struct series series = { pointers + start, pointers + len + start, end - start };
		qsort(series.by_time, series.count, sizeof(struct record *), compare_by_time);
		if (array_push(&out->list, series, err))
			return -1;
	}
	return 0;
}

static int compare_to_series(const void *snapshot, const void *series)
{
	return series_compare(snapshot, ((const struct series *)series)->by_order[0]);
}

const struct series *series_of(const struct series_list *list, const struct record *snapshot)
{
	return array_find(&list->list, snapshot, compare_to_series);
}

void series_list_release(struct series_list *list)
{
	array_release(&list->list);
	free(list->pointers);
	list->pointers = NULL;
}
