#include "snapshot/unpack.h"

#include "base/human.h"
#include "base/path.h"
#include "base/text.h"
#include "snapshot/tree.h"

#include <archive.h>
#include <archive_entry.h>
#include <string.h>

#define READ_SIZE (256 * KIB)
#define MAX_ATTRIBUTE_NAME 255

/* What each part of a path counts against the limit, since each may become a folder. */
#define PART_COST 512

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

static int fail_archive(const struct unpacker *unpacker, struct error *err)
{
	return fail(err, ERROR_FAILED, "%s", archive_problem(unpacker->archive));
}

uint64_t unpack_consumed(const struct unpacker *unpacker)
{
	int64_t bytes = archive_filter_bytes(unpacker->archive, -1);

	return bytes > 0 ? (uint64_t)bytes : 0;
}

static int check_limit(const struct unpacker *unpacker, uint64_t more, struct error *err)
{
	uint64_t packed = unpacker->file_size ? unpacker->file_size : unpack_consumed(unpacker);
	uint64_t limit =
		unpacker->limit ? unpacker->limit : UNPACK_FREE_SIZE + UNPACK_MAX_RATIO * packed;

	if (more > limit || unpacker->unpacked > limit - more)
		return fail(
			err, ERROR_FAILED,
			"the archive unpacks to over %s; if that is right, give a larger --limit",
			human_size(limit).text);
	return 0;
}

static int spend(struct unpacker *unpacker, uint64_t bytes, struct error *err)
{
	unpacker->unpacked += bytes;
	return check_limit(unpacker, 0, err);
}

/* At the end, what is missing from a sparse file's size is a last hole. */
static int next_block(struct unpacker *unpacker, struct error *err)
{
	const void *data = NULL;
	size_t len = 0;
	la_int64_t at = 0;
	int status = archive_read_data_block(unpacker->archive, &data, &len, &at);

	if (status != ARCHIVE_OK && status != ARCHIVE_EOF)
		return fail_archive(unpacker, err);
	unpacker->has_ended = status == ARCHIVE_EOF;
	if (unpacker->has_ended && unpacker->entry.flags & ENTRY_SPARSE &&
	    unpacker->size > unpacker->position)
		unpacker->block_at = unpacker->size;
	if (unpacker->has_ended || !len)
		return 0;
	if (at < 0 || (uint64_t)at < unpacker->position || len > (uint64_t)(INT64_MAX - at))
		return fail(err, ERROR_FAILED, "its parts are out of order");
	unpacker->block = span_of(data, len);
	unpacker->block_at = (uint64_t)at;
	return 0;
}

static int read_member(struct source *source, uint8_t *out, size_t len, size_t *got,
		       struct error *err)
{
	struct unpacker *unpacker = (struct unpacker *)source;

	for (*got = 0; *got < len;) {
		size_t step = smaller(unpacker->block_at - unpacker->position, len - *got);

		if (step) {
			memset(out + *got, 0, step);
		} else if (unpacker->block.len) {
			step = smaller(unpacker->block.len, len - *got);
			memcpy(out + *got, unpacker->block.data, step);
			unpacker->block = span_from(unpacker->block, step);
			unpacker->block_at += step;
		} else if (unpacker->has_ended) {
			break;
		} else if (next_block(unpacker, err)) {
			return -1;
		}
		unpacker->position += step;
		*got += step;
	}
	return spend(unpacker, *got, err);
}

static uint64_t skip_hole(struct source *source)
{
	struct unpacker *unpacker = (struct unpacker *)source;
	uint64_t hole = unpacker->block_at - unpacker->position;

	unpacker->position += hole;
	return hole;
}

static int clean_path(struct unpacker *unpacker, struct buf *out, const char *path, uint64_t *parts,
		      struct error *err)
{
	const char *rest = path;

	out->len = 0;
	*parts = 0;
	if (!path)
		return fail(err, ERROR_FAILED, "a member's name cannot be decoded");
	for (struct span part; (part = path_next(&rest)).len;) {
		if (*path == '/' || span_equal(part, span_of_string("..")))
			return fail(err, ERROR_FAILED, "the path %.400s leads outside the archive",
				    path);
		if (part.len > ENTRY_MAX_NAME || *parts >= TREE_MAX_DEPTH)
			return fail(err, ERROR_FAILED, "the path %.80s... is too long or too deep",
				    path);
		if (span_equal(part, span_of_string(".")) || ++*parts <= unpacker->strip)
			continue;
		buf_add(out, "/", out->len > 0);
		buf_add(out, part.data, part.len);
	}
	return buf_check(out, err) ? -1 : spend(unpacker, out->len + PART_COST * (*parts + 1), err);
}

static int compare_attributes(const void *a, const void *b)
{
	return strcmp(((const struct attribute *)a)->name, ((const struct attribute *)b)->name);
}

