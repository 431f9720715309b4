/*
 * A file of `key = value` lines. Keys are flat and dotted: `vault`, `home.NAME.path`. A `[home]`,
 * `[home.NAME]` or `[home "NAME"]` line is a prefix for the keys below it. Letter case matters only
 * in NAME, which is whatever lies between the first dot and the last. A line that begins with # or
 * ; is a comment. A key or a value may be written in C quotes.
 */
#ifndef ARK_BASE_CONFIG_H
#define ARK_BASE_CONFIG_H

#include "base/arena.h"
#include "base/array.h"

#define CONFIG_MAX_SIZE MIB

struct setting {
	char *key, *value; /* the key is in lower case, but for its NAME */
	unsigned line;
	size_t start, end; /* where the line lies in the text */
	char *typed;	   /* the key as the line has it */
};

/* A zeroed one has no settings. */
struct config {
	ARRAY_OF(struct setting) settings; /* in the file's order, repeats included */
	const char *path;
	size_t top_end; /* where a new line would be in no section */
	struct arena arena;
};

/* Fills a config, which need not be zeroed. A missing file is empty. A bad line is ERROR_USAGE. */
int config_load(struct config *config, const char *path, struct error *err);

/* The same for text in memory, called `path` in errors. */
int config_parse(struct config *config, const char *path, struct span text, struct error *err);

/* The last value that the key was given, or NULL. It lives until config_release(). */
const char *config_get(const struct config *config, const char *key);

/*
 * Sets a key, or removes it if `value` is NULL, in the file as it is now, durably and under a lock.
 * Every other line stays. The config then shows the new file; strings got from it earlier still
 * live, but `settings` has moved. After a failure it is unchanged.
 */
int config_set(struct config *config, const char *key, const char *value, struct error *err);

void config_release(struct config *config);

/* Why a key or a value is refused without quotes, as likely to be misread; or NULL. */
const char *config_needs_quotes(const char *field);

/* Whether two spellings are of one key. */
bool config_same_key(const char *a, const char *b);

#endif
