/* An embedder that runs ark-embed, so that no other program links libcurl. */
#ifndef ARK_CLI_EMBEDDER_H
#define ARK_CLI_EMBEDDER_H

#include "access/profile.h"
#include "search/meaning.h"

/* Fills `embedder` and returns it, or returns NULL while the setting embed_url is unset. */
struct embedder *embedder_of(struct embedder *embedder, const struct profile *profile);

#endif
