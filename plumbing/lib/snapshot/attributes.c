#include "snapshot/attributes.h"

#include "base/os.h"
#include "object/entry.h"

#include <errno.h>
#include <string.h>

/* A file has few, so picking the next each time is simpler than sorting. */
static const char *name_after(struct span names, const char *before)
{
	const char *next = NULL;

	for (size_t at = 0; at < names.len; at += strlen((const char *)names.data + at) + 1) {
		const char *name = (const char *)names.data + at;

		if (strcmp(name, before) > 0 && (!next || strcmp(name, next) < 0))
			next = name;
	}
	return next;
}

int attributes_read(int fd, struct buf *out)
{
	struct buf names = { 0 }, value = { 0 };
	int number = os_list_attributes(fd, &names) ? errno : 0;

	out->len = 0;
	for (const char *name = ""; !number && (name = name_after(buf_span(&names), name));) {
		if (!os_get_attribute(fd, name, &value))
			put_attribute(out, name, buf_span(&value));
		else if (errno != ENODATA)
			number = errno;
		if (out->failed || out->len > ENTRY_MAX_ATTRIBUTES)
			number = out->failed ? ENOMEM : E2BIG;
	}
	buf_release(&names);
	buf_release(&value);
	errno = number;
	return number ? -1 : 0;
}
