#define _GNU_SOURCE
#include "disk.h"

#include "base/array.h"
#include "base/file.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

struct entry {
	char name[NAME_MAX + 1];
	struct node *node;
};

/* A folder has entries; a file has bytes, and a symlink's are its target. */
struct content {
	ARRAY_OF(struct entry) entries;
	struct buf bytes;
};

struct node {
	int pin; /* keeps the inode, and its number, after its last name has gone */
	struct stat st;
	uint64_t serial;
	struct content safe, last;
};

static ARRAY_OF(struct node *) nodes;
static struct node *top;
static uint64_t cut_seed;
static struct error err;

static int must(int result, const char *what)
{
	if (result < 0) {
		perror(what);
		exit(125);
	}
	return result;
}

static struct node *node_at(int dir, const char *path, int flags)
{
	int pin = openat(dir, path, O_PATH | O_CLOEXEC | flags);
	struct stat st;

	if (pin < 0)
		return NULL;
	must(fstat(pin, &st), path);
	for (size_t i = 0; i < nodes.len; i++) {
		if (nodes.at[i]->st.st_ino == st.st_ino && nodes.at[i]->st.st_dev == st.st_dev) {
			close(pin);
			return nodes.at[i];
		}
	}

	struct node *node = malloc(sizeof(*node));

	if (!node || array_push(&nodes, node, &err))
		exit(125);
	*node = (struct node){ .pin = pin, .st = st, .serial = nodes.len };
	return node;
}

static int add_entry(void *content, int folder, const char *name, struct error *failure)
{
	struct entry entry = { .node = node_at(folder, name, O_NOFOLLOW) };

	snprintf(entry.name, sizeof(entry.name), "%s", name);
	return entry.node ? array_push(&((struct content *)content)->entries, entry, failure) : 0;
}

static void read_content(struct node *node, struct content *content)
{
	char path[PATH_MAX];

	content->entries.len = content->bytes.len = 0;
	must(fstat(node->pin, &node->st), "fstat");
	snprintf(path, sizeof(path), "/proc/self/fd/%d", node->pin);
	if (S_ISLNK(node->st.st_mode))
		buf_add(&content->bytes, path,
			(size_t)must((int)readlinkat(node->pin, "", path, sizeof(path)),
				     "readlink"));
	else if (S_ISREG(node->st.st_mode))
		must(file_load(AT_FDCWD, path, 256 * MIB, &content->bytes, &err), err.message);
	else if (S_ISDIR(node->st.st_mode) && node->st.st_nlink)
		must(folder_each(AT_FDCWD, path, add_entry, content, &err), err.message);
}

static void sync_tree(struct node *node)
{
	read_content(node, &node->safe);
	for (size_t i = 0; i < node->safe.entries.len; i++)
		sync_tree(node->safe.entries.at[i].node);
}

void disk_watch(const char *folder)
{
	top = node_at(AT_FDCWD, folder, O_DIRECTORY);
	must(top ? 0 : -1, folder);
	sync_tree(top);
}

void disk_sync(const char *path)
{
	struct node *node = node_at(AT_FDCWD, path, 0);

	if (node)
		read_content(node, &node->safe);
}

void disk_sync_all(void)
{
	sync_tree(top);
}

/* 0 loses a change. It depends on the node and not on its name, which keeps a rename whole. */
static unsigned fate(const struct node *node, unsigned choices)
{
	uint64_t mixed = (cut_seed << 32 | node->serial << 4 | choices) * 0x9e3779b97f4a7c15;

	mixed = (mixed ^ mixed >> 29) * 0xbf58476d1ce4e5b9;
	return cut_seed ? (unsigned)(mixed >> 40) % choices : 0;
}

static struct node *find(const struct content *folder, const char *name)
{
	for (size_t i = 0; i < folder->entries.len; i++)
		if (!strcmp(folder->entries.at[i].name, name))
			return folder->entries.at[i].node;
	return NULL;
}

static struct span surviving_bytes(struct node *node)
{
	struct span safe = buf_span(&node->safe.bytes), last = buf_span(&node->last.bytes);
	unsigned outcome = span_equal(safe, last) ? 1 : fate(node, 4);

	if (outcome == 2)
		last.len /= 2;
	if (outcome == 3 && last.len)
		memset(node->last.bytes.data + last.len / 2, 0, last.len - last.len / 2);
	return outcome ? last : safe;
}

static void settle_file(int dir, const char *name, struct node *node, bool there)
{
	if (there && span_equal(buf_span(&node->safe.bytes), buf_span(&node->last.bytes)))
		return;
	if (there)
		must(fchmodat(dir, name, 0600, 0), name);

	int fd = must(openat(dir, name, O_WRONLY | O_CREAT | O_TRUNC, 0600), name);

	must(write_fully(fd, surviving_bytes(node)), name);
	must(fchmod(fd, node->st.st_mode & ALLPERMS), name);
	must(futimens(fd, (struct timespec[]){ node->st.st_atim, node->st.st_mtim }), name);
	close(fd);
}

static void settle_folder(int folder, struct node *node, bool there);

/* `there` says whether the folder on disk is the one that was read, or has been made anew. */
static void settle_name(int dir, struct node *folder, const char *name, bool there)
{
	struct node *safe = find(&folder->safe, name), *last = find(&folder->last, name);
	struct node *node = fate(last ? last : safe, 2) ? last : safe;

	there &= node == last;
	if (!there)
		must(remove_tree(dir, name, &err), err.message);
	if (!node)
		return;
	if (S_ISREG(node->st.st_mode))
		settle_file(dir, name, node, there);
	if (S_ISLNK(node->st.st_mode) && !there)
		must(symlinkat(buf_string(&node->last.bytes), dir, name), name);
	if (!S_ISDIR(node->st.st_mode))
		return;
	if (!there)
		must(mkdirat(dir, name, (node->st.st_mode & ALLPERMS) | S_IRWXU), name);

	int fd = must(openat(dir, name, OPEN_FOLDER), name);

	settle_folder(fd, node, there);
	close(fd);
}

static void settle_folder(int folder, struct node *node, bool there)
{
	for (size_t i = 0; i < node->last.entries.len; i++)
		settle_name(folder, node, node->last.entries.at[i].name, there);
	for (size_t i = 0; i < node->safe.entries.len; i++)
		if (!find(&node->last, node->safe.entries.at[i].name))
			settle_name(folder, node, node->safe.entries.at[i].name, there);
}

void disk_cut_power(uint64_t seed)
{
	cut_seed = seed;
	/* Reading a folder adds what is new in it to the end of the list. */
	for (size_t i = 0; i < nodes.len; i++)
		read_content(nodes.at[i], &nodes.at[i]->last);
	settle_folder(top->pin, top, true);
}
