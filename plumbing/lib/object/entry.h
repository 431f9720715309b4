/* One name in a folder, with all that a snapshot keeps of it. */
#ifndef ARK_OBJECT_ENTRY_H
#define ARK_OBJECT_ENTRY_H

#include "object/list.h"

#define ENTRY_MAX_NAME 1023
#define ENTRY_MAX_TARGET 4095
#define ENTRY_MAX_ATTRIBUTES MIB

enum entry_type {
	ENTRY_FILE = 1,
	ENTRY_FOLDER,
	ENTRY_SYMLINK,
	ENTRY_SKIPPED, /* it was there, but could not be read */
	ENTRY_TYPE_END,
};

enum entry_flags {
	ENTRY_SPARSE = 1,     /* restore its zeros as holes */
	ENTRY_DATABASE = 2,   /* a consistent image of an SQLite database */
	ENTRY_MOUNT = 4,      /* a folder on which a file system was mounted */
	ENTRY_UNREAD = 8,     /* it could not be read: this is what an earlier snapshot had */
	ENTRY_UNSETTLED = 16, /* it kept changing while it was read */
	ENTRY_ALL_FLAGS = 31,
};

/* Borrows its strings. */
struct entry {
	const char *name;
	const char *target; /* of a symlink */
	/* For each, in the order of their names: the name, a NUL, and put_bytes() of the value. */
	struct span attributes;
	/* A file's blob or list; or a folder's manifest, and the size of all files below it. */
	struct piece content;
	uint64_t files; /* how many files and symlinks are below a folder */
	uint64_t link;	/* 0, or equal in the names of one hard-linked file */
	int64_t seconds;
	uint32_t nanoseconds;
	uint32_t user, group;
	uint16_t mode; /* the permission bits */
	uint8_t type, flags;
};

bool entry_has_content(const struct entry *entry);

/* What it adds to the `files` of the folder above. */
uint64_t entry_files(const struct entry *entry);

/* Sets a folder's `files` and size from the entries in it. */
void entries_total(const struct entry *entries, size_t count, struct entry *folder);

/* "file", "dir", "symlink" or "skipped". */
const char *entry_type_name(unsigned type);

/* Neither empty, "." nor "..", with no "/", and not too long. */
bool is_entry_name(const char *name);
int entry_compare_names(const void *a, const void *b);

/* An entry's reference stands in the table of its object; the rest is put and got here. */
void put_entry(struct buf *out, const struct entry *entry);
bool get_entry(struct reader *in, struct refs *table, struct entry *entry);

bool are_attributes(struct span bytes);
void put_attribute(struct buf *out, const char *name, struct span value);
bool get_attribute(struct reader *in, const char **name, struct span *value);

#endif
