/* An owner or a machine: one seed gives it a key that signs and a key that receives. */
#ifndef ARK_CRYPTO_IDENTITY_H
#define ARK_CRYPTO_IDENTITY_H

#include "crypto/key.h"

#define SIGNATURE_SIZE 64
#define LETTER_OVERHEAD 48

struct identity {
	struct public_key id;	   /* Ed25519 */
	struct public_key mailbox; /* X25519 */
	struct key seed, mailbox_secret;
	uint8_t signing_secret[64];
};

/* From a seed, or from a random one if that is NULL. Free it with guarded_free(). */
int identity_create(struct identity **out, const struct key *seed, struct error *err);

/* Signs what `message` holds, as a thing of the kind `label`, and adds the signature to it. */
void sign(struct buf *message, const struct identity *signer, const char *label,
	  const struct scope *scope);

/* Whether a message ends with its signer's signature. */
bool is_signed(struct span message, const struct public_key *signer, const char *label,
	       const struct scope *scope);

/* A letter is a sealed box that only the holder of a mailbox can open. */
void letter_seal(struct buf *out, const struct public_key *mailbox, struct span plain);

/* Writes letter.len - LETTER_OVERHEAD bytes. */
bool letter_open(uint8_t *out, const struct identity *reader, struct span letter);

#endif
