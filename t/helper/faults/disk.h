/*
 * What a power cut would leave of a folder, by the least that POSIX promises. A file's bytes are
 * safe once it is synced, and a name once the folder that holds it is. Each other change is lost or
 * kept by itself, whatever their order was; only the two ends of a rename go together. Unsynced
 * bytes may also be cut short or turn to zeros. Modes and times are not modelled.
 *
 * These exit if they fail.
 */
#ifndef ARK_T_FAULTS_DISK_H
#define ARK_T_FAULTS_DISK_H

#include <stdint.h>

/* All that is in the folder now counts as safe. */
void disk_watch(const char *folder);

void disk_sync(const char *path);
void disk_sync_all(void);

/* Rewrites the folder as one cut might leave it. Seed 0 loses all that can be lost. */
void disk_cut_power(uint64_t seed);

#endif
