/* What `ark init` does, which the first command that writes also does by itself. */
#ifndef ARK_CLI_SETUP_H
#define ARK_CLI_SETUP_H

#include "access/repository.h"

struct setup {
	const char *repository; /* or NULL for the setting */
	const char *machine;	/* or NULL for the host's name */
	bool wants_plain;
	bool is_implicit;
	struct cost cost;
};

/* From the options --argon2-memory and --argon2-passes, never below `least`. Dies if it is bad. */
struct cost cost_from_options(const char *memory, uint64_t passes, struct cost least);

/*
 * Makes a repository or enrols in one, says so, and leaves it open. Gives the owner's keys if it
 * had to unlock them, or NULL. Dies if it fails.
 */
struct identity *setup_run(struct repository *repository, struct profile *profile,
			   const struct setup *setup);

#endif
