/* Between libarchive's entries and a snapshot's. */
#ifndef ARK_SNAPSHOT_ARCHIVE_MEMBER_H
#define ARK_SNAPSHOT_ARCHIVE_MEMBER_H

#include "object/entry.h"

#include <locale.h>

struct archive;
struct archive_entry;

/* All but the name and content. The entry borrows from the member and from `attributes`. */
int member_to_entry(struct archive_entry *member, struct entry *entry, struct buf *attributes,
		    struct error *err);

/* All but the size, the holes and a hard link. */
void member_from_entry(struct archive_entry *member, const char *path, const struct entry *entry);

/* libarchive takes names to be in the thread's locale. Between these, that is UTF-8. */
locale_t names_begin_utf8(void);
void names_end_utf8(locale_t before);

/* libarchive's last error; never NULL. */
const char *archive_problem(struct archive *archive);

#endif
