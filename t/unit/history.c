#include "record/history.h"
#include "base/clock.h"
#include "record/drops.h"
#include "world.h"

#define MOST_SNAPSHOTS 1000

/* A machine's log, with times of the test's choosing, which others see only once it is shown. */
struct log {
	struct member *member;
	struct head tip, shown;
};

static struct id snapshots[MOST_SNAPSHOTS];
static size_t snapshot_count;
static int64_t now;

static void begin(struct log *a, struct log *b)
{
	*a = (struct log){ .member = world_begin("1 MiB") };
	*b = (struct log){ .member = world_join("b", "1 MiB") };
	member_reopen(a->member);
	snapshot_count = 0;
	now = clock_now() - 2000 * DAY;
}

static struct id append(struct log *log, struct record record)
{
	record.written = record.time = now += SECOND;
	return forge(log->member, record, &log->tip);
}

static void snap(struct log *log, const char *home, uint32_t flags)
{
	snapshots[snapshot_count++] = append(
		log, (struct record){ .kind = RECORD_SNAPSHOT, .subject = home, .flags = flags });
}

static struct id raise_alarm(struct log *log, const struct id *good)
{
	return append(log, (struct record){ .kind = RECORD_ALARM, .body = span_of(good, ID_SIZE) });
}

/* Asks for every snapshot to go. */
static void drop_all(struct log *log, const struct retention *retention, int64_t judged)
{
	struct buf body = { 0 };

	put_drop(&body, &(struct judgement){ .retention = retention, .now = judged }, snapshots,
		 snapshot_count);
	append(log, (struct record){ .kind = RECORD_DROP, .body = buf_span(&body) });
	buf_release(&body);
}

static void show(struct log *log)
{
	if (id_equal(&log->tip.id, &log->shown.id))
		return;
	member_flush(log->member);
	put_head(log->member, &log->tip);
	if (log->shown.number)
		remove_head(log->member, &log->shown);
	log->shown = log->tip;
}

static struct retention set_retention(struct log *log, struct retention retention)
{
	MUST(retention_set(&log->member->shelf.bucket, world.owner, &retention, ERR));
	return retention_current(&log->member->shelf.bucket);
}

static void order(struct log *log, enum order_kind kind, const struct id *id)
{
	MUST(order_for_records(&log->member->shelf.bucket, world.owner, kind, id, 1, ERR));
}

/* For each snapshot, oldest first: "k" if it is kept, else ".". */
static const char *kept(struct log *log)
{
	static char marks[MOST_SNAPSHOTS + 1];
	struct history history = { 0 };

	show(log);
	member_reopen(log->member);
	MUST(history_load(&history, &log->member->shelf.reader, HISTORY_LIVE, ERR));
	for (size_t i = 0; i < snapshot_count; i++)
		marks[i] = records_find(&history.records, &snapshots[i]) ? 'k' : '.';
	marks[snapshot_count] = '\0';
	history_release(&history);
	return marks;
}

static void a_drop_takes_only_what_the_retention_lets_go(void)
{
	struct log a, b;

	begin(&a, &b);
	for (unsigned i = 0; i < 6; i++)
		snap(&a, "home", i == 1 ? RECORD_PINNED : 0);
	snap(&a, "other", 0);
	snap(&a, "home", RECORD_UNDO);

	struct id alarm = raise_alarm(&a, &snapshots[2]);
	struct retention two = set_retention(&a, (struct retention){ .keep[RULE_LAST] = 2 });
	drop_all(&b, &two, now);
	show(&b);
	CHECK_STRING(kept(&a), ".kk.kkkk");
	order(&a, ORDER_UNPIN, &snapshots[1]);
	order(&a, ORDER_DROP, &alarm);
	order(&a, ORDER_DROP, &snapshots[6]);
	CHECK_STRING(kept(&a), "....kk.k");
	/* Later snapshots do not widen it, and a later policy does not undo it. */
	snap(&a, "home", 0);
	set_retention(&a, (struct retention){ .keep[RULE_LAST] = 100 });
	CHECK_STRING(kept(&a), "....kk.kk");
}

static void forged_drops_are_not_honoured(void)
{
	struct log a, b;

	begin(&a, &b);
	now = clock_now() - HOUR;
	for (unsigned i = 0; i < 14; i++)
		snap(&a, "home", 0);

	struct retention usual = retention_current(&a.member->shelf.bucket);
	drop_all(&b, &usual, now);
	drop_all(&b, &usual, now + 400 * DAY);
	drop_all(&b, &usual, INT64_MAX);
	drop_all(&b, &usual, INT64_MIN);
	drop_all(&b, &(struct retention){ .event = { { 1 } } }, now);
	drop_all(&b, &(struct retention){ .event = b.member->repository.ledger.events.at[0].id },
		 now);
	append(&b, (struct record){ .kind = RECORD_DROP, .body = span_of(snapshots, 20) });
	show(&b);
	CHECK_STRING(kept(&a), "kkkkkkkkkkkkkk");
}

