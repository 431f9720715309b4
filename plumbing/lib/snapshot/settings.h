/* Whether a settings file is still whole. */
#ifndef ARK_SNAPSHOT_SETTINGS_H
#define ARK_SNAPSHOT_SETTINGS_H

#include "base/buf.h"

/* Parsing takes many times a file's size in memory, and a larger file is data, not settings. */
#define SETTINGS_MAX_SIZE (4 * MIB)

/*
 * Whether the text is one JSON value, after any byte-order mark. `allow_comments` also lets in
 * JSONC's comments and trailing commas. Text over the limit is taken on trust.
 */
bool json_settings_parse(struct span text, bool allow_comments);

#endif
