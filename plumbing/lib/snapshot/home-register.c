#include "base/file.h"
#include "base/path.h"
#include "snapshot/home.h"
#include "snapshot/select.h"

#include <string.h>

/* Leaves room for the number that makes a name unique. */
#define MAX_DERIVED_NAME (HOME_MAX_NAME - 12)

int home_name_check(const char *name, struct error *err)
{
	size_t len = 0;

	while ((uint8_t)name[len] >= ' ' && name[len] != 0x7f)
		len++;
	if (name[len] || len > HOME_MAX_NAME || !is_entry_name(name))
		return fail(err, ERROR_USAGE,
			    "a home's name has 1 to %d bytes, with no slash or control character",
			    HOME_MAX_NAME);
	return 0;
}

static int set(struct profile *profile, const char *name, const char *field, const char *value,
	       struct error *err)
{
	struct buf key = { 0 };

	home_key(&key, name, field);

	bool failed = buf_check(&key, err) || profile_make(profile, err) ||
		      config_set(&profile->config, buf_string(&key), value, err);
	buf_release(&key);
	return failed ? -1 : 0;
}

/* Another machine's home of that name is taken to be this one's twin, and shares the name. */
static bool is_taken(const struct homes *homes, const struct snapshots *snapshots, const char *name,
		     const char *folder)
{
	const struct home *home = homes_named(homes, name);
	struct snapshot snapshot;
	struct error ignored;

	if (home && home->folder)
		return true;
	for (size_t i = 0; snapshots && i < snapshots->history.records.list.len; i++) {
		const struct record *record = &snapshots->history.records.list.at[i];

		if (!strcmp(record->subject, name) && snapshots_is_own(snapshots, record) &&
		    !(record->flags & RECORD_UNDO) && !snapshot_parse(&snapshot, record, &ignored))
			return strcmp(snapshot.folder, folder) != 0;
	}
	return false;
}

static void derive_name(struct buf *name, const struct homes *homes,
			const struct snapshots *snapshots, const char *folder)
{
	const char *last = path_last(folder);
	struct error ignored;

	last += strspn(last, ".");
	if (strlen(last) > MAX_DERIVED_NAME || home_name_check(last, &ignored))
		last = "home";
	buf_add_string(name, last);
	for (unsigned count = 2;
	     !name->failed && is_taken(homes, snapshots, buf_string(name), folder); count++) {
		name->len = 0;
		buf_printf(name, "%s-%u", last, count);
	}
}

static int add_new(struct homes *homes, struct profile *profile, const struct snapshots *snapshots,
		   const char *folder, bool remember, struct error *err)
{
	struct buf name = { 0 }, key = { 0 };

	derive_name(&name, homes, snapshots, folder);

	const struct home *known = homes_named(homes, buf_string(&name));
	struct home home = {
		arena_copy(&homes->arena, buf_span(&name)), arena_string(&homes->arena, folder),
		profile_setting(profile, home_key(&key, buf_string(&name), "roots"), NULL)
	};
	bool is_whole = !name.failed && !key.failed && home.name && home.folder;
	buf_release(&name);
	buf_release(&key);
	if (!is_whole)
		return fail_memory(err);
	if (remember && set(profile, home.name, "path", folder, err))
		return -1;
	if (!known)
		return array_push(&homes->list, home, err);
	homes->list.at[known - homes->list.at] = home;
	return 0;
}

/* Another process may be naming this folder, or taking this name, right now. */
static int add_remembered(struct homes *homes, struct profile *profile,
			  const struct snapshots *snapshots, const char *folder, struct error *err)
{
	int lock = profile_lock(profile, "homes", LOCK_ALONE, err);
	struct profile current = { 0 };
	bool failed =
		lock < 0 || profile_open(&current, err) ||
		homes_load(homes, &current, snapshots ? &snapshots->history : NULL, err) ||
		(!homes_at(homes, folder) && add_new(homes, profile, snapshots, folder, true, err));

	profile_close(&current);
	close_fd(&lock);
	return failed ? -1 : 0;
}

int home_of_folder(struct homes *homes, struct profile *profile, const struct snapshots *snapshots,
		   const char *folder, bool remember, const struct home **home, struct error *err)
{
	struct buf real = { 0 };
	int result = path_resolve(&real, NULL, folder, err);

	if (!result && !homes_at(homes, buf_string(&real)))
		result =
			remember
				? add_remembered(homes, profile, snapshots, buf_string(&real), err)
				: add_new(homes, profile, snapshots, buf_string(&real), false, err);
	*home = result ? NULL : homes_at(homes, buf_string(&real));
	buf_release(&real);
	return !result && !*home ? fail_memory(err) : result;
}

int home_adopt(struct profile *profile, const char *name, const char *folder, struct error *err)
{
	struct homes homes = { 0 };
	struct buf real = { 0 };
	bool failed = home_name_check(name, err) || homes_load(&homes, profile, NULL, err) ||
		      path_resolve(&real, NULL, folder, err);
	const struct home *other = failed ? NULL : homes_at(&homes, buf_string(&real));

	if (other && strcmp(other->name, name) != 0)
		failed = fail(err, ERROR_FAILED,
			      "%s is already the home %s; `ark home forget` that first", folder,
			      other->name);
	failed = failed || set(profile, name, "path", buf_string(&real), err);
	homes_release(&homes);
	buf_release(&real);
	return failed ? -1 : 0;
}

int home_forget(struct profile *profile, const char *name, struct error *err)
{
	return set(profile, name, "path", NULL, err) ? -1 : set(profile, name, "roots", NULL, err);
}
