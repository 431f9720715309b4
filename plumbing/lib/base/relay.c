#include "base/relay.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>

struct relay {
	const struct relay_steps *steps;
	void *context;
	atomic_bool has_failed;

	pthread_mutex_t taking;
	uint64_t taken;
	bool is_exhausted;

	pthread_mutex_t turn;
	pthread_cond_t turn_passed;
	uint64_t delivered;
};

static int take(struct relay *relay, unsigned worker, bool *has_batch, uint64_t *number,
		struct error *err)
{
	int result = 0;

	pthread_mutex_lock(&relay->taking);
	*has_batch = !relay->is_exhausted && !relay->has_failed;
	if (*has_batch) {
		*number = relay->taken++;
		result = relay->steps->take(relay->context, worker, &relay->is_exhausted, err);
		relay->is_exhausted |= result != 0;
	}
	pthread_mutex_unlock(&relay->taking);
	return result;
}

static void await_turn(struct relay *relay, uint64_t number)
{
	pthread_mutex_lock(&relay->turn);
	while (relay->delivered != number)
		pthread_cond_wait(&relay->turn_passed, &relay->turn);
	pthread_mutex_unlock(&relay->turn);
}

static void pass_turn(struct relay *relay)
{
	pthread_mutex_lock(&relay->turn);
	relay->delivered++;
	pthread_cond_broadcast(&relay->turn_passed);
	pthread_mutex_unlock(&relay->turn);
}

/* A failure also waits for its turn, so all that came before it is delivered and nothing after. */
static int run_batch(struct relay *relay, unsigned worker, bool *has_batch, struct error *err)
{
	uint64_t number = 0;
	int result = take(relay, worker, has_batch, &number, err);

	if (!*has_batch)
		return 0;
	if (!result)
		result = relay->steps->work(relay->context, worker, err);
	await_turn(relay, number);
	if (relay->has_failed)
		result = 0;
	else if (result || (result = relay->steps->deliver(relay->context, worker, err)))
		relay->has_failed = true;
	pass_turn(relay);
	return result;
}

static int run_worker(void *context, unsigned worker, struct error *err)
{
	for (bool has_batch = true; has_batch;)
		if (run_batch(context, worker, &has_batch, err))
			return -1;
	return 0;
}

int relay_run(const struct relay_steps *steps, void *context, struct error *err)
{
	struct relay relay = { .steps = steps,
			       .context = context,
			       .taking = PTHREAD_MUTEX_INITIALIZER,
			       .turn = PTHREAD_MUTEX_INITIALIZER,
			       .turn_passed = PTHREAD_COND_INITIALIZER };

	return parallel_run(parallel_workers(), run_worker, &relay, err);
}
