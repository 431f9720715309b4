#include "access/keyring.h"

#include "base/wire.h"
#include "crypto/padding.h"

#include <string.h>

#define KIND_SUBTREE 1
#define MOST_EPOCHS 65536
#define EPOCH_KEY_SIZE (EPOCH_ID_SIZE + KEY_SIZE)

static size_t size_with(size_t epochs)
{
	return sizeof(struct keyring) + epochs * sizeof(struct epoch_key);
}

static void derive_own_id(struct keyring *keyring)
{
	struct key id;

	key_derive(&id, &keyring->permanent, "ark bucket id", span_of("", 0));
	memcpy(&keyring->lineage[keyring->depth], id.bytes, SCOPE_ID_SIZE);
}

int keyring_create(struct keyring **out, struct error *err)
{
	struct keyring *keyring = guarded_alloc(size_with(0));

	if (!keyring)
		return fail_memory(err);
	random_fill(&keyring->roster, KEY_SIZE);
	random_fill(&keyring->permanent, KEY_SIZE);
	derive_own_id(keyring);
	*out = keyring;
	return 0;
}

static struct keyring *copy_with_room(const struct keyring *keyring, size_t more)
{
	struct keyring *copy = guarded_alloc(size_with(keyring->count + more));

	return copy ? memcpy(copy, keyring, size_with(keyring->count)) : NULL;
}

int keyring_copy(struct keyring **out, const struct keyring *keyring, struct error *err)
{
	*out = copy_with_room(keyring, 0);
	return *out ? 0 : fail_memory(err);
}

const struct epoch_key *keyring_find_epoch(const struct keyring *keyring, const uint8_t *epoch)
{
	for (size_t i = 0; i < keyring->count; i++)
		if (!memcmp(keyring->epochs[i].epoch, epoch, EPOCH_ID_SIZE))
			return &keyring->epochs[i];
	return NULL;
}

int keyring_add_epoch(struct keyring **keyring, const struct epoch_key *key, struct error *err)
{
	if (keyring_find_epoch(*keyring, key->epoch))
		return 0;

	struct keyring *larger = copy_with_room(*keyring, 1);
	if (!larger)
		return fail_memory(err);
	larger->epochs[larger->count++] = *key;
	guarded_free(*keyring);
	*keyring = larger;
	return 0;
}

void keyring_descend(struct keyring *keyring, struct span name)
{
	size_t len = strlen(keyring->path);

	if (len)
		keyring->path[len++] = '/';
	memcpy(keyring->path + len, name.data, name.len);
	keyring->path[len + name.len] = '\0';
	key_derive(&keyring->permanent, &keyring->permanent, "ark child", name);
	for (size_t i = 0; i < keyring->count; i++)
		key_derive(&keyring->epochs[i].tree, &keyring->epochs[i].tree, "ark child", name);
	keyring->depth++;
	derive_own_id(keyring);
}

void keyring_seal(struct buf *out, const struct keyring *keyring, size_t first,
		  const struct public_key *mailbox)
{
	struct buf plain = { 0 };

	/* All the room at once, so that growing leaves no copy of a key behind. */
	if (buf_room(&plain, 2 * size_with(keyring->count)))
		memset(plain.data, 0, plain.capacity);
	buf_add_byte(&plain, KIND_SUBTREE);
	put_string(&plain, keyring->path);
	put_varint(&plain, keyring->depth);
	buf_add(&plain, keyring->lineage, keyring->depth * SCOPE_ID_SIZE);
	buf_add(&plain, &keyring->roster, KEY_SIZE);
	buf_add(&plain, &keyring->permanent, KEY_SIZE);
	put_varint(&plain, keyring->count - first);
	for (size_t i = first; i < keyring->count; i++) {
		buf_add(&plain, keyring->epochs[i].epoch, EPOCH_ID_SIZE);
		buf_add(&plain, &keyring->epochs[i].tree, KEY_SIZE);
	}
	if (plain.failed)
		out->failed = true;
	else
		letter_seal(out, mailbox, span_of(plain.data, padded_length(plain.len)));
	wipe(plain.data, plain.capacity);
	buf_release(&plain);
}

int keyring_parse(struct keyring **out, struct span plain, struct error *err)
{
	struct reader in = reader_of(plain);
	uint8_t kind = get_byte(&in);
	struct span path = get_text(&in, BUCKET_MAX_PATH - 1);
	size_t depth = get_bounded(&in, BUCKET_MAX_DEPTH);
	struct span lineage = get_span(&in, depth * SCOPE_ID_SIZE);
	struct span roster = get_span(&in, KEY_SIZE), permanent = get_span(&in, KEY_SIZE);
	size_t count = get_bounded(&in, MOST_EPOCHS);

	if (!reader_expect(&in, kind == KIND_SUBTREE && count <= in.left / EPOCH_KEY_SIZE &&
					path.len <= depth * BUCKET_MAX_NAME + depth - !!depth))
		return fail(err, ERROR_DAMAGED, "a keyring makes no sense");

	struct keyring *keyring = guarded_alloc(size_with(count));
	if (!keyring)
		return fail_memory(err);
	memcpy(keyring->path, path.data, path.len);
	memcpy(keyring->lineage, lineage.data, lineage.len);
	memcpy(&keyring->roster, roster.data, KEY_SIZE);
	memcpy(&keyring->permanent, permanent.data, KEY_SIZE);
	keyring->depth = depth;
	derive_own_id(keyring);
	for (; keyring->count < count; keyring->count++) {
		get_copy(&in, keyring->epochs[keyring->count].epoch, EPOCH_ID_SIZE);
		get_copy(&in, &keyring->epochs[keyring->count].tree, KEY_SIZE);
	}
	*out = keyring;
	return 0;
}

int keyring_open(struct keyring **out, const struct identity *reader, struct span letter,
		 struct error *err)
{
	uint8_t *plain = guarded_alloc(letter.len + 1);
	int result;

	if (!plain)
		return fail_memory(err);
	if (letter_open(plain, reader, letter))
		result = keyring_parse(out, span_of(plain, letter.len - LETTER_OVERHEAD), err);
	else
		result = fail(err, ERROR_DAMAGED, "a keyring does not open");
	guarded_free(plain);
	return result;
}