static void calendar_rules_keep_the_newest_of_each_period(void)
{
	struct log a, b;

	begin(&a, &b);
	now = 1609459200 * SECOND - 5 * DAY; /* Sunday, 27 December 2020 */
	for (unsigned i = 0; i < 20; i++, now += 12 * HOUR)
		snap(&a, "home", 0);

	struct retention retention = set_retention(
		&a, (struct retention){
			    .keep = { [RULE_DAILY] = 2, [RULE_WEEKLY] = 2, [RULE_YEARLY] = 3 } });
	drop_all(&a, &retention, now);
	CHECK_STRING(kept(&a), "k........k.....k.k.k");
}

static void a_snapshot_that_arrives_after_its_drop_is_dropped(void)
{
	struct log a, b;

	begin(&a, &b);
	snap(&b, "home", 0);
	snap(&b, "home", 0);

	struct retention one = set_retention(&a, (struct retention){ 0 });
	drop_all(&a, &one, now);
	CHECK_STRING(kept(&a), "..");
	show(&b);
	CHECK_STRING(kept(&a), ".k");
}

static size_t count_newer(const struct records *live, const struct record *snapshot)
{
	size_t count = 0;

	for (const struct record *other = live->list.at; other < snapshot; other++)
		count += other->kind == RECORD_SNAPSHOT && !other->is_dropped &&
			 !series_compare(other, snapshot);
	return count;
}

static void check_view(struct member *member, enum history_depth depth)
{
	struct history all = { 0 }, view = { 0 };
	size_t at = 0, live = 0, accounted = 0;

	MUST(history_load(&view, &member->shelf.reader, depth, ERR));
	MUST(history_load(&all, &member->shelf.reader, HISTORY_ALL, ERR));
	for (size_t i = 0; i < all.records.list.len; i++) {
		const struct record *record = &all.records.list.at[i];

		live += !record->is_dropped && record->kind != RECORD_DROP;
		if (record->is_dropped || record->kind == RECORD_DROP ||
		    (view.depth == HISTORY_RECENT && record->kind == RECORD_SNAPSHOT &&
		     !record->is_good && count_newer(&all.records, record) >= RECENT_COUNT))
			continue;
		if (!CHECK(at < view.records.list.len))
			break;

		const struct record *seen = &view.records.list.at[at++];
		accounted += 1 + (size_t)seen->left_out;
		CHECK(id_equal(&seen->id, &record->id) && seen->is_pinned == record->is_pinned &&
		      seen->is_good == record->is_good);
	}
	CHECK_INT(view.records.list.len, at);
	CHECK_INT(accounted, live);
	history_release(&all);
	history_release(&view);
}

static void take_random_step(struct log *log, const struct retention *retention)
{
	const struct id *some = &snapshots[check_below(snapshot_count)];
	size_t step = check_below(40);

	now += (int64_t)check_below(12) * HOUR;
	if (step < 2)
		drop_all(log, retention, now);
	else if (step < 4)
		raise_alarm(log, some);
	else if (step < 6)
		order(log, step == 4 ? ORDER_DROP : ORDER_UNPIN, some);
	else
		for (size_t count = 1 + check_below(2); count--;)
			snap(log, check_below(5) ? "home" : "other",
			     check_below(9) ? 0 : RECORD_PINNED);
}

static void views_kept_up_to_date_equal_a_full_read(void)
{
	for (unsigned round = 0; round < check_rounds(1, 10); round++) {
		struct log logs[3];

		begin(&logs[0], &logs[1]);
		snap(&logs[0], "home", 0);
		logs[2] = logs[0]; /* a clone, whose log forks */
		snap(&logs[0], "home", 0);
		snap(&logs[2], "home", 0);

		struct retention retention = set_retention(
			&logs[0],
			(struct retention){
				.keep = { [RULE_LAST] = RECENT_COUNT + 4, [RULE_WEEKLY] = 2 } });
		for (unsigned step = 0; step < 150; step++) {
			take_random_step(&logs[check_below(3)], &retention);
			show(&logs[check_below(3)]);
			if (step % 2)
				continue;
			member_flush(logs[0].member);
			member_reopen(logs[0].member);
			check_view(logs[0].member, check_below(2) ? HISTORY_RECENT : HISTORY_LIVE);
		}
	}
}

int main(void)
{
	RUN(a_drop_takes_only_what_the_retention_lets_go);
	RUN(forged_drops_are_not_honoured);
	RUN(calendar_rules_keep_the_newest_of_each_period);
	RUN(a_snapshot_that_arrives_after_its_drop_is_dropped);
	RUN(views_kept_up_to_date_equal_a_full_read);
	return world_done();
}
