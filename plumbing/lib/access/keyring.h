/*
 * A keyring opens one subtree of buckets. A bucket has a permanent tree key and one for each
 * epoch; each gives the bucket's own keys and its children's tree keys, and nothing else.
 */
#ifndef ARK_ACCESS_KEYRING_H
#define ARK_ACCESS_KEYRING_H

#include "crypto/identity.h"

#define BUCKET_MAX_DEPTH 8
#define BUCKET_MAX_NAME 255
#define BUCKET_MAX_PATH ((size_t)BUCKET_MAX_DEPTH * (BUCKET_MAX_NAME + 1))

struct bucket_id {
	uint8_t bytes[SCOPE_ID_SIZE];
};

struct epoch_key {
	uint8_t epoch[EPOCH_ID_SIZE];
	struct key tree;
};

/* In guarded memory. */
struct keyring {
	char path[BUCKET_MAX_PATH]; /* "" is the root */
	size_t depth;
	struct bucket_id lineage[BUCKET_MAX_DEPTH + 1]; /* from the root's id to its own */
	struct key roster;				/* seals the machines' names */
	struct key permanent;
	size_t count;
	struct epoch_key epochs[];
};

/* A new repository's, with no epoch. */
int keyring_create(struct keyring **out, struct error *err);
int keyring_copy(struct keyring **out, const struct keyring *keyring, struct error *err);

/* Replaces *keyring with one that has this epoch too. */
int keyring_add_epoch(struct keyring **keyring, const struct epoch_key *key, struct error *err);
const struct epoch_key *keyring_find_epoch(const struct keyring *keyring, const uint8_t *epoch);

/* Makes it a child's keyring. The name is valid, and the depth below BUCKET_MAX_DEPTH. */
void keyring_descend(struct keyring *keyring, struct span name);

/* Adds a letter that holds the keyring, with its epochs from number `first` on. */
void keyring_seal(struct buf *out, const struct keyring *keyring, size_t first,
		  const struct public_key *mailbox);

/* Both fail with ERROR_DAMAGED. */
int keyring_parse(struct keyring **out, struct span plain, struct error *err);
int keyring_open(struct keyring **out, const struct identity *reader, struct span letter,
		 struct error *err);

#endif
