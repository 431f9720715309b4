#include "base/descent.h"

#include "base/file.h"

#include <errno.h>
#include <string.h>

static bool leads_through(const struct descent *descent, struct span folder, size_t end)
{
	return end <= folder.len && (end == folder.len || folder.data[end] == '/') &&
	       !memcmp(descent->path.data, folder.data, end);
}

static int deepest(const struct descent *descent)
{
	return descent->depth ? descent->open[descent->depth - 1].fd : descent->top;
}

static int step_down(struct descent *descent, size_t start, size_t end)
{
	char *path = (char *)descent->path.data;

	if (span_equal(span_of(path + start, end - start), span_of_string(".."))) {
		errno = EINVAL;
		return -1;
	}
	path[end] = '\0';

	int fd = openat(deepest(descent), path + start, OPEN_FOLDER | O_NOFOLLOW);
	path[end] = '/';
	if (fd < 0)
		return -1;
	if (descent->depth == DESCENT_KEPT)
		close_fd(&descent->open[--descent->depth].fd);
	descent->open[descent->depth].fd = fd;
	descent->open[descent->depth++].end = end;
	return 0;
}

int descent_open(struct descent *descent, struct span folder)
{
	while (descent->depth &&
	       !leads_through(descent, folder, descent->open[descent->depth - 1].end))
		close_fd(&descent->open[--descent->depth].fd);

	size_t start = descent->depth ? descent->open[descent->depth - 1].end + 1 : 0;
	descent->path.len = 0;
	buf_add(&descent->path, folder.data, folder.len);
	if (descent->path.failed) {
		descent_release(descent);
		errno = ENOMEM;
		return -1;
	}
	while (start < folder.len) {
		const uint8_t *slash = memchr(folder.data + start, '/', folder.len - start);
		size_t end = slash ? (size_t)(slash - folder.data) : folder.len;

		if (step_down(descent, start, end))
			return -1;
		start = end + 1;
	}
	return deepest(descent);
}

int descent_open_parent(struct descent *descent, const char *path)
{
	const char *slash = strrchr(path, '/');

	return descent_open(descent, span_of(path, slash ? (size_t)(slash - path) : 0));
}

void descent_release(struct descent *descent)
{
	while (descent->depth)
		close_fd(&descent->open[--descent->depth].fd);
	buf_release(&descent->path);
}
