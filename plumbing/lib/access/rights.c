#include "access/rights.h"

#include "base/path.h"
#include "crypto/padding.h"

#include <string.h>

struct loading {
	struct rights *rights;
	const struct identity *reader;
};

static void finish_statement(struct buf *statements, enum statement_type type, struct buf *body)
{
	put_statement(statements, type, body);
	buf_release(body);
}

void put_epoch(struct buf *statements, const struct epoch *epoch)
{
	struct buf body = { 0 };

	put_varint(&body, epoch->number);
	buf_add(&body, epoch->id, EPOCH_ID_SIZE);
	finish_statement(statements, STATEMENT_EPOCH, &body);
}

static void take_epoch(struct rights *rights, struct reader *body)
{
	struct epoch epoch = { .number = get_varint(body) };

	get_copy(body, epoch.id, EPOCH_ID_SIZE);
	if (epoch.number > rights->epoch.number ||
	    (epoch.number == rights->epoch.number &&
	     memcmp(epoch.id, rights->epoch.id, EPOCH_ID_SIZE) > 0))
		rights->epoch = epoch;
}

void put_machine(struct buf *statements, const struct identity *machine, const char *name,
		 const struct key *roster)
{
	struct buf body = { 0 };

	buf_add(&body, &machine->id, KEY_SIZE);
	buf_add(&body, &machine->mailbox, KEY_SIZE);
	wrap_padded(&body, roster, span_of_string(name), span_of(&machine->id, KEY_SIZE));
	finish_statement(statements, STATEMENT_MACHINE, &body);
}

static int take_machine(struct rights *rights, struct reader *body, struct error *err)
{
	struct machine machine = { 0 };

	get_copy(body, &machine.id, KEY_SIZE);
	get_copy(body, &machine.mailbox, KEY_SIZE);
	machine.wrapped_name = get_span(body, body->left);
	return rights_machine(rights, &machine.id) ? 0
						   : array_push(&rights->machines, machine, err);
}

void put_grant(struct buf *statements, const struct grant *grant)
{
	struct buf body = { 0 };

	buf_add(&body, &grant->machine, KEY_SIZE);
	buf_add(&body, &grant->bucket, SCOPE_ID_SIZE);
	put_varint(&body, grant->level);
	finish_statement(statements, STATEMENT_GRANT, &body);
}

static int take_grant(struct rights *rights, struct reader *body, struct error *err)
{
	struct grant grant;

	get_copy(body, &grant.machine, KEY_SIZE);
	get_copy(body, &grant.bucket, SCOPE_ID_SIZE);
	grant.level = (enum level)get_bounded(body, LEVEL_WRITE);
	return array_push(&rights->grants, grant, err);
}

void put_keys(struct buf *statements, const struct public_key *recipient,
	      const struct public_key *mailbox, const struct keyring *keyring, size_t first)
{
	struct buf body = { 0 };

	buf_add(&body, recipient, KEY_SIZE);
	keyring_seal(&body, keyring, first, mailbox);
	finish_statement(statements, STATEMENT_KEYS, &body);
}

static int add_keyring(struct rights *rights, const struct keyring *keyring, struct error *err)
{
	struct keyring *copy;

	for (size_t i = 0; i < rights->keyrings.len; i++) {
		if (strcmp(rights->keyrings.at[i]->path, keyring->path) != 0)
			continue;
		for (size_t j = 0; j < keyring->count; j++)
			if (keyring_add_epoch(&rights->keyrings.at[i], &keyring->epochs[j], err))
				return -1;
		return 0;
	}
	if (keyring_copy(&copy, keyring, err))
		return -1;
	if (array_push(&rights->keyrings, copy, err)) {
		guarded_free(copy);
		return -1;
	}
	return 0;
}

static int take_keys(struct loading *loading, struct reader *body, struct error *err)
{
	struct keyring *keyring;
	struct public_key recipient;

	get_copy(body, &recipient, KEY_SIZE);

	struct span letter = get_span(body, body->left);
	if (!public_key_equal(&recipient, &loading->reader->id))
		return 0;
	if (keyring_open(&keyring, loading->reader, letter, err))
		return -1;

	int result = add_keyring(loading->rights, keyring, err);
	guarded_free(keyring);
	return result;
}

static int take_statement(void *context, const struct event *event, uint64_t type,
			  struct reader *body, struct error *err)
{
	struct loading *loading = context;

	(void)event;
	switch (type) {
	case STATEMENT_EPOCH:
		take_epoch(loading->rights, body);
		return 0;
	case STATEMENT_MACHINE:
		return take_machine(loading->rights, body, err);
	case STATEMENT_GRANT:
		return take_grant(loading->rights, body, err);
	case STATEMENT_KEYS:
		return take_keys(loading, body, err);
	case STATEMENT_HANDOVER:
	case STATEMENT_ORDER:
		return 0;
	default:
		/* It may take a right away, so it cannot be passed over. */
		return fail(err, ERROR_FAILED,
			    "a later version of ark changed the repository's access; upgrade ark");
	}
}

static int unwrap_names(struct rights *rights, struct error *err)
{
	struct buf name = { 0 };
	int result = 0;

	for (size_t i = 0; i < rights->machines.len && rights->keyrings.len && !result; i++) {
		struct machine *machine = &rights->machines.at[i];

		result = unwrap_padded(&name, &rights->keyrings.at[0]->roster,
				       machine->wrapped_name, span_of(&machine->id, KEY_SIZE), err);
		if (!result)
			memcpy(machine->name, name.data, smaller(name.len, MACHINE_MAX_NAME));
	}
	buf_release(&name);
	return result ? fail_context(err, "a machine's name") : 0;
}

int rights_load(struct rights *rights, const struct ledger *ledger, const struct identity *reader,
		struct error *err)
{
	struct loading loading = { rights, reader };

	rights_release(rights);
	return ledger_each(ledger, take_statement, &loading, err) ? -1 : unwrap_names(rights, err);
}

void rights_release(struct rights *rights)
{
	for (size_t i = 0; i < rights->keyrings.len; i++)
		guarded_free(rights->keyrings.at[i]);
	array_release(&rights->keyrings);
	array_release(&rights->machines);
	array_release(&rights->grants);
	rights->epoch = (struct epoch){ 0 };
}

const struct machine *rights_machine(const struct rights *rights, const struct public_key *id)
{
	for (size_t i = 0; i < rights->machines.len; i++)
		if (public_key_equal(&rights->machines.at[i].id, id))
			return &rights->machines.at[i];
	return NULL;
}

const struct keyring *rights_keyring(const struct rights *rights, const char *path)
{
	const struct keyring *widest = NULL;

	for (size_t i = 0; i < rights->keyrings.len; i++) {
		const struct keyring *keyring = rights->keyrings.at[i];

		if (path_below(path, keyring->path) && (!widest || keyring->depth < widest->depth))
			widest = keyring;
	}
	return widest;
}

enum level rights_level(const struct rights *rights, const struct public_key *machine,
			const struct keyring *bucket)
{
	enum level level = LEVEL_NONE;

	for (size_t i = 0; i < rights->grants.len; i++) {
		const struct grant *grant = &rights->grants.at[i];

		if (grant->level <= level || !public_key_equal(&grant->machine, machine))
			continue;
		for (size_t depth = 0; depth <= bucket->depth; depth++)
			if (!memcmp(&grant->bucket, &bucket->lineage[depth], SCOPE_ID_SIZE))
				level = grant->level;
	}
	return level;
}
