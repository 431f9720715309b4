#include "snapshot/node.h"

#include "base/clock.h"
#include "base/path.h"

#include <errno.h>
#include <string.h>

/* A later write within one tick of the file system's clock would leave the stat as it is. */
#define FINE_TICK (20 * MILLISECOND)
#define COARSE_TICK (2 * SECOND)

/* A write sets the times first and then takes its time, at a pace of this at the worst. */
#define NANOSECONDS_A_BYTE 5

#define GOLDEN_RATIO UINT64_C(0x9e3779b97f4a7c15)

static uint8_t type_of(mode_t mode)
{
	if (S_ISREG(mode))
		return ENTRY_FILE;
	if (S_ISDIR(mode))
		return ENTRY_FOLDER;
	return S_ISLNK(mode) ? ENTRY_SYMLINK : ENTRY_SKIPPED;
}

void node_describe(struct node *node, const struct survey *survey, const struct stat *info)
{
	bool is_file = S_ISREG(info->st_mode);

	node->type = type_of(info->st_mode);
	node->mode = info->st_mode & 07777;
	node->user = info->st_uid;
	node->group = info->st_gid;
	node->seconds = info->st_mtim.tv_sec;
	node->nanoseconds = (uint32_t)info->st_mtim.tv_nsec;
	node->size = is_file ? (uint64_t)info->st_size : 0;
	/* Device numbers may change at each boot, so the home's own is left out. */
	node->link = is_file && info->st_nlink > 1
			     ? info->st_ino + (info->st_dev ^ survey->device) * GOLDEN_RATIO
			     : 0;
}

static bool is_racy(const struct survey *survey, const struct node *node, const struct stat *info)
{
	int64_t margin = (info->st_ctim.tv_nsec % (10 * MILLISECOND) ? FINE_TICK : COARSE_TICK) +
			 (int64_t)smaller(node->size, 1024 * MIB) * NANOSECONDS_A_BYTE;
	int64_t safe = survey->started - margin;

	return info->st_ctim.tv_sec != safe / SECOND ? info->st_ctim.tv_sec > safe / SECOND
						     : info->st_ctim.tv_nsec >= safe % SECOND;
}

static uint64_t hash_of(const struct survey *survey, const void *data, size_t len)
{
	return chunker_hash(writer_chunker(survey->writer), span_of(data, len));
}

void node_stamp(struct node *node, const struct survey *survey, const struct stat *info)
{
	const uint64_t facts[] = {
		node->parent ? node->parent->path_hash : 0,
		hash_of(survey, node->name, strlen(node->name)),
		info->st_ino,
		(uint64_t)info->st_size,
		(uint64_t)info->st_mtim.tv_sec,
		(uint64_t)info->st_ctim.tv_sec,
		(uint64_t)info->st_mtim.tv_nsec << 32 | (uint64_t)info->st_ctim.tv_nsec,
		(uint64_t)info->st_uid << 32 | info->st_gid,
		(uint64_t)info->st_nlink << 32 | info->st_mode,
	};

	node->stamp = is_racy(survey, node, info) ? 0 : hash_of(survey, facts, sizeof(facts));
}

void node_omit(struct node *node, enum omission_reason reason)
{
	node->omitted = (uint8_t)reason;
	node->stamp = 0;
}

void node_fail(struct node *node, int number)
{
	node->stamp = 0;
	if (number == ENOENT || number == ENOTDIR || number == ELOOP) {
		node->state = NODE_GONE;
	} else {
		node->omitted = OMITTED_UNREADABLE;
		node->number = (uint8_t)number;
	}
}

bool node_is_kept(const struct node *node)
{
	return node->state != NODE_GONE && (!node->omitted || node->omitted == OMITTED_UNSETTLED);
}

struct branch *node_branch(const struct node *node)
{
	return node->type == ENTRY_FOLDER && node_is_kept(node) ? node->branch : NULL;
}

int node_compare(const void *a, const void *b)
{
	return strcmp(((const struct node *)a)->name, ((const struct node *)b)->name);
}

const char *node_path(const struct node *node, struct buf *out)
{
	out->len = 0;
	buf_add_string(out, node->parent ? node->parent->path : "");
	path_push(out, node->name);
	return buf_string(out);
}

int node_set_attributes(struct node *node, struct arena *arena, struct span attributes,
			struct error *err)
{
	struct span *copy = attributes.len ? arena_alloc(arena, sizeof(*copy)) : NULL;

	if (copy)
		*copy = span_of(arena_copy(arena, attributes), attributes.len);
	node->attributes = copy;
	return attributes.len && !(copy && copy->data) ? fail_memory(err) : 0;
}

/* What its name alone leaves out does not shape the manifest; what its content leaves out may. */
static bool is_out_by_name(const struct node *node)
{
	return node->omitted && node->omitted < OMITTED_UNREADABLE && node->state == NODE_PENDING;
}

uint64_t node_deep_stamp(const struct survey *survey, struct node *node)
{
	struct branch *branch = node_branch(node);
	uint64_t facts[2] = { node->stamp, 0 };

	if (!branch)
		return node->stamp;
	for (size_t i = 0; i < branch->count; i++) {
		if (is_out_by_name(&branch->children[i]))
			continue;

		uint64_t stamp = node_deep_stamp(survey, &branch->children[i]);
		facts[1] += stamp;
		if (!stamp)
			facts[0] = 0;
	}
	branch->deep_stamp = facts[0] ? hash_of(survey, facts, sizeof(facts)) : 0;
	return branch->deep_stamp;
}
