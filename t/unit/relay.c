#include "base/relay.h"
#include "files.h"

#include <stdatomic.h>
#include <time.h>

#define BATCHES 60

enum step {
	TAKE,
	WORK,
	DELIVER,
	NO_STEP
};

struct race {
	enum step failing_step;
	unsigned failing_from;
	unsigned taken, delivered, misplaced;
	unsigned held[MAX_WORKERS];
	long delays[BATCHES];
};

static int outcome(const struct race *race, enum step step, unsigned worker, struct error *err)
{
	if (step != race->failing_step || race->held[worker] < race->failing_from)
		return 0;
	return fail(err, ERROR_FAILED, "%u", race->held[worker]);
}

static int take(void *context, unsigned worker, bool *is_last, struct error *err)
{
	struct race *race = context;

	race->held[worker] = race->taken++;
	*is_last = race->taken == BATCHES;
	return outcome(race, TAKE, worker, err);
}

static int work(void *context, unsigned worker, struct error *err)
{
	const struct race *race = context;

	nanosleep(&(struct timespec){ .tv_nsec = race->delays[race->held[worker]] }, NULL);
	return outcome(race, WORK, worker, err);
}

static int deliver(void *context, unsigned worker, struct error *err)
{
	struct race *race = context;

	if (outcome(race, DELIVER, worker, err))
		return -1;
	race->misplaced += race->held[worker] != race->delivered++;
	return 0;
}

static void pick_threads(void)
{
	static const char *const counts[] = { "1", "2", "5", "16", "1000" };

	setenv("ARK_THREADS", PICK(counts), 1);
	CHECK(parallel_workers() >= 1 && parallel_workers() <= MAX_WORKERS);
}

static void all_before_the_first_failure_is_delivered_in_order(void)
{
	static const struct relay_steps steps = { take, work, deliver };
	struct error err;

	for (unsigned round = 0; round < check_rounds(80, 2000); round++) {
		struct race race = { .failing_step = (enum step)(round % 4),
				     .failing_from = (unsigned)check_below(BATCHES) };
		bool is_to_fail = race.failing_step != NO_STEP;

		for (size_t i = 0; i < BATCHES; i++)
			race.delays[i] = (long)check_below(200000);
		pick_threads();
		CHECK_INT(relay_run(&steps, &race, &err), is_to_fail ? -1 : 0);
		CHECK_INT(race.misplaced, 0);
		CHECK_INT(race.delivered, is_to_fail ? race.failing_from : BATCHES);
		CHECK(race.taken <= race.delivered + parallel_workers());
		if (is_to_fail)
			CHECK_INT(strtoul(err.message, NULL, 10), race.failing_from);
	}
}

struct tally {
	size_t failing;
	unsigned runs[1000];
	atomic_uint inside[MAX_WORKERS], clashes;
};

static int count_run(void *context, unsigned worker, size_t index, struct error *err)
{
	struct tally *tally = context;

	tally->clashes += tally->inside[worker]++;
	tally->runs[index]++;
	tally->inside[worker]--;
	return index == tally->failing ? fail(err, ERROR_SOURCE, "no") : 0;
}

static void each_job_runs_once_until_one_fails(void)
{
	struct error err;

	for (unsigned round = 0; round < 40; round++) {
		struct tally tally = { .failing = check_below(2000) };
		size_t count = round ? check_below(COUNT_OF(tally.runs)) : 0;

		pick_threads();
		if (tally.failing < count)
			CHECK_FAILS(parallel_each(count, count_run, &tally, &err), &err,
				    ERROR_SOURCE);
		else
			CHECK_OK(parallel_each(count, count_run, &tally, &err), &err);
		CHECK_INT(tally.clashes, 0);
		for (size_t i = 0; i < COUNT_OF(tally.runs); i++)
			CHECK(tally.runs[i] == (i < count) ||
			      (i > tally.failing && !tally.runs[i]));
	}
}

int main(void)
{
	RUN(all_before_the_first_failure_is_delivered_in_order);
	RUN(each_job_runs_once_until_one_fails);
	return check_done();
}
