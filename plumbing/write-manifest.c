#include "base/path.h"
#include "cli/entry-line.h"
#include "cli/input.h"
#include "cli/options.h"
#include "cli/plumbing.h"
#include "object/content.h"
#include "snapshot/import-tree.h"
#include "snapshot/tree.h"
#include "snapshot/whole.h"

#include <string.h>

static struct plumbing plumbing;
static struct import_tree tree;
static bool nul;

static int check_path(const char *path, struct error *err)
{
	char name[ENTRY_MAX_NAME + 2];
	size_t depth = 0;

	for (const char *rest = path;; rest++) {
		size_t len = strcspn(rest, "/");

		snprintf(name, sizeof(name), "%.*s", (int)smaller(len, sizeof(name)), rest);
		if (!is_entry_name(name) || ++depth > TREE_MAX_DEPTH)
			return fail(err, ERROR_USAGE, "%s is no plain relative path", path);
		rest += len;
		if (!*rest)
			return 0;
	}
}

/* Types and sizes come from the objects. A folder's is checked once it is known to be needed. */
static int look_up_file(struct entry *entry, struct error *err)
{
	struct object_reader *reader = &plumbing.session.shelf.reader;
	struct ref *ref = &entry->content.ref;
	struct span bytes;

	if (object_read_any(reader, &ref->id, &ref->type, &bytes, err))
		return -1;
	entry->content.size = bytes.len;
	if (ref->type == OBJECT_LIST)
		return content_measure(reader, &entry->content, err);
	if (ref->type != OBJECT_BLOB)
		return fail(err, ERROR_USAGE, "a %s is no file's content", type_name(ref->type));
	return 0;
}

static int take_names(char *names, struct entry *entry, const char **path, struct error *err)
{
	char *target = nul ? NULL : strchr(names, '\t');

	if (target)
		*target++ = '\0';
	*path = input_name(names, nul);
	if (nul && entry->type == ENTRY_SYMLINK)
		target = input_next(true);
	entry->target = target ? input_name(target, nul) : "";
	if ((entry->type == ENTRY_SYMLINK) != (*entry->target != '\0'))
		return fail(err, ERROR_USAGE, "a symlink has a target, and nothing else has");
	return check_path(*path, err);
}

static int add_line(struct buf *line, struct error *err)
{
	char *fields = (char *)buf_string(line), *names = strchr(fields, '\t');
	size_t known = tree.by_path.len;
	struct entry entry;
	const char *path;

	if (!names)
		return fail(err, ERROR_USAGE, "a tab comes between the fields and the path");
	*names++ = '\0';
	if (entry_fields_parse(&entry, fields, err) || take_names(names, &entry, &path, err) ||
	    (entry.type == ENTRY_FILE && look_up_file(&entry, err)) ||
	    import_tree_add(&tree, &plumbing.session.shelf.bucket, path, &entry, "", err))
		return -1;
	return tree.by_path.len > known ? 0 : fail(err, ERROR_USAGE, "%s comes twice", path);
}

static int take_stored_folder(struct writer *writer, struct entry *folder, struct error *err)
{
	return tree_check_whole(&plumbing.session.shelf.reader, writer, folder, err);
}

int main(int argc, char **argv)
{
	const char *bucket = NULL;
	const struct option options[] = { OPTION_NUL(&nul), OPTION_BUCKET(&bucket), { 0 } };
	struct buf line = { 0 };
	struct error err;
	size_t number = 1;

	options_parse(&(struct command){ "ark-write-manifest [-z] <ENTRIES", options, 0, 0 }, argc,
		      argv);
	plumbing_open(&plumbing, bucket, WRITE_STORE);
	for (const char *item; (item = input_next(nul)); number++) {
		line.len = 0;
		buf_add_string(&line, item);
		if (buf_check(&line, &err) || add_line(&line, &err)) {
			error_add_context(&err, "entry %zu", number);
			die(&err);
		}
	}
	tree.take_stored_folder = take_stored_folder;
	if (import_tree_store(&tree, plumbing.writer, &err))
		die(&err);
	plumbing_add(&plumbing, &tree.root.content.ref);
	import_tree_release(&tree);
	buf_release(&line);
	return plumbing_finish(&plumbing, EXIT_DONE);
}
