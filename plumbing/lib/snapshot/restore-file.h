/* A new file as a sink. It starts the disk early, and can keep zeros as holes. */
#ifndef ARK_SNAPSHOT_RESTORE_FILE_H
#define ARK_SNAPSHOT_RESTORE_FILE_H

#include "base/source.h"

struct file_sink {
	struct sink sink;
	int fd;
	uint64_t offset;
	uint64_t position; /* of the descriptor: less than `offset` after a hole */
	uint64_t started;  /* what is before this is on its way to the disk */
};

struct file_sink file_sink_of(int fd, bool is_sparse);

/* Gives the file its length, if it ends in a hole. */
int file_sink_finish(struct file_sink *file, struct error *err);

#endif
