/* What a libFuzzer target needs. The files in t/fuzz/NAME.seeds/, if any, start NAME's corpus. */
#ifndef ARK_T_FUZZ_H
#define ARK_T_FUZZ_H

#include "base/buf.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A property that every input must have. */
#define REQUIRE(condition) ((condition) ? (void)0 : fuzz_fail(__FILE__, __LINE__, #condition))

static inline _Noreturn void fuzz_fail(const char *file, int line, const char *condition)
{
	fprintf(stderr, "%s:%d: %s is false\n", file, line, condition);
	abort();
}

/* The input up to its first NUL, as a string to free. */
static inline char *fuzz_string(const uint8_t *data, size_t size)
{
	char *string = strndup(size ? (const char *)data : "", size);

	REQUIRE(string);
	return string;
}

#endif
