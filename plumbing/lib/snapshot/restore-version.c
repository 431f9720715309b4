#include "snapshot/restore.h"
#include "snapshot/select.h"
#include "snapshot/tree.h"

struct search {
	struct snapshots *snapshots;
	const char *path;
	const struct entry *unlike;
	struct manifest holder;
};

static int search_line(struct search *search, const char *home, struct snapshot *snapshot,
		       bool *found, struct error *err)
{
	record_list line = { 0 };
	bool failed = snapshots_line(search->snapshots, home, &line, err);

	for (size_t i = 0; !failed && !*found && i < line.len; i++) {
		const struct entry *entry;
		struct snapshot candidate;

		failed = snapshot_parse(&candidate, line.at[i], err) ||
			 tree_lookup(search->snapshots->reader, &candidate.root, search->path,
				     &search->holder, &entry, err);
		*found = !failed && entry_change(search->unlike, entry) >= CHANGE_CONTENT && entry;
		if (*found)
			failed = snapshots_keep(search->snapshots, line.at[i], snapshot, err);
	}
	array_release(&line);
	return failed ? -1 : 0;
}

int restore_find_version(struct snapshots *snapshots, const char *home, const char *path,
			 const struct snapshot *unlike, struct snapshot *snapshot, bool *found,
			 struct error *err)
{
	struct search search = { .snapshots = snapshots, .path = path };
	struct manifest holder = { 0 };

	*found = false;
	if (snapshots_is_erased(snapshots, home, path))
		return 0;

	bool failed = unlike && tree_lookup(snapshots->reader, &unlike->root, path, &holder,
					    &search.unlike, err);
	if (!failed && !(search.unlike && search.unlike->type == ENTRY_FOLDER))
		failed = search_line(&search, home, snapshot, found, err) ||
			 (!*found && snapshots->history.depth == HISTORY_RECENT &&
			  (history_deepen(&snapshots->history, snapshots->reader, HISTORY_LIVE,
					  err) ||
			   search_line(&search, home, snapshot, found, err)));
	manifest_release(&holder);
	manifest_release(&search.holder);
	return failed ? -1 : 0;
}
