#include "base/config.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct config config;
	struct error err;

	if (config_parse(&config, "config", span_of(data, size), &err))
		return 0;
	for (size_t i = 0; i < config.settings.len; i++) {
		const struct setting *setting = &config.settings.at[i];

		REQUIRE(setting->start < setting->end && setting->end <= size);
		REQUIRE(config_get(&config, setting->key));
	}
	REQUIRE(config.top_end <= size);
	config_release(&config);
	return 0;
}
