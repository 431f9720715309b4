#include "object/run.h"

#include "object/id-map.h"

#include <string.h>
#include <zlib.h>

/* The file: a check of the rest of the header, the two counts, the packs' names, the entries. */
#define AT_PACK_COUNT 4
#define AT_ENTRY_COUNT 8
#define HEADER_SIZE 12
#define LAYOUT_VERSION 1

/* An entry: half an id, four numbers, and a check. */
#define AT_PACK ID_PREFIX_SIZE
#define AT_BLOCK_OFFSET (AT_PACK + 4)
#define AT_BLOCK_SIZE (AT_PACK + 8)
#define AT_FRAME_OFFSET (AT_PACK + 12)
#define AT_CHECK (AT_PACK + 16)
#define ENTRY_SIZE ((size_t)AT_CHECK + 4)

static uint32_t header_check(const uint8_t *header, size_t pack_count)
{
	return (uint32_t)crc32_z(LAYOUT_VERSION, header + AT_PACK_COUNT,
				 HEADER_SIZE - AT_PACK_COUNT + pack_count * PACK_NAME_SIZE);
}

static uint32_t entry_check(uint32_t run_check, const uint8_t *entry)
{
	return (uint32_t)crc32_z(run_check, entry, AT_CHECK);
}

bool run_parse(struct run *run, struct span bytes)
{
	if (bytes.len < HEADER_SIZE)
		return false;
	*run = (struct run){ .check = load_u32(bytes.data),
			     .pack_count = load_u32(bytes.data + AT_PACK_COUNT),
			     .entry_count = load_u32(bytes.data + AT_ENTRY_COUNT),
			     .packs = (const struct pack_name *)(bytes.data + HEADER_SIZE) };
	if (bytes.len != HEADER_SIZE + (uint64_t)run->pack_count * PACK_NAME_SIZE +
				 (uint64_t)run->entry_count * ENTRY_SIZE)
		return false;
	run->entries = (const uint8_t *)(run->packs + run->pack_count);
	return run->check == header_check(bytes.data, run->pack_count);
}

static const uint8_t *entry_at(const struct run *run, uint32_t position)
{
	return run->entries + position * ENTRY_SIZE;
}

static bool is_whole(const struct run *run, const uint8_t *entry)
{
	return load_u32(entry + AT_CHECK) == entry_check(run->check, entry) &&
	       load_u32(entry + AT_PACK) < run->pack_count;
}

uint32_t run_seek(const struct run *run, const struct id *id)
{
	uint32_t low = 0, high = run->entry_count;

	while (low < high) {
		uint32_t middle = low + (high - low) / 2;

		if (memcmp(entry_at(run, middle), id->bytes, ID_PREFIX_SIZE) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

bool run_get(const struct run *run, uint32_t position, const struct id *id, uint32_t *pack,
	     struct location *location)
{
	const uint8_t *entry = position < run->entry_count ? entry_at(run, position) : NULL;

	if (!entry || memcmp(entry, id->bytes, ID_PREFIX_SIZE) != 0 || !is_whole(run, entry))
		return false;
	*pack = load_u32(entry + AT_PACK);
	*location = (struct location){ run->packs[*pack], load_u32(entry + AT_BLOCK_OFFSET),
				       load_u32(entry + AT_BLOCK_SIZE),
				       load_u32(entry + AT_FRAME_OFFSET) };
	return true;
}

static uint32_t add_name(struct run_builder *builder, const struct pack_name *name)
{
	uint32_t number = (uint32_t)(builder->packs.len / PACK_NAME_SIZE);

	buf_add(&builder->packs, name, PACK_NAME_SIZE);
	return number;
}

void run_builder_add_pack(struct run_builder *builder, const struct pack_index *index)
{
	uint8_t entry[ENTRY_SIZE] = { 0 };

	store_u32(entry + AT_PACK, add_name(builder, &index->name));
	for (size_t i = 0; i < index->blocks.len; i++) {
		const struct pack_block *block = &index->blocks.at[i];

		store_u32(entry + AT_BLOCK_OFFSET, block->offset);
		store_u32(entry + AT_BLOCK_SIZE, block->size);
		for (size_t j = block->first; j < block->first + block->count; j++) {
			memcpy(entry, &index->objects.at[j].ref.id, ID_PREFIX_SIZE);
			store_u32(entry + AT_FRAME_OFFSET, index->objects.at[j].offset);
			buf_add(&builder->entries, entry, sizeof(entry));
		}
	}
}

bool run_builder_add_run(struct run_builder *builder, const struct run *run, const bool *wanted)
{
	uint8_t entry[ENTRY_SIZE];

	for (uint32_t i = 0; i < run->entry_count; i++)
		if (!is_whole(run, entry_at(run, i)))
			return false;

	uint32_t *numbers = calloc((size_t)run->pack_count + 1, sizeof(*numbers));
	if (!numbers)
		return false;
	for (uint32_t i = 0; i < run->pack_count; i++)
		if (wanted[i])
			numbers[i] = add_name(builder, &run->packs[i]);
	for (uint32_t i = 0; i < run->entry_count; i++) {
		uint32_t pack = load_u32(entry_at(run, i) + AT_PACK);

		if (!wanted[pack])
			continue;
		memcpy(entry, entry_at(run, i), sizeof(entry));
		store_u32(entry + AT_PACK, numbers[pack]);
		buf_add(&builder->entries, entry, sizeof(entry));
	}
	free(numbers);
	return true;
}

size_t run_builder_count(const struct run_builder *builder)
{
	return builder->entries.len / ENTRY_SIZE;
}

static int compare_entries(const void *a, const void *b)
{
	return memcmp(a, b, ID_PREFIX_SIZE);
}

int run_builder_finish(struct run_builder *builder, struct buf *out, struct error *err)
{
	size_t pack_count = builder->packs.len / PACK_NAME_SIZE, count = run_builder_count(builder);
	uint8_t header[HEADER_SIZE] = { 0 };
	bool failed = builder->packs.failed || builder->entries.failed;

	if (count)
		qsort(builder->entries.data, count, ENTRY_SIZE, compare_entries);
	store_u32(header + AT_PACK_COUNT, (uint32_t)pack_count);
	store_u32(header + AT_ENTRY_COUNT, (uint32_t)count);
	out->len = 0;
	buf_add(out, header, sizeof(header));
	buf_add(out, builder->packs.data, builder->packs.len);
	buf_add(out, builder->entries.data, builder->entries.len);
	run_builder_release(builder);
	if (failed || out->failed)
		return fail_memory(err);

	uint32_t check = header_check(out->data, pack_count);
	store_u32(out->data, check);
	for (size_t at = out->len - count * ENTRY_SIZE; at < out->len; at += ENTRY_SIZE)
		store_u32(out->data + at + AT_CHECK, entry_check(check, out->data + at));
	return 0;
}

void run_builder_release(struct run_builder *builder)
{
	buf_release(&builder->packs);
	buf_release(&builder->entries);
}
