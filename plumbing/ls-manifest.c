#include "cli/entry-line.h"
#include "cli/input.h"
#include "cli/options.h"
#include "cli/plumbing.h"
#include "snapshot/select.h"
#include "snapshot/tree.h"

#include <string.h>

static struct session session;
static const char *chosen, *bucket, *home, *top;
static bool recursive, nul;

static int print_entry(void *context, const char *path, const struct entry *old,
		       const struct entry *entry, struct error *err)
{
	(void)context;
	(void)old;
	(void)err;
	if (home && snapshots_is_erased(&session.snapshots, home, path)) {
		print_entry_line(&(struct entry){ .type = ENTRY_SKIPPED }, path, nul);
		return TREE_SKIP;
	}
	if (entry->type == ENTRY_FOLDER && !strcmp(path, top))
		return 0;
	print_entry_line(entry, path, nul);
	return recursive ? 0 : TREE_SKIP;
}

/* A manifest's id, or any name of a snapshot. */
static struct entry root_of(const char *name)
{
	struct entry root = { .type = ENTRY_FOLDER };
	struct ref *ref = &root.content.ref;
	struct snapshot snapshot;
	struct span bytes;
	struct error err;

	home = NULL;
	if (hex_parse_all(name, ref->id.bytes, ID_SIZE)) {
		if (object_read_any(&session.shelf.reader, &ref->id, &ref->type, &bytes, &err))
			die(&err);
		if (ref->type == OBJECT_MANIFEST)
			return root;
		if (ref->type != OBJECT_RECORD)
			die_with(EXIT_FAILED, "%s is a %s, not a manifest", name,
				 type_name(ref->type));
	}
	session_snapshots(&session, bucket);
	home = session_select(&session, chosen, NULL, name, &snapshot)->name;
	return snapshot.root;
}

static void list(const char *name, const char *path)
{
	struct object_reader *reader = &session.shelf.reader;
	struct entry root = root_of(name);
	struct manifest holder = { 0 };
	const struct entry *entry;
	struct error err;

	top = session_path(&session, &(struct home){ .name = name }, path);
	if (tree_lookup(reader, &root, top, &holder, &entry, &err) ||
	    tree_diff(reader, top, NULL, entry, print_entry, NULL, &err))
		die(&err);
	if (!entry)
		die_with(EXIT_FAILED, "there is no %s in %s", path, name);
	manifest_release(&holder);
}

int main(int argc, char **argv)
{
	bool batch = false;
	const struct option options[] = {
		OPTION_FLAG('r', NULL, &recursive, "list what is in the folders too"),
		OPTION_FLAG(0, "stdin", &batch, "list each manifest named on standard input"),
		OPTION_NUL(&nul),
		OPTION_HOME(&chosen),
		OPTION_BUCKET(&bucket),
		{ 0 },
	};
	int count = options_parse(&(struct command){ "ark-ls-manifest [-r] [-z] ID [PATH]\n"
						     "ark-ls-manifest [-r] [-z] --stdin",
						     options, 0, 2 },
				  argc, argv);

	if (batch == !!count)
		usage_error("give an id, or --stdin");
	session_open(&session, SESSION_READ);
	session_shelf(&session, bucket);
	if (count)
		list(argv[0], count > 1 ? argv[1] : ".");
	for (const char *item; batch && (item = input_next(nul)); fflush(stdout)) {
		list(item, ".");
		print_last_field("", nul);
	}
	session_close(&session);
	return finish(EXIT_DONE);
}
