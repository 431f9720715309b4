/* What looks into a user's file to tell what it is. */
#include "fuzz.h"
#include "snapshot/credential.h"
#include "snapshot/settings.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct span text = span_of(data, size),
		    head = span_of(data, smaller(size, CREDENTIAL_HEAD_SIZE));

	REQUIRE(json_settings_parse(text, true) || !json_settings_parse(text, false));
	REQUIRE(is_private_key(text) == is_private_key(head));
	return 0;
}
