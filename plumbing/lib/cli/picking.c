#include "cli/picking.h"

#include "base/human.h"
#include "cli/print.h"
#include "cli/report.h"
#include "gc/space.h"

#include <stdio.h>

static bool has_picked(const struct picking *picking, const struct id *id)
{
	for (size_t i = 0; i < picking->ids.len; i++)
		if (id_equal(&picking->ids.at[i], id))
			return true;
	return false;
}

void picking_select(struct picking *picking, struct session *session, char *const *names)
{
	session_snapshots(session, picking->bucket);
	for (; *names; names++) {
		struct snapshot snapshot;
		struct error err;

		session_select(session, picking->home, NULL, *names, &snapshot);
		if (!has_picked(picking, &snapshot.record.id) &&
		    (array_push(&picking->ids, snapshot.record.id, &err) ||
		     array_push(&picking->snapshots, snapshot, &err)))
			die(&err);
	}
}

void picking_print(const struct picking *picking, const struct snapshot *snapshot,
		   const char *action)
{
	const struct record *record = &snapshot->record;

	if (picking->json) {
		json_t *object = json_pack("{sssssI}", "id", id_hex(&record->id).text, "action",
					   action, "files", (json_int_t)snapshot->root.files);

		json_with_time(object, "time", record->time);
		json_with_bytes(object, "label", snapshot->label);
		print_json(json_with_bytes(object, "home", record->subject));
		return;
	}
	printf("%s  %s  %s  ", action, id_short(&record->id).text, human_time(record->time).text);
	print_name(record->subject);
	printf("  %s%s", human_count(snapshot->root.files, "file").text,
	       *snapshot->label ? "  " : "");
	print_name(snapshot->label);
	putchar('\n');
}

void picking_order(const struct picking *picking, struct session *session, enum order_kind kind)
{
	const struct identity *owner = session_owner(session);
	struct bucket *bucket = &session_shelf(session, picking->bucket)->bucket;
	struct error err;

	reserve_spend(&session->repository);
	if (order_for_records(bucket, owner, kind, picking->ids.at, picking->ids.len, &err))
		die(&err);
	reserve_keep(&session->repository);
}

void picking_release(struct picking *picking)
{
	array_release(&picking->ids);
	array_release(&picking->snapshots);
}
