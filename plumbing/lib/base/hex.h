/* Ids and keys as text. */
#ifndef ARK_BASE_HEX_H
#define ARK_BASE_HEX_H

#include "base/buf.h"

/* Returned by value, so that `hex_of(...).text` can stand among printf's arguments. */
struct hex {
	char text[65];
};

/* Of at most 32 bytes, in lower case. */
struct hex hex_of(const uint8_t *bytes, size_t len);

/* Reads `len` bytes from the start of `text`. Returns what follows them, or NULL. */
const char *hex_parse(const char *text, uint8_t *out, size_t len);

/* The same, where nothing may follow. */
bool hex_parse_all(const char *text, uint8_t *out, size_t len);

/* The same for a file's name, which counts only as hex_of() spells it. */
bool hex_parse_name(const char *name, uint8_t *out, size_t len);

#endif
