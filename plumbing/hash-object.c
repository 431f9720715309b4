#include "base/file.h"
#include "cli/input.h"
#include "cli/options.h"
#include "cli/plumbing.h"
#include "cli/report.h"
#include "object/content.h"

#include <unistd.h>

static struct plumbing plumbing;

/* Small files are not worth threads. */
static void hash(int fd, const char *name)
{
	static struct buf bytes;
	struct fd_source source = fd_source_of(fd, name);
	struct piece content;
	struct stat info;
	struct error err;
	bool is_small = !fstat(fd, &info) && S_ISREG(info.st_mode) &&
			(uint64_t)info.st_size < LARGE_CONTENT / 2;

	if (is_small ? fd_load(fd, name, LARGE_CONTENT, &bytes, &err) ||
			       content_put(plumbing.writer, 0, buf_span(&bytes), &content, &err)
		     : content_store(plumbing.writer, &source.source, 0, NULL, &content, &err))
		die(&err);
	plumbing_add(&plumbing, &content.ref);
}

static void hash_path(const char *path)
{
	int fd = open(path, O_RDONLY | O_NOCTTY | O_CLOEXEC);
	struct error err;

	if (fd < 0) {
		error_set_errno(&err, "cannot open %s", path);
		die(&err);
	}
	hash(fd, path);
	close(fd);
}

int main(int argc, char **argv)
{
	bool store = false, from_input = false, paths = false, nul = false;
	const char *bucket = NULL;
	const struct option options[] = {
		OPTION_FLAG('w', NULL, &store, "store the content"),
		OPTION_FLAG(0, "stdin", &from_input, "take the content from standard input"),
		OPTION_FLAG(0, "stdin-paths", &paths, "take the files' names from standard input"),
		OPTION_FLAG('z', NULL, &nul, "those names end with NUL"),
		OPTION_BUCKET(&bucket),
		{ 0 },
	};
	int count = options_parse(
		&(struct command){ "ark-hash-object [-w] [--stdin | --stdin-paths [-z]] [FILE...]",
				   options, 0, ANY_NUMBER },
		argc, argv);

	if ((from_input && paths) || (!from_input && !paths && !count))
		usage_error("give files, or one of --stdin and --stdin-paths");
	plumbing_open(&plumbing, bucket, store ? WRITE_STORE : WRITE_NOTHING);
	if (from_input)
		hash(STDIN_FILENO, "standard input");
	for (int i = 0; i < count; i++)
		hash_path(argv[i]);
	for (char *item; paths && (item = input_next(nul));)
		hash_path(input_name(item, nul));
	return plumbing_finish(&plumbing, EXIT_DONE);
}
