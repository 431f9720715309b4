#include "snapshot/export.h"
#include "base/human.h"
#include "base/tempfile.h"
#include "cli/listing.h"
#include "cli/meter.h"
#include "cli/options.h"
#include "cli/report.h"

#include <string.h>
#include <unistd.h>

/* The file appears whole or not at all, and replaces nothing. */
static int export_to_file(struct snapshots *snapshots, const struct snapshot *snapshot,
			  struct exporting *exporting, const char *path, struct error *err)
{
	struct tempfile temp = { 0 };
	struct stat st;

	if (!lstat(path, &st))
		return fail(err, ERROR_FAILED, "%s exists; choose another name", path);
	if (tempfile_create(&temp, AT_FDCWD, path, 0600, err))
		return -1;
	((struct fd_sink *)exporting->sink)->fd = temp.fd;

	bool failed = export_tar(snapshots, snapshot, exporting, err) ||
		      tempfile_publish(&temp, path, PUBLISH_DURABLE | PUBLISH_NEW, err);
	tempfile_discard(&temp);
	return failed ? -1 : 0;
}

int main(int argc, char **argv)
{
	const char *chosen = NULL, *bucket = NULL, *output = "-";
	const struct option options[] = {
		OPTION_HOME(&chosen),
		OPTION_TEXT('o', "output", &output, "FILE",
			    "write a new file, not standard output"),
		OPTION_BUCKET(&bucket),
		{ 0 },
	};
	int count = options_parse(
		&(struct command){ "ark export [-o FILE] [SNAP [PATH]]", options, 0, 2 }, argc,
		argv);
	const char *typed = count > 1 ? argv[1] : NULL;
	bool to_file = strcmp(output, "-") != 0;
	struct fd_sink sink = fd_sink_of(STDOUT_FILENO);
	struct session session;
	struct snapshot snapshot;
	struct error err;

	if (!to_file && isatty(STDOUT_FILENO))
		usage_error("a tar file is not for a terminal; redirect it, or give -o FILE");
	session_open(&session, SESSION_READ);

	struct snapshots *snapshots = session_snapshots(&session, bucket);
	const struct home *home = session_select(&session, chosen, typed, argv[0], &snapshot);
	struct exporting exporting = { .path = typed ? session_path(&session, home, typed) : "",
				       .sink = &sink.sink,
				       .progress = meter_start() };
	if (to_file ? export_to_file(snapshots, &snapshot, &exporting, output, &err)
		    : export_tar(snapshots, &snapshot, &exporting, &err))
		die(&err);
	meter_stop();
	if (exporting.skipped)
		complain("left out %s that the snapshot skipped; `ark show` marks them",
			 human_count(exporting.skipped, "path").text);
	session_close(&session);
	return finish(exporting.skipped ? EXIT_INCOMPLETE : EXIT_DONE);
}
