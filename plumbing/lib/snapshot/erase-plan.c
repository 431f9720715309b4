#include "snapshot/erase.h"

#include "base/path.h"
#include "gc/survey.h"
#include "snapshot/tree.h"

#include <string.h>

enum state {
	IS_VERSION = 1, /* the content of the path in some snapshot */
	IS_INSIDE = 2,	/* that, or below it */
	IS_USED = 4,	/* by some other path or record */
	IS_SHARING = 8, /* it is used, and it or something below it is inside */
};

struct planning {
	struct erasing *erasing;
	struct snapshots *snapshots;
	const struct record *record; /* being walked */
	struct id_map states;
	struct id_map walked; /* places, and the manifests of the folders above an erased path */
	ref_list versions;
};

/* Gives *had the states from before. */
static int add_state(struct planning *planning, const struct id *id, uint8_t state, uint8_t *had,
		     struct error *err)
{
	uint8_t *states = id_map_add(&planning->states, id, NULL);

	if (!states)
		return fail_memory(err);
	*had = *states;
	*states |= state;
	return 0;
}

static int load_refs(struct planning *planning, const struct ref *ref, struct buf *bytes,
		     struct refs *refs, struct error *err)
{
	*refs = (struct refs){ 0 };
	if (!type_has_refs(ref->type))
		return 0;
	if (progress_add(planning->erasing->progress, 0, err) ||
	    object_load(planning->snapshots->reader, ref, bytes, err))
		return -1;
	return object_refs(ref, buf_span(bytes), refs, err);
}

/* What is to be erased need not be readable. */
static int mark_inside(struct planning *planning, const struct ref *ref, unsigned depth,
		       struct error *err)
{
	struct buf bytes = { 0 };
	struct refs refs = { 0 };
	uint8_t had;
	bool failed = add_state(planning, &ref->id, IS_INSIDE, &had, err) ||
		      (!(had & IS_INSIDE) && depth < REACH_MAX_DEPTH &&
		       load_refs(planning, ref, &bytes, &refs, err) && err->kind != ERROR_DAMAGED);

	for (size_t i = 0; i < refs.len && !failed; i++)
		failed = mark_inside(planning, &refs.at[i], depth + 1, err);
	buf_release(&bytes);
	return failed ? -1 : 0;
}

static int take_version(struct planning *planning, const struct entry *entry, struct error *err)
{
	struct erasing *erasing = planning->erasing;
	uint8_t had;

	erasing->snapshots++;
	erasing->pinned += planning->record->is_pinned;
	erasing->alarmed += planning->record->is_good;
	if (!entry_has_content(entry))
		return 0;
	if (add_state(planning, &entry->content.ref.id, IS_VERSION, &had, err))
		return -1;
	if (had & IS_VERSION)
		return 0;
	if (array_push(&planning->versions, entry->content.ref, err))
		return -1;
	return mark_inside(planning, &entry->content.ref, 0, err);
}

static int find_version(struct planning *planning, struct error *err)
{
	const char *path = planning->erasing->path;
	struct manifest holder = { 0 };
	const struct entry *entry = NULL;
	struct snapshot snapshot;
	bool failed;

	if (planning->record->kind != RECORD_SNAPSHOT ||
	    strcmp(planning->record->subject, planning->erasing->home))
		return 0;
	if (snapshot_parse(&snapshot, planning->record, err))
		return -1;
	/* A folder above it may have been erased before. */
	if (tree_lookup(planning->snapshots->reader, &snapshot.root, path, &holder, &entry, err))
		failed = err->kind != ERROR_DAMAGED ||
			 !snapshots_is_erased(planning->snapshots, planning->erasing->home, path);
	else
		failed =
			entry && entry->type != ENTRY_SKIPPED && take_version(planning, entry, err);
	manifest_release(&holder);
	return failed ? -1 : 0;
}

/* Adds to *shares. What an earlier order erased is passed over, and not marked. */
static int mark_used(struct planning *planning, const struct ref *ref, unsigned depth, bool *shares,
		     struct error *err)
{
	struct buf bytes = { 0 };
	struct refs refs = { 0 };
	uint8_t had;

	if (is_erased(&planning->snapshots->erasures, planning->record, &ref->id))
		return 0;
	if (depth > REACH_MAX_DEPTH)
		return fail_malformed(ref, err);
	if (add_state(planning, &ref->id, IS_USED, &had, err))
		return -1;

	bool is_sharing = had & (IS_INSIDE | IS_SHARING);
	bool failed = !(had & IS_USED) && load_refs(planning, ref, &bytes, &refs, err);
	for (size_t i = 0; i < refs.len && !failed; i++)
		failed = mark_used(planning, &refs.at[i], depth + 1, &is_sharing, err);
	buf_release(&bytes);
	*shares |= is_sharing;
	return failed || (is_sharing && add_state(planning, &ref->id, IS_SHARING, &had, err)) ? -1
											      : 0;
}

/* A folder above the path stays, in all its parts, even if it equals a version of the path. */
static int keep_manifest(struct planning *planning, const struct ref *ref, struct id_map *kept,
			 struct error *err)
{
	struct buf bytes = { 0 };
	struct refs parts;
	bool failed = load_refs(planning, ref, &bytes, &parts, err) ||
		      (!id_map_add(kept, &ref->id, NULL) && fail_memory(err));

	for (size_t i = 0; !failed && i < parts.len && manifest_is_split(buf_span(&bytes)); i++)
		failed = keep_manifest(planning, &parts.at[i], kept, err);
	buf_release(&bytes);
	return failed ? -1 : 0;
}

