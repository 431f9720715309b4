#include "base/human.h"

#include "base/buf.h"
#include "base/clock.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

struct phrase human_size(uint64_t bytes)
{
	static const char prefixes[] = "KMGTPE";
	struct phrase phrase;
	double value = (double)bytes / 1024;
	size_t prefix = 0;

	while (value >= 1023.95) {
		value /= 1024;
		prefix++;
	}
	if (bytes < 1024)
		snprintf(phrase.text, sizeof(phrase.text), "%" PRIu64 " B", bytes);
	else
		snprintf(phrase.text, sizeof(phrase.text), "%.1f %ciB", value, prefixes[prefix]);
	return phrase;
}

/* The plural is the first `stem` bytes of the noun and the ending returned. */
static const char *plural_ending(const char *noun, size_t *stem)
{
	if (*stem < 2)
		return "";

	const char *end = noun + *stem - 2;

	if (end[1] == 'y' && !strchr("aeiou", end[0])) {
		*stem -= 1;
		return "ies";
	}
	return strchr("sx", end[1]) || !strcmp(end, "ch") || !strcmp(end, "sh") ? "es" : "s";
}

struct phrase human_count(uint64_t count, const char *noun)
{
	struct phrase phrase;
	char digits[21];
	size_t len = (size_t)snprintf(digits, sizeof(digits), "%" PRIu64, count), at = 0;
	size_t stem = strlen(noun);
	const char *ending = count == 1 ? "" : plural_ending(noun, &stem);

	for (size_t i = 0; i < len; i++) {
		if (i && (len - i) % 3 == 0)
			phrase.text[at++] = ',';
		phrase.text[at++] = digits[i];
	}
	snprintf(phrase.text + at, sizeof(phrase.text) - at, "%s%.*s%s", stem ? " " : "", (int)stem,
		 noun, ending);
	return phrase;
}

/* In the largest unit that it holds twice, or once exactly, so that 36 hours is not "1 day". */
static struct phrase rounded_duration(uint64_t duration)
{
	static const struct {
		uint64_t length;
		const char *name;
	} units[] = {
		{ 365 * DAY, "year" }, { DAY, "day" }, { HOUR, "hour" }, { MINUTE, "minute" }
	};

	for (size_t i = 0; i < COUNT_OF(units); i++)
		if (duration >= 2 * units[i].length || duration == units[i].length)
			return human_count(duration / units[i].length, units[i].name);
	return human_count(duration / SECOND, "second");
}

struct phrase human_duration(int64_t duration)
{
	return rounded_duration(duration < 0 ? 0 : (uint64_t)duration);
}

struct phrase human_time(int64_t time)
{
	struct phrase phrase = { "" };
	time_t seconds = time / SECOND - (time % SECOND < 0);
	struct tm local;

	tzset();
	if (localtime_r(&seconds, &local))
		strftime(phrase.text, sizeof(phrase.text), "%Y-%m-%d %H:%M:%S", &local);
	return phrase;
}

struct phrase human_age(int64_t time, int64_t now)
{
	uint64_t gap = time > now ? (uint64_t)time - (uint64_t)now : (uint64_t)now - (uint64_t)time;
	struct phrase phrase = { "just now" };

	if (gap >= 2 * SECOND)
		snprintf(phrase.text, sizeof(phrase.text), time > now ? "in %.40s" : "%.40s ago",
			 rounded_duration(gap).text);
	return phrase;
}
