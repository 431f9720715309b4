#include "crypto/identity.h"

#include <sodium.h>
#include <string.h>

#define SIGNED_DIGEST_SIZE 64

int identity_create(struct identity **out, const struct key *seed, struct error *err)
{
	struct identity *identity = guarded_alloc(sizeof(*identity));
	struct key signing_seed;

	if (!identity)
		return fail_memory(err);
	if (seed)
		identity->seed = *seed;
	else
		random_fill(&identity->seed, KEY_SIZE);
	key_derive(&signing_seed, &identity->seed, "ark signing key", span_of("", 0));
	crypto_sign_seed_keypair(identity->id.bytes, identity->signing_secret, signing_seed.bytes);
	wipe(&signing_seed, sizeof(signing_seed));
	key_derive(&identity->mailbox_secret, &identity->seed, "ark mailbox key", span_of("", 0));
	crypto_scalarmult_base(identity->mailbox.bytes, identity->mailbox_secret.bytes);
	*out = identity;
	return 0;
}

static void digest_to_sign(uint8_t *out, struct span message, const char *label,
			   const struct scope *scope)
{
	crypto_generichash_state state;

	crypto_generichash_init(&state, NULL, 0, SIGNED_DIGEST_SIZE);
	crypto_generichash_update(&state, (const uint8_t *)label, strlen(label) + 1);
	crypto_generichash_update(&state, scope->repository, SCOPE_ID_SIZE);
	crypto_generichash_update(&state, scope->bucket, SCOPE_ID_SIZE);
	crypto_generichash_update(&state, message.data, message.len);
	crypto_generichash_final(&state, out, SIGNED_DIGEST_SIZE);
}

void sign(struct buf *message, const struct identity *signer, const char *label,
	  const struct scope *scope)
{
	uint8_t hash[SIGNED_DIGEST_SIZE], signature[SIGNATURE_SIZE];

	digest_to_sign(hash, buf_span(message), label, scope);
	crypto_sign_detached(signature, NULL, hash, sizeof(hash), signer->signing_secret);
	buf_add(message, signature, sizeof(signature));
}

bool is_signed(struct span message, const struct public_key *signer, const char *label,
	       const struct scope *scope)
{
	uint8_t hash[SIGNED_DIGEST_SIZE];

	if (message.len < SIGNATURE_SIZE)
		return false;
	message.len -= SIGNATURE_SIZE;
	digest_to_sign(hash, message, label, scope);
	return !crypto_sign_verify_detached(message.data + message.len, hash, sizeof(hash),
					    signer->bytes);
}

void letter_seal(struct buf *out, const struct public_key *mailbox, struct span plain)
{
	uint8_t *room = buf_room(out, plain.len + LETTER_OVERHEAD);

	if (room && !crypto_box_seal(room, plain.data, plain.len, mailbox->bytes))
		out->len += plain.len + LETTER_OVERHEAD;
	else
		out->failed = true;
}

bool letter_open(uint8_t *out, const struct identity *reader, struct span letter)
{
	return !crypto_box_seal_open(out, letter.data, letter.len, reader->mailbox.bytes,
				     reader->mailbox_secret.bytes);
}
