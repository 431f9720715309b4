/* Being told of changes to folders, instead of scanning them. Each system has its own watch-NAME.c.
 */
#ifndef ARK_MEMORY_WATCH_H
#define ARK_MEMORY_WATCH_H

#include "base/error.h"

#include <stdbool.h>

struct watch;

/* NULL if the system refuses. A NULL watch may be added to and closed, and is never complete. */
struct watch *watch_open(void);

/* Watches `folder` below the folder `top`, but not what is below that. */
void watch_add(struct watch *watch, const char *top, const char *folder);

/*
 * Reports each file that has changed since the last call, at least once, by its path below `top`.
 * Returns false if that is not the whole story: a folder changed, events were dropped, a folder
 * could not be watched, or `changed` failed. Then start a new watch.
 */
typedef int watch_report(void *context, const char *path, struct error *err);
bool watch_drain(struct watch *watch, watch_report *changed, void *context);

void watch_close(struct watch *watch);

#endif
