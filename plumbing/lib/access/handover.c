#include "access/handover.h"

#include "base/file.h"

#include <string.h>

static int put_new_epoch(struct buf *statements, const struct rights *owners,
			 const struct identity *successor, struct error *err)
{
	const struct keyring *held = rights_keyring(owners, "");
	struct epoch epoch = { .number = owners->epoch.number + 1 };
	struct keyring *root = NULL;
	struct epoch_key key;

	if (!held)
		return fail(err, ERROR_DAMAGED, "the owner's keys are lost; run `ark verify`");
	random_fill(&key, sizeof(key));
	memcpy(epoch.id, key.epoch, EPOCH_ID_SIZE);

	bool failed = keyring_copy(&root, held, err) || keyring_add_epoch(&root, &key, err);
	wipe(&key, sizeof(key));
	if (!failed) {
		put_epoch(statements, &epoch);
		put_keys(statements, &successor->id, &successor->mailbox, root, 0);
	}
	for (size_t i = 0; i < owners->machines.len && !failed; i++) {
		const struct machine *machine = &owners->machines.at[i];

		if (rights_level(owners, &machine->id, root) != LEVEL_NONE)
			put_keys(statements, &machine->id, &machine->mailbox, root, held->count);
	}
	guarded_free(root);
	return failed ? -1 : 0;
}

int owner_remove_former(struct repository *repository, struct error *err)
{
	const struct ledger *ledger = &repository->ledger;

	if (!ledger->former_owners.len)
		return 0;
	/* The handover must outlast a power cut before the old file goes. */
	if (store_rely(repository->store, EVENT_FOLDER "/", err) ||
	    store_flush(repository->store, err))
		return -1;
	for (size_t i = 0; i < ledger->former_owners.len; i++)
		if (store_remove(repository->store,
				 owner_file_name(&ledger->former_owners.at[i]).text, err))
			return -1;
	return store_flush(repository->store, err);
}

static int hand_over(struct repository *repository, const struct identity *owner,
		     const struct identity *successor, struct error *err)
{
	struct buf statements = { 0 };
	struct rights owners = { 0 };

	put_handover(&statements, owner, &successor->id, &repository->key.scope);

	bool failed = rights_load(&owners, &repository->ledger, owner, err) ||
		      put_new_epoch(&statements, &owners, successor, err) ||
		      repository_commit_event(repository, successor, &statements, err);
	rights_release(&owners);
	buf_release(&statements);
	return failed ? -1 : 0;
}

int owner_hand_over(struct repository *repository, const struct identity *owner,
		    const char *passphrase, struct cost cost, struct error *err)
{
	struct identity *successor = NULL;
	int lock;
	int result = -1;

	if (repository_begin_event(repository, owner, &lock, err) ||
	    identity_create(&successor, NULL, err) ||
	    owner_file_write(repository->store, &repository->key.scope, successor, passphrase, cost,
			     err) ||
	    store_flush(repository->store, err))
		error_add_context(err, "the passphrase is unchanged");
	else if (hand_over(repository, owner, successor, err))
		error_add_context(err, "keep both passphrases, and see which one works");
	else if (owner_remove_former(repository, err))
		error_add_context(err,
				  "the new passphrase is in force; `ark gc` finishes the change");
	else
		result = 0;
	close_fd(&lock);
	guarded_free(successor);
	return result;
}
