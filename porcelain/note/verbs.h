/* The verbs of `ark note`. Each gets its options parsed and the desk open. */
#ifndef ARK_NOTE_VERBS_H
#define ARK_NOTE_VERBS_H

#include "cli/desk.h"
#include "cli/print.h"
#include "memory/notes.h"

struct request {
	struct desk desk;
	struct notebook *notebook;
	struct note_name name; /* the first operand, and --bucket */
	char **more;	       /* the other operands */
	uint64_t version;      /* 0 unless one was given */
	const char *reason, *zone, *file;
	bool json, yes, dry_run, no_patch;
	bool only_previewed;
};

typedef int verb(struct request *request, struct error *err);

/* Adds `body`. A NUL in it is shown like any other byte that is not text. */
json_t *json_with_body(json_t *object, struct span text);
json_t *json_of_step(const struct step *step);

verb run_summary, run_list, run_show, run_log;
verb run_add, run_edit, run_revert, run_attach, run_detach;
verb run_forget, run_restore, run_erase, run_recover, run_confirm;

#endif
