#include "access/owner.h"

#include "base/hex.h"
#include "base/wire.h"

#include <string.h>

#define LABEL "ark owner file"

enum protection {
	PROTECTION_NONE,
	PROTECTION_ARGON2ID,
};

struct store_name owner_file_name(const struct public_key *owner)
{
	return store_name(OWNER_FOLDER "/%s", hex_of(owner->bytes, KEY_SIZE).text);
}

static int put_wrapped_seed(struct buf *out, const struct scope *scope, const struct key *seed,
			    const char *passphrase, struct cost cost, struct error *err)
{
	uint8_t salt[SALT_SIZE];
	struct key key;

	random_fill(salt, sizeof(salt));
	if (passphrase_stretch(&key, passphrase, salt, cost, err))
		return -1;
	put_varint(out, cost.mebibytes);
	put_varint(out, cost.passes);
	buf_add(out, salt, sizeof(salt));
	key_wrap(out, &key, span_of(seed, KEY_SIZE), span_of(scope->repository, SCOPE_ID_SIZE));
	wipe(&key, sizeof(key));
	return 0;
}

int owner_file_write(struct store *store, const struct scope *scope, const struct identity *owner,
		     const char *passphrase, struct cost cost, struct error *err)
{
	struct buf bytes = { 0 };
	bool failed = false;

	buf_add_byte(&bytes, passphrase ? PROTECTION_ARGON2ID : PROTECTION_NONE);
	if (passphrase)
		failed = put_wrapped_seed(&bytes, scope, &owner->seed, passphrase, cost, err);
	else
		buf_add(&bytes, &owner->seed, KEY_SIZE);
	sign(&bytes, owner, LABEL, scope);
	failed = failed || buf_check(&bytes, err) ||
		 store_put(store, owner_file_name(&owner->id).text, buf_span(&bytes), err);
	buf_release(&bytes);
	return failed ? -1 : 0;
}

bool owner_file_parse(struct owner_file *file, struct span bytes, const struct scope *scope,
		      const struct public_key *owner)
{
	struct reader in = reader_of(bytes);
	uint8_t protection = get_byte(&in);

	*file = (struct owner_file){ .owner = *owner, .is_plain = protection == PROTECTION_NONE };
	if (!file->is_plain) {
		file->cost.mebibytes = get_bounded(&in, UINT32_MAX);
		file->cost.passes = get_bounded(&in, UINT32_MAX);
		file->salt = get_span(&in, SALT_SIZE);
		reader_expect(&in,
			      protection == PROTECTION_ARGON2ID && cost_is_allowed(file->cost));
	}
	file->seed = get_span(&in, KEY_SIZE + (file->is_plain ? 0 : WRAP_OVERHEAD));
	get_span(&in, SIGNATURE_SIZE);
	return reader_done(&in) && is_signed(bytes, owner, LABEL, scope);
}

int owner_file_read(struct owner_file *file, struct buf *bytes, struct store *store,
		    const struct scope *scope, const struct public_key *owner, struct error *err)
{
	struct store_name name = owner_file_name(owner);

	if (store_get(store, name.text, 0, OWNER_FILE_MAX, bytes, err))
		return -1;
	if (!owner_file_parse(file, buf_span(bytes), scope, owner))
		return fail(err, ERROR_DAMAGED, "%s/%s is damaged", store->location, name.text);
	return 0;
}

static int unwrap_seed(struct key *seed, const struct owner_file *file, const struct scope *scope,
		       const char *passphrase, struct error *err)
{
	struct key key;

	if (!passphrase)
		return fail(err, ERROR_DENIED, "this needs the passphrase");
	if (passphrase_stretch(&key, passphrase, file->salt.data, file->cost, err))
		return -1;

	bool opened = key_unwrap(seed, KEY_SIZE, &key, file->seed,
				 span_of(scope->repository, SCOPE_ID_SIZE));
	wipe(&key, sizeof(key));
	return opened ? 0 : fail(err, ERROR_DENIED, "wrong passphrase");
}

int owner_file_unlock(struct identity **out, const struct owner_file *file,
		      const struct scope *scope, const char *passphrase, struct error *err)
{
	struct identity *owner = NULL;
	struct key seed;

	if (file->is_plain)
		memcpy(&seed, file->seed.data, KEY_SIZE);
	else if (unwrap_seed(&seed, file, scope, passphrase, err))
		return -1;

	int result = identity_create(&owner, &seed, err);
	wipe(&seed, sizeof(seed));
	if (result)
		return -1;
	if (!public_key_equal(&owner->id, &file->owner)) {
		guarded_free(owner);
		return fail(err, ERROR_DAMAGED, "the owner file holds another's key");
	}
	*out = owner;
	return 0;
}