/* An archive may hold each attribute twice, in two forms. */
static int take_attributes(struct unpacker *unpacker, struct archive_entry *member,
			   struct error *err)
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
	unpacker->attributes.len = 0;
	for (size_t i = 0; i < all.len; i++)
		if (!i || compare_attributes(&all.at[i - 1], &all.at[i]))
			put_attribute(&unpacker->attributes, all.at[i].name, all.at[i].value);
	array_release(&all);
	unpacker->entry.attributes = buf_span(&unpacker->attributes);
	if (unpacker->attributes.len > ENTRY_MAX_ATTRIBUTES)
		return fail(err, ERROR_FAILED, "its attributes are over 1 MiB");
	return result ? -1 : buf_check(&unpacker->attributes, err);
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

static int take_entry(struct unpacker *unpacker, struct archive_entry *member, struct error *err)
{
	struct entry *entry = &unpacker->entry;

	*entry = (struct entry){ .type = type_of(member),
				 .mode = archive_entry_perm(member) & 07777,
				 .user = (uint32_t)archive_entry_uid(member),
				 .group = (uint32_t)archive_entry_gid(member),
				 .seconds = archive_entry_mtime(member),
				 .nanoseconds = (uint32_t)archive_entry_mtime_nsec(member) };
	unpacker->size = archive_entry_size(member) > 0 ? (uint64_t)archive_entry_size(member) : 0;
	if (entry->type == ENTRY_SYMLINK) {
		entry->target = archive_entry_symlink(member);
		if (!entry->target || !*entry->target || strlen(entry->target) > ENTRY_MAX_TARGET)
			return fail(err, ERROR_FAILED, "the link's target is empty or too long");
	}
	if (entry->type == ENTRY_FILE && archive_entry_sparse_count(member))
		entry->flags = ENTRY_SPARSE;
	else if (check_limit(unpacker, unpacker->size, err))
		return -1;
	return take_attributes(unpacker, member, err);
}

int unpack_next(struct unpacker *unpacker, struct error *err)
{
	struct archive_entry *member;
	uint64_t parts, linked_parts;

	/* Passing over bytes that were not read takes as long as reading them. */
	if (!(unpacker->entry.flags & ENTRY_SPARSE) && unpacker->size > unpacker->position &&
	    spend(unpacker, unpacker->size - unpacker->position, err))
		return -1;

	/* The warning is for a name that is not in the locale, and is kept as bytes. */
	int status = archive_read_next_header(unpacker->archive, &member);
	if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
		return status == ARCHIVE_EOF ? 0 : fail_archive(unpacker, err);
	unpacker->block.len = unpacker->linked.len = 0;
	unpacker->position = unpacker->block_at = 0;
	unpacker->has_ended = false;
	if (clean_path(unpacker, &unpacker->path, archive_entry_pathname(member), &parts, err))
		return -1;

	const char *linked = archive_entry_hardlink(member);
	if (take_entry(unpacker, member, err) ||
	    (linked && clean_path(unpacker, &unpacker->linked, linked, &linked_parts, err)))
		return fail_context(err, "%s", buf_string(&unpacker->path));
	if ((!unpacker->path.len && unpacker->entry.type != ENTRY_FOLDER) ||
	    (linked && !unpacker->linked.len))
		return fail(err, ERROR_FAILED, "the file %.400s is left with no name",
			    archive_entry_pathname(member));
	return 1;
}

int unpack_open(struct unpacker *unpacker, int fd, struct error *err)
{
	struct archive *archive = unpacker->archive = archive_read_new();
	struct stat st;

	unpacker->source = (struct source){ read_member, skip_hole };
	if (!archive)
		return fail_memory(err);
	if (!fstat(fd, &st) && S_ISREG(st.st_mode))
		unpacker->file_size = (uint64_t)st.st_size;
	archive_read_support_filter_gzip(archive);
	archive_read_support_filter_bzip2(archive);
	archive_read_support_filter_xz(archive);
	archive_read_support_filter_zstd(archive);
	archive_read_support_format_tar(archive);
	archive_read_support_format_zip(archive);
	if (archive_read_open_fd(archive, fd, READ_SIZE))
		return fail(err, ERROR_FAILED, "not a tar or zip file: %s",
			    archive_problem(archive));
	/*
	 * Of the two formats only zip can be encrypted. Its names need decoding; a tar's are better
	 * left as bytes, because decoding also normalises them.
	 */
	if (archive_read_format_capabilities(archive) & ARCHIVE_READ_FORMAT_CAPS_ENCRYPT_DATA)
		unpacker->locale = names_begin_utf8();
	return 0;
}

void unpack_close(struct unpacker *unpacker)
{
	archive_read_free(unpacker->archive);
	names_end_utf8(unpacker->locale);
	buf_release(&unpacker->path);
	buf_release(&unpacker->linked);
	buf_release(&unpacker->attributes);
	*unpacker = (struct unpacker){ 0 };
}
