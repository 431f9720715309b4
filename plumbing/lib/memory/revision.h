/* One step in the history of a file of the vault, and how it is written down. */
#ifndef ARK_MEMORY_REVISION_H
#define ARK_MEMORY_REVISION_H

#include "memory/catalog.h"

#define REMARK_MAX 1000 /* bytes of an author or a reason */

enum action {
	ACTION_ADD,
	ACTION_EDIT,
	ACTION_MOVE,
	ACTION_DELETE,
	ACTION_FORGET,
	ACTION_RESTORE,
	ACTION_REVERT,
	ACTION_ATTACH,
	ACTION_DETACH,
	ACTION_END,
};

/* No string is NULL. */
struct revision {
	struct note_id id;
	enum action action;
	uint64_t tick;		  /* orders revisions whatever the clocks say */
	uint32_t version;	  /* of the note; its attachments count along */
	struct fingerprint place; /* of the setting `vault` */
	struct fingerprint content;
	const char *path, *title;
	const char *from;   /* the path that the file has left, or "" */
	const char *author; /* the client that made it, or "" for an edit that ark only noticed */
	const char *reason;
};

const char *action_name(enum action action);

static inline bool revision_has_content(const struct revision *revision)
{
	return revision->action != ACTION_DELETE && revision->action != ACTION_DETACH;
}

/* All but the id. */
void revision_encode(struct buf *out, const struct revision *revision);
int revision_decode(struct revision *revision, struct span bytes, struct arena *arena,
		    struct error *err);

/* Updates the cards that a revision in `bucket` is about. Unless it deletes, its own gets `state`.
 */
int revision_apply(const struct revision *revision, const char *bucket, enum kept_state state,
		   struct catalog *catalog, struct error *err);

/* The card of the note that an attachment's path lies beside, or NULL. */
const struct card *attachment_owner(const struct catalog *catalog, const char *path);

bool note_id_equal(const struct note_id *a, const struct note_id *b);

#endif
