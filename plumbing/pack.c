#include "cli/options.h"
#include "cli/rounds.h"

int main(int argc, char **argv)
{
	const char *bucket = NULL;
	const struct option options[] = {
		OPTION_TEXT(0, "bucket", &bucket, "B", "only this bucket"),
		{ 0 },
	};

	options_parse(&(struct command){ "ark-pack [--bucket B]", options, 0, 0 }, argc, argv);
	return finish(rounds_repack(bucket, REPACK_PACK));
}
