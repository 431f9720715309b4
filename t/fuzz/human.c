#include "base/human.h"
#include "base/clock.h"
#include "base/suggest.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *text = fuzz_string(data, size);
	struct suggestion suggestion = { .typed = text };
	struct period period;
	struct error err;
	uint64_t number, again;
	int64_t duration;

	if (!parse_count(text, &number, &err))
		REQUIRE(!parse_count(human_count(number, "").text, &again, &err) &&
			again == number);
	if (!parse_size(text, &number, &err))
		REQUIRE(strchr(human_size(number).text, 'B'));
	if (!parse_duration(text, &duration, &err))
		REQUIRE(duration >= 0);
	if (!parse_time(text, 20000 * DAY, &period, &err))
		REQUIRE(period.first <= period.last && period.last - period.first < 2 * DAY);
	suggestion_offer(&suggestion, "restore");
	free(text);
	return 0;
}
