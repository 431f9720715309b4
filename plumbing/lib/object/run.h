/*
 * A run: the objects of some packs, sorted by id, as one file of the cache. Each entry has its own
 * checksum, so a run is searched without being read whole. Damage can hide an entry, but never
 * make one up.
 */
#ifndef ARK_OBJECT_RUN_H
#define ARK_OBJECT_RUN_H

#include "object/pack.h"

/* Where one copy of an object lies. */
struct location {
	struct pack_name pack;
	uint32_t block_offset, block_size, frame_offset;
};

/* Borrows the bytes that it was parsed from. */
struct run {
	const struct pack_name *packs;
	const uint8_t *entries;
	uint32_t pack_count, entry_count, check;
};

bool run_parse(struct run *run, struct span bytes);

/* The position of the first entry for the id, if there is one. */
uint32_t run_seek(const struct run *run, const struct id *id);

/* False unless the entry there is whole and for the id. *pack indexes run->packs. */
bool run_get(const struct run *run, uint32_t position, const struct id *id, uint32_t *pack,
	     struct location *location);

/* A zeroed one is ready. */
struct run_builder {
	struct buf packs, entries;
};

void run_builder_add_pack(struct run_builder *builder, const struct pack_index *index);

/* Takes the packs of a run that `wanted` marks. False, with nothing added, if it is damaged. */
bool run_builder_add_run(struct run_builder *builder, const struct run *run, const bool *wanted);

size_t run_builder_count(const struct run_builder *builder);

/* Replaces `out` with the run, and empties the builder. */
int run_builder_finish(struct run_builder *builder, struct buf *out, struct error *err);
void run_builder_release(struct run_builder *builder);

#endif
