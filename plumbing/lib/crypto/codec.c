#include "crypto/codec.h"

#include <zlib.h>
#include <zstd.h>

/* Level 1 with a table that fits the first-level cache, and fewer, longer matches. */
#define ZSTD_LEVEL 1
#define ZSTD_HASH_BITS 13
#define ZSTD_LEAST_MATCH 7

static ZSTD_CCtx *make_compressor(void)
{
	ZSTD_CCtx *compressor = ZSTD_createCCtx();

	if (compressor) {
		ZSTD_CCtx_setParameter(compressor, ZSTD_c_compressionLevel, ZSTD_LEVEL);
		ZSTD_CCtx_setParameter(compressor, ZSTD_c_hashLog, ZSTD_HASH_BITS);
		ZSTD_CCtx_setParameter(compressor, ZSTD_c_minMatch, ZSTD_LEAST_MATCH);
	}
	return compressor;
}

size_t codec_bound(size_t len)
{
	return ZSTD_compressBound(len);
}

size_t codec_compress(struct codec_state *state, enum codec codec, struct span plain, uint8_t *out)
{
	size_t len = plain.len;

	if (codec == CODEC_ZLIB) {
		uLongf room = plain.len;

		if (compress2(out, &room, plain.data, plain.len, Z_BEST_SPEED) == Z_OK)
			len = room;
	} else if (codec == CODEC_ZSTD) {
		if (!state->compressor)
			state->compressor = make_compressor();
		if (state->compressor)
			len = ZSTD_compress2(state->compressor, out, codec_bound(plain.len),
					     plain.data, plain.len);
	}
	return !ZSTD_isError(len) && len < plain.len ? len : 0;
}

int codec_expand(struct codec_state *state, enum codec codec, struct span compressed, uint8_t *out,
		 size_t len, struct error *err)
{
	bool is_whole = false;

	if (codec == CODEC_ZLIB) {
		uLongf got = len;
		int status = uncompress(out, &got, compressed.data, compressed.len);

		if (status == Z_MEM_ERROR)
			return fail_memory(err);
		is_whole = status == Z_OK && got == len;
	} else if (codec == CODEC_ZSTD) {
		if (!state->decompressor)
			state->decompressor = ZSTD_createDCtx();
		if (!state->decompressor)
			return fail_memory(err);
		is_whole = ZSTD_decompressDCtx(state->decompressor, out, len, compressed.data,
					       compressed.len) == len;
	}
	return is_whole ? 0 : fail(err, ERROR_DAMAGED, "a block does not decompress");
}

void codec_release(struct codec_state *state)
{
	ZSTD_freeCCtx(state->compressor);
	ZSTD_freeDCtx(state->decompressor);
	*state = (struct codec_state){ 0 };
}
