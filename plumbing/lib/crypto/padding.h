/* Hiding exact lengths. */
#ifndef ARK_CRYPTO_PADDING_H
#define ARK_CRYPTO_PADDING_H

#include "crypto/key.h"

#define MIN_PADDED_LENGTH 256

/* Padme: the length to pad to, at most 12% more, which leaks O(log log n) bits. */
size_t padded_length(size_t len);

/* key_wrap() for names and other things whose length would tell. */
void wrap_padded(struct buf *out, const struct key *key, struct span plain, struct span bound_to);

/* Replaces `out`. Fails with ERROR_DAMAGED. */
int unwrap_padded(struct buf *out, const struct key *key, struct span wrapped, struct span bound_to,
		  struct error *err);

#endif
