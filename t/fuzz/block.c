/* Blocks, and the files that are made of them. */
#include "object/loose.h"
#include "stored.h"

static struct error err;

static void open_block(struct buf *block)
{
	static struct opener opener;
	struct span plain;

	opener.keys = toy()->bucket.keys;
	if (block_open(&opener, block, &plain, &err))
		REQUIRE(err.kind == ERROR_DAMAGED);
	else
		REQUIRE(plain.len <= BLOCK_MAX_PLAIN &&
			plain.data + plain.len <= block->data + block->capacity);
	buf_release(block);
}

static void outer(struct span bytes)
{
	struct buf block = { 0 };

	buf_add(&block, bytes.data, bytes.len);
	open_block(&block);
}

static void inner(struct span bytes)
{
	struct reader in = reader_of(bytes);
	uint8_t codec = get_byte(&in);
	uint32_t claimed = get_bounded(&in, UINT32_MAX);
	struct buf block = { 0 };

	toy_seal(&block, codec, claimed, get_span(&in, in.left));
	open_block(&block);
}

static void read_as_pack_and_as_loose(struct span file)
{
	struct opener opener = { .keys = toy()->bucket.keys };
	struct pack_index index = { 0 };
	struct buf bytes = { 0 };
	struct span content;
	struct id id = { 0 };
	uint8_t type;

	stored_file = file;
	REQUIRE(!pack_index_load(&index, &toy()->bucket, &opener, &(struct pack_name){ 0 }, &err));
	if (index.objects.len)
		id = index.objects.at[0].ref.id;
	if (loose_read(&toy()->bucket, &opener, &id, &bytes, &type, &content, &err))
		REQUIRE(err.kind == ERROR_DAMAGED);
	else
		REQUIRE(index.objects.len == 1 && index.objects.at[0].len == content.len);
	pack_index_release(&index);
	opener_release(&opener);
	buf_release(&bytes);
}

/* One block of frames, then anything. */
static void salvage(struct span bytes)
{
	struct reader in = reader_of(bytes);
	struct span frames = get_bytes(&in), rest = get_span(&in, in.left);
	struct buf file = { 0 };

	toy_seal(&file, CODEC_NONE, (uint32_t)frames.len, frames);
	buf_add(&file, rest.data, rest.len);
	read_as_pack_and_as_loose(buf_span(&file));
	buf_release(&file);
}

static void signed_index(struct span bytes)
{
	const struct identity *writer = toy()->repository.key.identity;
	struct buf plain = { 0 }, file = { 0 };
	uint8_t trailer[PACK_TRAILER_SIZE];

	buf_add_byte(&plain, 0);
	buf_add(&plain, &writer->id, KEY_SIZE);
	buf_add(&plain, &(struct pack_name){ 0 }, PACK_NAME_SIZE);
	buf_add(&plain, bytes.data, bytes.len);
	sign(&plain, writer, PACK_INDEX_LABEL, &toy()->bucket.keys->scope);
	toy_seal(&file, CODEC_NONE, (uint32_t)plain.len, buf_span(&plain));
	store_u32(trailer, (uint32_t)file.len);
	buf_add(&file, trailer, sizeof(trailer));
	read_as_pack_and_as_loose(buf_span(&file));
	buf_release(&plain);
	buf_release(&file);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static decoder *const decoders[] = { outer, inner, salvage, signed_index };

	return fuzz_one_of(decoders, COUNT_OF(decoders), data, size);
}
