/* A thread that keeps the disk busy with what is staged, so that the last sync has little to do. */
#include "base/clock.h"
#include "snapshot/restore-job.h"

#include <pthread.h>
#include <time.h>

#define PAUSE (10 * MILLISECOND)
#define FLUSH_BYTES (32 * MIB)

struct flusher {
	struct job *job;
	atomic_bool is_done;
	int result;
	struct error err;
};

static void *keep_flushing(void *argument)
{
	struct flusher *flusher = argument;
	uint64_t flushed = 0;

	/* A sync reports a failed write only once, so its result must be kept. */
	while (!flusher->is_done && !flusher->result) {
		if (flusher->job->staged_bytes - flushed < FLUSH_BYTES) {
			nanosleep(&(struct timespec){ .tv_nsec = PAUSE }, NULL);
			continue;
		}
		flushed = flusher->job->staged_bytes;
		flusher->result = job_sync(flusher->job, &flusher->err);
	}
	return NULL;
}

int job_while_flushing(struct job *job, int (*work)(struct job *, struct error *),
		       struct error *err)
{
	struct flusher flusher = { .job = job };
	pthread_t thread;

	if (job->is_small || job->plan->bytes < FLUSH_BYTES ||
	    pthread_create(&thread, NULL, keep_flushing, &flusher))
		return work(job, err);

	int result = work(job, err);
	flusher.is_done = true;
	pthread_join(thread, NULL);
	if (result || !flusher.result)
		return result;
	*err = flusher.err;
	return -1;
}
