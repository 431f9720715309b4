#include "base/quote.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *name = fuzz_string(data, size);
	struct buf quoted = { 0 };

	quote_name(&quoted, name);
	for (size_t i = 0; i < quoted.len; i++)
		REQUIRE(quoted.data[i] >= ' ' && quoted.data[i] != 0x7f);
	buf_string(&quoted);
	REQUIRE(unquote_name((char *)quoted.data) && !strcmp((char *)quoted.data, name));
	unquote_name(name);
	buf_release(&quoted);
	free(name);
	return 0;
}
