#include "access/machine-key.h"

#include "base/hex.h"
#include "base/tempfile.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define PREFIX "ARK-MACHINE-KEY-1-"
#define MAX_SIZE 512

bool machine_key_exists(const struct profile *profile)
{
	return profile->dir >= 0 && !faccessat(profile->dir, MACHINE_KEY_FILE, F_OK, 0);
}

int machine_key_parse(struct machine_key *key, const char *text, struct error *err)
{
	const char *at = strstr(text, PREFIX);
	struct key seed;

	*key = (struct machine_key){ 0 };
	if (at)
		at = hex_parse(at + strlen(PREFIX), key->scope.repository, SCOPE_ID_SIZE);
	if (at)
		at = hex_parse(at, key->pinned_owner.bytes, KEY_SIZE);
	if (at)
		at = hex_parse(at, seed.bytes, KEY_SIZE);

	int result =
		at && !at[strspn(at, " \t\r\n")]
			? identity_create(&key->identity, &seed, err)
			: fail(err, ERROR_DAMAGED,
			       "it is damaged; move it away and run `ark init` to enrol again");
	wipe(&seed, sizeof(seed));
	return result;
}

int machine_key_read(struct machine_key *key, const struct profile *profile, struct error *err)
{
	struct buf text = { 0 };

	if (!machine_key_exists(profile))
		return fail(err, ERROR_MISSING,
			    "nothing is stored yet; `ark snap DIR` takes a first snapshot, and "
			    "`ark init --repository DIR` joins a repository that exists");

	bool failed = file_load(profile->dir, MACHINE_KEY_FILE, MAX_SIZE, &text, err) ||
		      machine_key_parse(key, buf_string(&text), err);
	wipe(text.data, text.len);
	buf_release(&text);
	return failed ? fail_context(err, "%s/" MACHINE_KEY_FILE, profile->path) : 0;
}

int machine_key_write(const struct machine_key *key, const struct profile *profile,
		      struct error *err)
{
	struct hex seed = hex_of(key->identity->seed.bytes, KEY_SIZE);
	char text[MAX_SIZE];

	snprintf(text, sizeof(text), PREFIX "%s%s%s\n",
		 hex_of(key->scope.repository, SCOPE_ID_SIZE).text,
		 hex_of(key->pinned_owner.bytes, KEY_SIZE).text, seed.text);

	int result = file_publish(profile->dir, MACHINE_KEY_FILE, span_of_string(text), 0600,
				  PUBLISH_DURABLE, err);
	wipe(&seed, sizeof(seed));
	wipe(text, sizeof(text));
	return result ? fail_context(err, "%s", profile->path) : 0;
}
