#include "cli/listing.h"
#include "cli/options.h"
#include "cli/report.h"

#include <unistd.h>

struct screen {
	struct sink sink;
	struct buf pending;
};

/* Shows whole lines where it can, because half a character would be shown as escapes. */
static int write_to_screen(struct sink *sink, struct span bytes, struct error *err)
{
	struct buf *pending = &((struct screen *)sink)->pending;
	size_t lines = bytes.len;

	while (lines && bytes.data[lines - 1] != '\n')
		lines--;
	buf_add(pending, bytes.data, lines);
	if (lines || pending->len > MIB) {
		print_text(buf_span(pending));
		pending->len = 0;
	}
	buf_add(pending, bytes.data + lines, bytes.len - lines);
	return buf_check(pending, err);
}

int main(int argc, char **argv)
{
	const char *chosen = NULL, *bucket = NULL;
	const struct option options[] = { OPTION_HOME(&chosen), OPTION_BUCKET(&bucket), { 0 } };
	struct screen screen = { .sink.write = write_to_screen };
	struct fd_sink file = fd_sink_of(STDOUT_FILENO);
	struct session session;
	struct snapshot snapshot;
	struct error err;

	options_parse(&(struct command){ "ark cat PATH [SNAP]", options, 1, 2 }, argc, argv);
	session_open(&session, SESSION_READ);

	struct snapshots *snapshots = session_snapshots(&session, bucket);
	const struct home *home = session_select(&session, chosen, argv[0], argv[1], &snapshot);
	if (browse_read(snapshots, &snapshot, session_path(&session, home, argv[0]),
			isatty(STDOUT_FILENO) ? &screen.sink : &file.sink, NULL, &err))
		die(&err);
	print_text(buf_span(&screen.pending));
	buf_release(&screen.pending);
	session_close(&session);
	return finish(EXIT_DONE);
}
