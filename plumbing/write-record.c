#include "base/clock.h"
#include "cli/input.h"
#include "cli/options.h"
#include "cli/plumbing.h"
#include "snapshot/commit.h"
#include "snapshot/whole.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static struct plumbing plumbing;

/* A manifest does not describe its own folder, so the home's folder does, if there is one. */
static struct entry root_for(const struct home *home)
{
	struct stat info = { .st_mode = 0700, .st_uid = geteuid(), .st_gid = getegid() };

	if (!home->folder || stat(home->folder, &info))
		info.st_mtim.tv_sec = clock_now() / SECOND;
	return (struct entry){ .type = ENTRY_FOLDER,
			       .mode = info.st_mode & 07777,
			       .user = info.st_uid,
			       .group = info.st_gid,
			       .seconds = info.st_mtim.tv_sec,
			       .nanoseconds = (uint32_t)info.st_mtim.tv_nsec };
}

static void write_snapshot(const struct home *home, const char *manifest, const char *label,
			   bool pin)
{
	struct snapshot snapshot = { .record = { .subject = home->name,
						 .flags = pin ? RECORD_PINNED : 0 },
				     .root = root_for(home),
				     .label = label,
				     .folder = home->folder };
	struct error err;

	snapshot.root.content.ref.id = plumbing_id(manifest);
	if (tree_check_whole(&plumbing.session.shelf.reader, plumbing.writer, &snapshot.root,
			     &err) ||
	    snapshot_commit(plumbing.writer, &snapshot, NULL, 0, &err))
		die(&err);
	puts(id_hex(&snapshot.record.id).text);
	fflush(stdout);
}

int main(int argc, char **argv)
{
	const char *chosen = NULL, *label = NULL, *bucket = NULL;
	bool pin = false, batch = false;
	const struct option options[] = {
		OPTION_TEXT('C', "home", &chosen, "HOME", "the home, or a name for a new one"),
		OPTION_TEXT('m', "label", &label, "LABEL", "name the snapshot"),
		OPTION_FLAG(0, "pin", &pin, "keep it from every prune"),
		OPTION_FLAG(0, "stdin", &batch, "a snapshot for each line: MANIFEST [LABEL]"),
		OPTION_BUCKET(&bucket),
		{ 0 },
	};
	int count =
		options_parse(&(struct command){ "ark-write-record [-C HOME] [-m LABEL] MANIFEST\n"
						 "ark-write-record [-C HOME] --stdin",
						 options, 0, 1 },
			      argc, argv);
	const struct home *home;
	struct error err;

	if (batch == !!count)
		usage_error("give a manifest's id, or --stdin");
	plumbing_open(&plumbing, bucket, WRITE_STORE);
	session_snapshots(&plumbing.session, bucket);

	const struct home named = { .name = chosen };
	if (homes_choose(&plumbing.session.homes, chosen, NULL, &home, &err)) {
		if (!chosen || home_name_check(chosen, &err))
			die(&err);
		home = &named;
	}
	if (count)
		write_snapshot(home, argv[0], label, pin);
	for (char *item; batch && (item = input_next(false));) {
		char *own_label = strchr(item, ' ');

		if (own_label)
			*own_label++ = '\0';
		write_snapshot(home, item, own_label ? own_label : label, pin);
	}
	return plumbing_finish(&plumbing, EXIT_DONE);
}
