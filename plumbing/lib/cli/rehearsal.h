/* A dry run before there is a repository must leave none behind, so it gets a temporary one. */
#ifndef ARK_CLI_REHEARSAL_H
#define ARK_CLI_REHEARSAL_H

#include "access/repository.h"

/* Opens an empty, plain repository that is removed at exit. The profile's settings still count. */
void rehearsal_open(struct repository *repository, struct profile *profile);

#endif