static int add_sharer(struct planning *planning, const char *path, struct error *err)
{
	struct erasing *erasing = planning->erasing;
	const struct sharer sharer = { planning->record->kind,
				       arena_string(&erasing->arena, planning->record->subject),
				       arena_string(&erasing->arena, path) };

	return sharer.subject && sharer.path ? array_push(&erasing->sharers, sharer, err)
					     : fail_memory(err);
}

/* Whether this is the first time that the home has this content at this path. */
static int is_first_visit(struct planning *planning, const char *path, const struct id *id,
			  bool *is_first, struct error *err)
{
	struct buf place = { 0 };
	struct id key;

	put_terminated(&place, planning->record->subject);
	put_terminated(&place, path);
	buf_add(&place, id, ID_SIZE);
	digest(key.bytes, ID_SIZE, buf_span(&place));

	bool failed = place.failed || !id_map_add(&planning->walked, &key, is_first);
	buf_release(&place);
	return failed ? fail_memory(err) : 0;
}

static int visit(void *context, const char *path, const struct entry *old,
		 const struct entry *entry, struct error *err)
{
	struct planning *planning = context;
	const struct erasing *erasing = planning->erasing;
	const char *home = planning->record->subject;
	bool is_home = !strcmp(home, erasing->home), is_folder = entry->type == ENTRY_FOLDER;
	bool shares = false, is_first;

	(void)old;
	if (!entry_has_content(entry) || (is_home && path_below(path, erasing->path)) ||
	    snapshots_is_erased(planning->snapshots, home, path))
		return TREE_SKIP;

	bool is_above = is_folder && ((is_home && path_below(erasing->path, path)) ||
				      snapshots_holds_erased(planning->snapshots, home, path));
	if (!is_above && mark_used(planning, &entry->content.ref, 0, &shares, err))
		return -1;
	/* That another file is empty too is not worth a word. */
	if (!is_above && !(shares && entry->content.size))
		return TREE_SKIP;
	if (is_first_visit(planning, path, &entry->content.ref.id, &is_first, err))
		return -1;
	if (!is_first)
		return TREE_SKIP;
	if (is_above)
		return keep_manifest(planning, &entry->content.ref, &planning->walked, err);
	return is_folder ? 0 : add_sharer(planning, path, err);
}

static int find_uses(struct planning *planning, struct error *err)
{
	const struct record *record = planning->record;
	struct snapshot snapshot;
	bool shares = false;

	if (record->kind == RECORD_SNAPSHOT)
		return snapshot_parse(&snapshot, record, err)
			       ? -1
			       : tree_diff(planning->snapshots->reader, "", NULL, &snapshot.root,
					   visit, planning, err);
	for (size_t i = 0; i < record->holds.len; i++)
		if (mark_used(planning, &record->holds.at[i], 0, &shares, err))
			return -1;
	return shares ? add_sharer(planning, "", err) : 0;
}

static int each_live(struct planning *planning, int (*step)(struct planning *, struct error *),
		     struct error *err)
{
	const struct records *records = &planning->snapshots->history.records;

	for (size_t i = 0; i < records->list.len; i++) {
		planning->record = &records->list.at[i];
		if (!planning->record->is_dropped && step(planning, err))
			return fail_context(err, "%s %s", record_kind_name(planning->record->kind),
					    id_short(&planning->record->id).text);
	}
	return 0;
}

static int compare_refs(const void *a, const void *b)
{
	return id_compare(&((const struct ref *)a)->id, &((const struct ref *)b)->id);
}

static int list_absent(const struct planning *planning, struct error *err)
{
	struct erasing *erasing = planning->erasing;

	erasing->versions = planning->versions.len;
	for (size_t i = 0; i < planning->versions.len; i++) {
		const struct ref *ref = &planning->versions.at[i];
		const uint8_t *states = id_map_find(&planning->states, &ref->id);

		if (!(*states & IS_USED) && !id_map_find(&planning->walked, &ref->id) &&
		    array_push(&erasing->absent, *ref, err))
			return -1;
	}
	array_sort(&erasing->absent, compare_refs);
	return 0;
}

static int compare_sharers(const void *a, const void *b)
{
	const struct sharer *first = a, *second = b;
	int order = COMPARE(first->kind, second->kind);

	if (!order)
		order = strcmp(first->subject, second->subject);
	return order ? order : strcmp(first->path, second->path);
}

static void sort_sharers(struct erasing *erasing)
{
	struct sharer *sharers = erasing->sharers.at;
	size_t len = 0;

	array_sort(&erasing->sharers, compare_sharers);
	for (size_t i = 0; i < erasing->sharers.len; i++)
		if (!len || compare_sharers(&sharers[len - 1], &sharers[i]))
			sharers[len++] = sharers[i];
	erasing->sharers.len = len;
}

int erasing_plan(struct erasing *erasing, struct snapshots *snapshots, struct error *err)
{
	struct planning planning = { erasing, snapshots, .states.value_size = sizeof(uint8_t) };

	erasing_release(erasing);
	progress_begin(erasing->progress, "searching the history", 0);

	bool failed = history_deepen(&snapshots->history, snapshots->reader, HISTORY_ALL, err) ||
		      history_check(&snapshots->history, snapshots->bucket, err) ||
		      each_live(&planning, find_version, err) ||
		      (planning.versions.len && each_live(&planning, find_uses, err)) ||
		      list_absent(&planning, err);
	sort_sharers(erasing);
	id_map_release(&planning.states);
	id_map_release(&planning.walked);
	array_release(&planning.versions);
	return failed ? fail_context(err, "nothing was erased") : 0;
}
