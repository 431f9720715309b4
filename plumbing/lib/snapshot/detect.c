#include "object/content.h"
#include "snapshot/alarm.h"
#include "snapshot/marks.h"
#include "snapshot/settings.h"

#include <string.h>

/* A line or two may be rewritten to any length. */
#define MIN_SIZE_TO_SHRINK 64

struct detection {
	struct snapshots *snapshots;
	const struct snapshot *base;
	struct marks marks;
	struct findings open, *found;
	size_t count;
};

/* Prune may have taken the very one; then the nearest before it is best, else the oldest. */
static int find_good(struct detection *detection, int64_t written, struct id *good,
		     struct error *err)
{
	struct snapshots *snapshots = detection->snapshots;
	const struct record *base = &detection->base->record;

	*good = base->id;
	if (written == base->written)
		return 0;
	if (history_deepen(&snapshots->history, snapshots->reader, HISTORY_LIVE, err))
		return -1;
	for (size_t i = 0; i < snapshots->history.records.list.len; i++) {
		const struct record *record = &snapshots->history.records.list.at[i];

		if (record->kind != RECORD_SNAPSHOT || record->is_dropped ||
		    series_compare(record, base))
			continue;
		*good = record->id;
		if (record->written <= written)
			break;
	}
	return 0;
}

static int raise_alarm(struct detection *detection, struct finding finding, int64_t good,
		       struct error *err)
{
	if (detection->count++ >= MAX_FINDINGS)
		return 0;
	if (find_good(detection, good, &finding.good, err))
		return -1;
	for (size_t i = 0; i < detection->open.list.len; i++) {
		const struct finding *open = &detection->open.list.at[i];

		if (open->kind == finding.kind && !strcmp(open->path, finding.path) &&
		    id_equal(&open->good, &finding.good))
			return 0;
	}
	return findings_add(detection->found, finding, err);
}

/* Follows an amount, and raises an alarm if it has fallen under half; then it counts afresh. */
static int follow(struct detection *detection, const char *path, uint64_t before, uint64_t after,
		  struct error *err)
{
	struct slide fresh = { .path = path, .peak = before, .now = before };
	struct slide *known = marks_find(&detection->marks, path), *slide = known ? known : &fresh;
	struct finding finding = { .kind = after ? ALARM_SHRUNK : ALARM_EMPTIED, .path = path };

	/* A file that was deleted and made again has nothing to do with its old mark. */
	if (*path && slide->now != before)
		*slide = fresh;
	if (!*path)
		finding.kind = ALARM_FEWER_FILES;
	slide_step(slide, after, detection->base->record.written);
	if (slide_is_under_half(slide) &&
	    (finding.kind != ALARM_SHRUNK || slide->peak >= MIN_SIZE_TO_SHRINK)) {
		finding.before = slide->peak;
		finding.after = after;
		if (raise_alarm(detection, finding, slide->start, err))
			return -1;
		*slide = (struct slide){ .path = path, .peak = after, .now = after };
	}
	return known || (*path && !fresh.start) ? 0
						: array_push(&detection->marks.slides, fresh, err);
}

static int check_count(struct detection *detection, const struct capture *capture,
		       struct error *err)
{
	const struct slide *known = marks_find(&detection->marks, "");
	uint64_t now = capture->lasting_files;

	/* Plumbing and import leave no marks, and only marks tell how many files were transcripts.
	 */
	uint64_t before = known		       ? known->now
			  : capture->has_agent ? now
					       : detection->base->root.files;
	if (capture->has_agent && now > before)
		now -= smaller(now - before, capture->unread_files);
	return follow(detection, "", before, now, err);
}

static int check_json(struct detection *detection, const struct suspect *suspect, struct error *err)
{
	struct buf old = { 0 };
	bool did_parse = suspect->old.size <= SETTINGS_MAX_SIZE &&
			 !content_load(detection->snapshots->reader, &suspect->old,
				       SETTINGS_MAX_SIZE, &old, err) &&
			 json_settings_parse(buf_span(&old), !suspect->is_jsonc);
	struct finding finding = {
		ALARM_BAD_JSON, suspect->path, suspect->old.size, suspect->size, { { 0 } }
	};

	buf_release(&old);
	return did_parse ? raise_alarm(detection, finding, detection->base->record.written, err)
			 : 0;
}

static int check_suspect(struct detection *detection, const struct suspect *suspect,
			 struct error *err)
{
	struct finding gone = { .kind = ALARM_ROOT_GONE,
				.path = suspect->path,
				.before = suspect->old.size };

	if (suspect->is_gone)
		return raise_alarm(detection, gone, detection->base->record.written, err);
	if (suspect->is_bad_json && suspect->size && detection->count < MAX_FINDINGS &&
	    check_json(detection, suspect, err))
		return -1;
	return follow(detection, suspect->path, suspect->old.size, suspect->size, err);
}

int alarms_detect(struct findings *found, struct buf *marks, struct snapshots *snapshots,
		  const struct snapshot *base, const struct capture *capture, struct error *err)
{
	struct detection detection = { .snapshots = snapshots, .base = base, .found = found };
	struct slide first = { .path = "",
			       .peak = capture->lasting_files,
			       .now = capture->lasting_files };
	bool failed;

	if (base)
		failed = marks_parse(&detection.marks, base->marks, err) ||
			 alarms_open(&detection.open, snapshots, base->record.subject, err) ||
			 check_count(&detection, capture, err);
	else
		failed = array_push(&detection.marks.slides, first, err);
	for (size_t i = 0; base && i < capture->suspects.len && !failed; i++)
		failed = check_suspect(&detection, &capture->suspects.at[i], err);
	marks_encode(marks, &detection.marks);
	array_release(&detection.marks.slides);
	findings_release(&detection.open);
	return failed ? -1 : buf_check(marks, err);
}
