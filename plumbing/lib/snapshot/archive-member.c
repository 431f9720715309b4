#include "snapshot/archive-member.h"

#include <archive.h>
#include <archive_entry.h>
#include <string.h>

#define MAX_ATTRIBUTE_NAME 255

struct attribute {
	const char *name;
	struct span value;
};

locale_t names_begin_utf8(void)
{
	locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);

	return utf8 ? uselocale(utf8) : (locale_t)0;
}

void names_end_utf8(locale_t before)
{
	if (before)
		freelocale(uselocale(before));
}

const char *archive_problem(struct archive *archive)
{
	const char *problem = archive_error_string(archive);

	return problem ? problem : "the archive is damaged";
}

static int compare_attributes(const void *a, const void *b)
{
	return strcmp(((const struct attribute *)a)->name, ((const struct attribute *)b)->name);
}

/* An archive may hold each attribute twice, in two forms. */
static int take_attributes(struct archive_entry *member, struct buf *out, struct error *err)
{
	ARRAY_OF(struct attribute) all = { 0 };
	struct attribute one;
	const void *value;
	int result = 0;

	archive_entry_xattr_reset(member);
	while (!result && !archive_entry_xattr_next(member, &one.name, &value, &one.value.len)) {
		one.value.data = value;
		result = *one.name && strlen(one.name) <= MAX_ATTRIBUTE_NAME
				 ? array_push(&all, one, err)
				 : fail(err, ERROR_FAILED,
					"an attribute's name is empty or too long");
	}
	array_sort(&all, compare_attributes);
	out->len = 0;
	for (size_t i = 0; i < all.len; i++)
		if (!i || compare_attributes(&all.at[i - 1], &all.at[i]))
			put_attribute(out, all.at[i].name, all.at[i].value);
	array_release(&all);
	if (out->len > ENTRY_MAX_ATTRIBUTES)
		return fail(err, ERROR_FAILED, "its attributes are over 1 MiB");
	return result ? -1 : buf_check(out, err);
}

static uint8_t type_of(struct archive_entry *member)
{
	mode_t type = archive_entry_filetype(member);

	if (type == AE_IFREG || archive_entry_hardlink(member))
		return ENTRY_FILE;
	if (type == AE_IFLNK)
		return ENTRY_SYMLINK;
	return type == AE_IFDIR ? ENTRY_FOLDER : ENTRY_SKIPPED;
}

int member_to_entry(struct archive_entry *member, struct entry *entry, struct buf *attributes,
		    struct error *err)
{
	*entry = (struct entry){ .type = type_of(member),
				 .mode = archive_entry_perm(member) & 07777,
				 .user = (uint32_t)archive_entry_uid(member),
				 .group = (uint32_t)archive_entry_gid(member),
				 .seconds = archive_entry_mtime(member),
				 .nanoseconds = (uint32_t)archive_entry_mtime_nsec(member) };
	if (entry->type == ENTRY_SYMLINK) {
		entry->target = archive_entry_symlink(member);
		if (!entry->target || !*entry->target || strlen(entry->target) > ENTRY_MAX_TARGET)
			return fail(err, ERROR_FAILED, "the link's target is empty or too long");
	}
	if (entry->type == ENTRY_FILE && archive_entry_sparse_count(member))
		entry->flags = ENTRY_SPARSE;
	if (take_attributes(member, attributes, err))
		return -1;
	entry->attributes = buf_span(attributes);
	return 0;
}

void member_from_entry(struct archive_entry *member, const char *path, const struct entry *entry)
{
	struct reader attributes = reader_of(entry->attributes);
	const char *name;
	struct span value;

	archive_entry_clear(member);
	archive_entry_copy_pathname(member, path);
	archive_entry_set_filetype(member, entry->type == ENTRY_FOLDER ? AE_IFDIR : AE_IFREG);
	if (entry->type == ENTRY_SYMLINK) {
		archive_entry_set_filetype(member, AE_IFLNK);
		archive_entry_copy_symlink(member, entry->target);
	}
	archive_entry_set_size(member, 0);
	archive_entry_set_perm(member, entry->mode);
	archive_entry_set_uid(member, entry->user);
	archive_entry_set_gid(member, entry->group);
	archive_entry_set_mtime(member, entry->seconds, entry->nanoseconds);
	while (get_attribute(&attributes, &name, &value))
		archive_entry_xattr_add_entry(member, name, value.data, value.len);
}
