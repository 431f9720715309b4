#include "crypto/key.h"

#include <sodium.h>
#include <string.h>

#define NONCE_SIZE crypto_aead_xchacha20poly1305_ietf_NPUBBYTES

int crypto_start(struct error *err)
{
	return sodium_init() < 0 ? fail(err, ERROR_FAILED, "cannot start libsodium") : 0;
}

void *guarded_alloc(size_t size)
{
	void *memory = sodium_malloc(size);

	return memory ? memset(memory, 0, size) : NULL;
}

void guarded_free(void *memory)
{
	sodium_free(memory);
}

void wipe(void *memory, size_t size)
{
	if (memory)
		sodium_memzero(memory, size);
}

void random_fill(void *out, size_t len)
{
	randombytes_buf(out, len);
}

void key_derive(struct key *out, const struct key *from, const char *label, struct span context)
{
	crypto_generichash_state state;

	crypto_generichash_init(&state, from->bytes, KEY_SIZE, KEY_SIZE);
	crypto_generichash_update(&state, (const uint8_t *)label, strlen(label) + 1);
	crypto_generichash_update(&state, context.data, context.len);
	crypto_generichash_final(&state, out->bytes, KEY_SIZE);
	wipe(&state, sizeof(state));
}

void digest(uint8_t *out, size_t len, struct span bytes)
{
	crypto_generichash(out, len, bytes.data, bytes.len, NULL, 0);
}

bool public_key_equal(const struct public_key *a, const struct public_key *b)
{
	return !memcmp(a->bytes, b->bytes, KEY_SIZE);
}

void key_wrap(struct buf *out, const struct key *key, struct span plain, struct span bound_to)
{
	uint8_t *nonce = buf_room(out, plain.len + WRAP_OVERHEAD);

	if (!nonce)
		return;
	random_fill(nonce, NONCE_SIZE);
	crypto_aead_xchacha20poly1305_ietf_encrypt(nonce + NONCE_SIZE, NULL, plain.data, plain.len,
						   bound_to.data, bound_to.len, NULL, nonce,
						   key->bytes);
	out->len += plain.len + WRAP_OVERHEAD;
}

bool key_unwrap(void *out, size_t len, const struct key *key, struct span wrapped,
		struct span bound_to)
{
	return wrapped.len == len + WRAP_OVERHEAD &&
	       !crypto_aead_xchacha20poly1305_ietf_decrypt(
		       out, NULL, NULL, wrapped.data + NONCE_SIZE, wrapped.len - NONCE_SIZE,
		       bound_to.data, bound_to.len, wrapped.data, key->bytes);
}
