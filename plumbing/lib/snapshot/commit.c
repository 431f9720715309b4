#include "snapshot/commit.h"

#include "record/publish.h"
#include "snapshot/home.h"

#include <string.h>

int snapshot_commit(struct writer *writer, struct snapshot *snapshot, const struct record *before,
		    size_t count, struct error *err)
{
	struct record *records = calloc(count + 1, sizeof(*records));
	struct buf body = { 0 };

	if (!records)
		return fail_memory(err);
	snapshot_encode(snapshot, &body);
	if (count)
		memcpy(records, before, count * sizeof(*records));
	records[count] = snapshot->record;

	bool failed = home_name_check(snapshot->record.subject, err) ||
		      label_check(snapshot->label, err) || buf_check(&body, err) ||
		      records_publish(writer, records, count + 1, err);
	snapshot->record = records[count];
	snapshot->record.body = span_of("", 0);
	snapshot->record.is_pinned = snapshot->record.flags & RECORD_PINNED;
	buf_release(&body);
	free(records);
	return failed ? -1 : 0;
}
