/* What the plumbing programs share. These functions exit when they fail. */
#ifndef ARK_CLI_PLUMBING_H
#define ARK_CLI_PLUMBING_H

#include "base/source.h"
#include "cli/print.h"
#include "cli/report.h"
#include "cli/session.h"
#include "object/spared.h"
#include "object/writer.h"

#include <stdio.h>

/* A program that puts objects and prints their ids. It must not move. */
struct plumbing {
	struct session session;
	struct writer *writer;
	enum write_mode mode;
	ref_list results;
};

void plumbing_open(struct plumbing *plumbing, const char *bucket, enum write_mode mode);

/* An id is printed only once its object is durable and spared, so a stored one at the end. */
void plumbing_add(struct plumbing *plumbing, const struct ref *ref);

/* For `return plumbing_finish(...)` in main. */
int plumbing_finish(struct plumbing *plumbing, enum exit_code code);

/* All 64 digits. */
struct id plumbing_id(const char *text);

#endif
