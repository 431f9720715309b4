#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Keeps the end of the message when a long path fills it, because the cause is there. */
static void append_cause(struct error *err, const char *cause)
{
	size_t room = sizeof(err->message) / 2;
	size_t cause_len = strnlen(cause, room);
	size_t at = strnlen(err->message, sizeof(err->message) - cause_len - sizeof(": "));

	snprintf(err->message + at, sizeof(err->message) - at, ": %.*s", (int)cause_len, cause);
}

void error_set(struct error *err, enum error_kind kind, const char *format, ...)
{
	va_list args;

	err->kind = kind;
	err->number = 0;
	va_start(args, format);
	vsnprintf(err->message, sizeof(err->message), format, args);
	va_end(args);
}

void error_set_errno(struct error *err, const char *format, ...)
{
	va_list args;

	err->number = errno;
	err->kind = err->number == ENOENT ? ERROR_MISSING : ERROR_FAILED;
	va_start(args, format);
	vsnprintf(err->message, sizeof(err->message), format, args);
	va_end(args);
	append_cause(err, strerror(err->number));
}

void error_add_context(struct error *err, const char *format, ...)
{
	struct error cause = *err;
	va_list args;

	va_start(args, format);
	vsnprintf(err->message, sizeof(err->message), format, args);
	va_end(args);
	append_cause(err, cause.message);
}
