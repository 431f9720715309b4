#include "base/hex.h"

#include <sodium.h>
#include <string.h>

struct hex hex_of(const uint8_t *bytes, size_t len)
{
	struct hex hex;

	sodium_bin2hex(hex.text, sizeof(hex.text), bytes, len);
	return hex;
}

const char *hex_parse(const char *text, uint8_t *out, size_t len)
{
	if (strnlen(text, 2 * len) < 2 * len ||
	    sodium_hex2bin(out, len, text, 2 * len, NULL, NULL, NULL))
		return NULL;
	return text + 2 * len;
}

bool hex_parse_all(const char *text, uint8_t *out, size_t len)
{
	const char *rest = hex_parse(text, out, len);

	return rest && !*rest;
}

bool hex_parse_name(const char *name, uint8_t *out, size_t len)
{
	return !strpbrk(name, "ABCDEF") && hex_parse_all(name, out, len);
}
