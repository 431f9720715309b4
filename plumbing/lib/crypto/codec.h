/* Compression. A zeroed state is ready; one thread uses it at a time. */
#ifndef ARK_CRYPTO_CODEC_H
#define ARK_CRYPTO_CODEC_H

#include "base/buf.h"

enum codec {
	CODEC_NONE,
	CODEC_ZLIB,
	CODEC_ZSTD,
};

struct codec_state {
	struct ZSTD_CCtx_s *compressor;
	struct ZSTD_DCtx_s *decompressor;
};

/* The room that codec_compress() needs. */
size_t codec_bound(size_t len);

/* Returns the compressed length, or 0 if the bytes are better kept as they are. */
size_t codec_compress(struct codec_state *state, enum codec codec, struct span plain, uint8_t *out);

/* Fails with ERROR_DAMAGED unless exactly `len` bytes come out. */
int codec_expand(struct codec_state *state, enum codec codec, struct span compressed, uint8_t *out,
		 size_t len, struct error *err);

void codec_release(struct codec_state *state);

#endif
