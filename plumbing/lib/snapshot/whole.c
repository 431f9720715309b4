#include "snapshot/whole.h"

#include "object/spared.h"

struct check {
	struct object_reader *reader;
	struct writer *writer;
	struct id_map visited;
	ref_list waiting;
};

static int check_object(struct check *check, const struct ref *ref, struct error *err)
{
	struct refs refs = { 0 };
	struct span bytes;
	bool is_new;

	if (!id_map_add(&check->visited, &ref->id, &is_new))
		return fail_memory(err);
	if (!is_new)
		return 0;
	if (writer_rely(check->writer, ref, err) ||
	    (type_has_refs(ref->type) &&
	     (object_read(check->reader, ref, &bytes, err) || object_refs(ref, bytes, &refs, err))))
		return -1;
	for (size_t i = 0; i < refs.len; i++)
		if (array_push(&check->waiting, refs.at[i], err))
			return -1;
	return 0;
}

int tree_check_whole(struct object_reader *reader, struct writer *writer, struct entry *folder,
		     struct error *err)
{
	struct check check = { .reader = reader, .writer = writer };
	struct manifest manifest = { 0 };
	struct span bytes;
	uint8_t type = 0;
	bool failed = object_read_any(reader, &folder->content.ref.id, &type, &bytes, err);

	if (!failed && type != OBJECT_MANIFEST)
		return fail(err, ERROR_USAGE, "%s is a %s, not a manifest",
			    id_short(&folder->content.ref.id).text, type_name(type));
	folder->content.ref.type = OBJECT_MANIFEST;
	failed = failed || array_push(&check.waiting, folder->content.ref, err);
	while (!failed && check.waiting.len) {
		struct ref ref = check.waiting.at[--check.waiting.len];

		failed = check_object(&check, &ref, err);
	}
	failed = failed || manifest_load(&manifest, reader, &folder->content.ref, err);
	entries_total(manifest.entries.at, manifest.entries.len, folder);
	manifest_release(&manifest);
	id_map_release(&check.visited);
	array_release(&check.waiting);
	return failed ? -1 : 0;
}
