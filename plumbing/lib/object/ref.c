#include "object/ref.h"

#include <sodium.h>
#include <string.h>

#define SHORT_ID_SIZE 5

_Static_assert(sizeof(struct ref) == 1 + ID_SIZE, "a ref is laid out as it is stored");

static const char *const type_names[OBJECT_TYPE_END] = { "unknown",  "blob",   "list",
							 "manifest", "secret", "record" };

struct ref ref_of(const struct keyset *keys, enum object_type type, struct span content)
{
	struct ref ref = { .type = (uint8_t)type };
	crypto_generichash_state state;

	crypto_generichash_init(&state, keys->address.bytes, KEY_SIZE, ID_SIZE);
	crypto_generichash_update(&state, &ref.type, 1);
	crypto_generichash_update(&state, content.data, content.len);
	crypto_generichash_final(&state, ref.id.bytes, ID_SIZE);
	return ref;
}

bool id_equal(const struct id *a, const struct id *b)
{
	return !id_compare(a, b);
}

int id_compare(const void *a, const void *b)
{
	return memcmp(a, b, ID_SIZE);
}

struct hex id_hex(const struct id *id)
{
	return hex_of(id->bytes, ID_SIZE);
}

struct hex id_short(const struct id *id)
{
	return hex_of(id->bytes, SHORT_ID_SIZE);
}

bool type_is_known(unsigned type)
{
	return type >= OBJECT_BLOB && type < OBJECT_TYPE_END;
}

bool type_has_refs(unsigned type)
{
	return type != OBJECT_BLOB && type != OBJECT_SECRET;
}

enum key_class type_class(unsigned type)
{
	return type_has_refs(type) ? CLASS_STRUCTURE : CLASS_CONTENT;
}

const char *type_name(unsigned type)
{
	return type_names[type_is_known(type) ? type : 0];
}

void put_refs(struct buf *out, struct refs refs)
{
	put_varint(out, refs.len);
	buf_add(out, refs.at, refs.len * sizeof(struct ref));
}

struct refs get_refs(struct reader *in)
{
	struct span table =
		get_span(in, (uint64_t)get_bounded(in, UINT32_MAX) * sizeof(struct ref));
	struct refs refs = { (const struct ref *)table.data, table.len / sizeof(struct ref) };

	for (size_t i = 0; i < refs.len; i++)
		if (!reader_expect(in, type_is_known(refs.at[i].type)))
			refs.len = 0;
	return refs;
}

int fail_malformed(const struct ref *ref, struct error *err)
{
	return fail(err, ERROR_DAMAGED, "the %s %s makes no sense", type_name(ref->type),
		    id_short(&ref->id).text);
}

int object_refs(const struct ref *ref, struct span content, struct refs *refs, struct error *err)
{
	struct reader in = reader_of(content);

	*refs = type_has_refs(ref->type) ? get_refs(&in) : (struct refs){ 0 };
	return in.failed ? fail_malformed(ref, err) : 0;
}

void put_frame(struct buf *out, unsigned type, struct span content)
{
	buf_add_byte(out, (uint8_t)type);
	put_bytes(out, content);
}

bool get_frame(struct reader *in, uint8_t *type, struct span *content)
{
	*type = get_byte(in);
	*content = get_bytes(in);
	return reader_expect(in, type_is_known(*type) && content->len <= OBJECT_MAX_SIZE);
}

size_t frame_size(size_t content_len)
{
	size_t size = 2 + content_len;

	for (size_t rest = content_len >> 7; rest; rest >>= 7)
		size++;
	return size;
}
