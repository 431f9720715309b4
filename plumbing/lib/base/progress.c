#include "base/progress.h"

void progress_begin(struct progress *progress, const char *phase, uint64_t total)
{
	if (!progress)
		return;
	progress->done = 0;
	progress->total = total;
	progress->phase = phase;
	if (progress->show)
		progress->show(progress);
}

int progress_add(struct progress *progress, uint64_t bytes, struct error *err)
{
	if (!progress)
		return 0;
	if (progress->show) {
		progress->done += bytes;
		progress->show(progress);
	}
	return progress->cancelled ? fail(err, ERROR_CANCELLED, "interrupted") : 0;
}
