/* The alarm for a vault that has been lost. */
#include "base/hex.h"
#include "base/tempfile.h"
#include "memory/reconcile.h"

#include <stdio.h>
#include <unistd.h>

struct alarm_name {
	char text[48];
};

static struct alarm_name alarm_name(const struct notebook *notebook)
{
	struct alarm_name name;

	snprintf(name.text, sizeof(name.text), "vault-alarm-%.16s",
		 hex_of(notebook->place.bytes, sizeof(notebook->place.bytes)).text);
	return name;
}

bool alarm_is_raised(const struct notebook *notebook)
{
	return !faccessat(notebook->profile->dir, alarm_name(notebook).text, F_OK, 0);
}

int alarm_raise(const struct notebook *notebook, struct error *err)
{
	if (alarm_is_raised(notebook))
		return 0;
	return file_publish(notebook->profile->dir, alarm_name(notebook).text,
			    buf_span(&notebook->path), 0600, PUBLISH_DURABLE, err);
}

void alarm_review(struct notebook *notebook)
{
	notebook->lost = 0;
	for (size_t i = 0; i < notebook->catalog.cards.len; i++)
		notebook->lost += card_is_lost(&notebook->catalog.cards.at[i]);
	if (!notebook->lost)
		unlinkat(notebook->profile->dir, alarm_name(notebook).text, 0);
}
