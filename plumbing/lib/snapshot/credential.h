/* What a name alone cannot tell about credentials. */
#ifndef ARK_SNAPSHOT_CREDENTIAL_H
#define ARK_SNAPSHOT_CREDENTIAL_H

#include "base/buf.h"

/* How much of a file's start these look at. */
#define CREDENTIAL_HEAD_SIZE 512

/* Whether a file begins with a PEM, OpenSSH, PuTTY, PGP or age private key, or is a machine key. */
bool is_private_key(struct span head);

/* Whether something called NAME.key is a folder or a zip file, which no key is. */
bool is_keynote_document(int dir_fd, const char *name, bool is_dir);

/* The two halves of that question. */
bool has_keynote_name(const char *path);
bool is_zip(struct span head);

#endif
