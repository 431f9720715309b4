#include "gc/collect.h"

#include "base/tempfile.h"
#include "gc/lock.h"
#include "gc/plan.h"
#include "gc/repack.h"
#include "gc/scan.h"
#include "gc/stamp.h"
#include "gc/survey.h"
#include "object/writer.h"
#include "store/folder.h"

#include <errno.h>

#define SWEPT_STAMP "swept" /* of the last order whose victims are known to be gone */

struct collection {
	struct survey survey;
	bool is_thorough, stays_loose;
	uint64_t last_order;
};

static uint64_t last_order_to_remove(const struct bucket *bucket)
{
	for (size_t i = bucket->orders.list.len; i-- > 0;) {
		const struct order *order = &bucket->orders.list.at[i];

		if (order->kind == ORDER_ERASE || order->kind == ORDER_DROP)
			return load_u64(order->event.bytes);
	}
	return 0;
}

/* Whatever the stamp says: the repository may have been put back from a copy. */
static bool stores_erased(const struct survey *survey)
{
	for (size_t i = 0; i < survey->erasures.list.len; i++) {
		const struct refs *absent = &survey->erasures.list.at[i].absent;

		for (size_t j = 0; j < absent->len; j++)
			if ((marks_of(&survey->inventory, &absent->at[j].id) &
			     (MARK_STORED | MARK_LIVE)) == MARK_STORED)
				return true;
	}
	return false;
}

/* A salvaged pack may hide good copies, so it goes only once all that is live has been read. */
static int scan(struct survey *survey, struct error *err)
{
	if (survey->inventory.has_salvaged)
		return scan_all(&survey->inventory, err);
	return scan_suspects(&survey->inventory, &survey->shelf->objects.doubt.objects, err);
}

static int plan(struct collection *collection, struct error *err)
{
	struct survey *survey = &collection->survey;
	struct inventory *inventory = &survey->inventory;
	const struct bucket *bucket = inventory->bucket;
	uint64_t threshold;

	if (pack_threshold_of(bucket->repository->profile, &threshold, err) || scan(survey, err) ||
	    survey_mark(survey, err))
		return -1;
	if (survey_check(survey, err))
		return fail_context(err, "nothing can be freed");
	collection->stays_loose = threshold == PACK_NEVER;
	collection->last_order = last_order_to_remove(bucket);
	collection->is_thorough =
		collection->last_order != stamp_load(bucket, SWEPT_STAMP) || stores_erased(survey);
	plan_weigh(inventory, MARK_LIVE);
	plan_waste(inventory, collection->is_thorough);
	plan_damaged(inventory);
	if (!collection->stays_loose) {
		plan_loose(inventory);
		plan_merge(inventory);
	}
	return 0;
}

static int take_step(struct survey *survey, struct rescue *rescue, struct error *err)
{
	struct shelf *shelf = survey->shelf;
	struct store *store = shelf->bucket.repository->store;

	if (rescue_objects(rescue, err) ||
	    shelf_lock_alone(shelf, survey->inventory.progress, err) ||
	    survey_catch_up(survey, err) || survey_check(survey, err) ||
	    rescue_objects(rescue, err))
		return -1;
	/* The drops and orders that this rests on must outlast a power cut. */
	if (store_rely(store, head_file(&shelf->bucket, &(struct head){ 0 }).text, err) ||
	    store_rely(store, EVENT_FOLDER "/", err) || rescue_remove(rescue, err))
		return -1;
	return objects_lock(&shelf->objects, LOCK_SHARED, err);
}

/* Half-written packs may hold erased bytes, so for those it is worth waiting. */
static int sweep(struct shelf *shelf, bool must, struct error *err)
{
	struct buf folder = { 0 };
	ref_list spared = { 0 };

	if (objects_lock(&shelf->objects, must ? LOCK_ALONE : LOCK_ALONE | LOCK_TRY, err))
		return err->number == EWOULDBLOCK ? 0 : -1;
	buf_printf(&folder, "%s/" STORE_TEMP_FOLDER, shelf->bucket.repository->store->location);

	bool failed = buf_check(&folder, err) || spared_list(&shelf->objects, true, &spared, err);
	if (!failed)
		tempfile_sweep_dead(AT_FDCWD, buf_string(&folder));
	array_release(&spared);
	buf_release(&folder);
	return failed ? -1 : 0;
}

/* The first command after a drop would otherwise have to read the whole history. */
static int warm_caches(struct shelf *shelf, struct error *err)
{
	struct history history = { 0 };
	bool failed = repack_settle(shelf, err) ||
		      history_load(&history, &shelf->reader, HISTORY_RECENT, err);

	history_release(&history);
	return failed ? -1 : 0;
}

int collect(struct shelf *shelf, struct progress *progress, struct tally *tally, struct error *err)
{
	struct collection collection = { 0 };
	struct survey *survey = &collection.survey;
	uint64_t stuck = tally->stuck_files;

	/* What newer keys sealed would look like damage. */
	if (!shelf->bucket.keys->current)
		return fail(err, ERROR_DENIED,
			    "this machine lacks the newest keys; run `ark init` to get them");

	bool failed = survey_open(survey, shelf, progress, err) || plan(&collection, err);
	struct rescue rescue = { &survey->inventory, MARK_LIVE, collection.stays_loose, tally };
	while (!failed && rescue_next_step(&rescue))
		failed = take_step(survey, &rescue, err);
	survey_close(survey);
	if (failed || warm_caches(shelf, err) || sweep(shelf, collection.is_thorough, err))
		return -1;
	if (tally->stuck_files == stuck)
		stamp_save(&shelf->bucket, SWEPT_STAMP, collection.last_order);
	return 0;
}

static int assume_dropped(struct records *records, const id_list *dropped, struct error *err)
{
	struct id_map ids = { 0 };
	int result = 0;

	for (size_t i = 0; i < dropped->len && !result; i++)
		if (!id_map_add(&ids, &dropped->at[i], NULL))
			result = fail_memory(err);
	for (size_t i = 0; i < records->list.len; i++)
		records->list.at[i].is_dropped |=
			id_map_find(&ids, &records->list.at[i].id) != NULL;
	id_map_release(&ids);
	return result;
}

int collect_estimate(struct shelf *shelf, const id_list *dropped, struct progress *progress,
		     uint64_t *bytes, struct error *err)
{
	struct collection collection = { 0 };
	struct survey *survey = &collection.survey;
	bool failed = survey_open(survey, shelf, progress, err) ||
		      assume_dropped(&survey->history.records, dropped, err) ||
		      plan(&collection, err);

	if (!failed)
		*bytes += plan_gain(&survey->inventory);
	survey_close(survey);
	return failed ? -1 : 0;
}
