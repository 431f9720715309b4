/*
 * An entry as plumbing prints and reads it:
 *
 *   TYPE MODE USER GROUP SECONDS.NANOSECONDS SIZE ID [link=N] [flags=N] [xattr=HEX] TAB PATH
 *
 * A symlink's target follows after another tab, or with -z as the next item.
 */
#ifndef ARK_CLI_ENTRY_LINE_H
#define ARK_CLI_ENTRY_LINE_H

#include "object/entry.h"

void print_entry_line(const struct entry *entry, const char *path, bool nul);

/*
 * Parses the fields before the tab, in place; the attributes then lie there. The size is not taken,
 * and content.ref gets type OBJECT_BLOB if there is an id, of whatever it may be. Fails with
 * ERROR_USAGE.
 */
int entry_fields_parse(struct entry *entry, char *fields, struct error *err);

#endif
