/* What damage means for snapshots: which paths it touches, and healing it from the homes. */
#ifndef ARK_SNAPSHOT_DAMAGE_H
#define ARK_SNAPSHOT_DAMAGE_H

#include "gc/survey.h"
#include "snapshot/home.h"

/*
 * Visits each file of one of the survey's broken snapshots that cannot be read, and each folder
 * that cannot be listed ("" is the top), for as long as `visit` returns true.
 */
typedef bool damage_visit(void *context, const char *path, bool is_folder);
int damage_paths(struct survey *survey, const struct snapshot *snapshot, damage_visit *visit,
		 void *context, struct error *err);

/*
 * Reads a home afresh and stores whatever of it the bucket lacks or doubts, but takes no snapshot.
 * The shelf was opened after the doubt was saved. Fails with ERROR_SOURCE if the home is gone.
 */
int damage_heal(struct shelf *shelf, const struct home *home, struct progress *progress,
		struct error *err);

#endif
