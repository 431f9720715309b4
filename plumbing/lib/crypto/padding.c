#include "crypto/padding.h"

#include <sodium.h>
#include <string.h>

size_t padded_length(size_t len)
{
	unsigned exponent = 0, exponent_bits = 0;

	if (len <= MIN_PADDED_LENGTH)
		return MIN_PADDED_LENGTH;
	while (len >> (exponent + 1))
		exponent++;
	while (exponent >> exponent_bits)
		exponent_bits++;

	size_t mask = ((size_t)1 << (exponent - exponent_bits)) - 1;
	return (len + mask) & ~mask;
}

void wrap_padded(struct buf *out, const struct key *key, struct span plain, struct span bound_to)
{
	size_t len = padded_length(plain.len + 1);
	struct buf padded = { 0 };

	if (buf_room(&padded, len)) {
		buf_add(&padded, plain.data, plain.len);
		sodium_pad(&padded.len, padded.data, plain.len, len, len);
	}
	out->failed |= padded.failed;
	key_wrap(out, key, buf_span(&padded), bound_to);
	buf_release(&padded);
}

int unwrap_padded(struct buf *out, const struct key *key, struct span wrapped, struct span bound_to,
		  struct error *err)
{
	size_t len = wrapped.len - smaller(wrapped.len, WRAP_OVERHEAD);

	out->len = 0;
	if (!buf_room(out, len))
		return fail_memory(err);
	if (!key_unwrap(out->data, len, key, wrapped, bound_to) ||
	    sodium_unpad(&out->len, out->data, len, len))
		return fail(err, ERROR_DAMAGED, "its seal is broken");
	return 0;
}
