#include "base/suggest.h"

#include "base/buf.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum {
	LONGEST_WORD = 40
};

static bool same_letter(char a, char b)
{
	return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* The fewest letters to add, drop, change or swap. */
static size_t edit_distance(const char *a, size_t a_len, const char *b, size_t b_len)
{
	size_t cost[LONGEST_WORD + 1][LONGEST_WORD + 1];

	for (size_t i = 0; i <= a_len; i++) {
		for (size_t j = 0; j <= b_len; j++) {
			if (!i || !j) {
				cost[i][j] = i + j;
				continue;
			}
			size_t best = cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]);

			best = smaller(best, smaller(cost[i - 1][j], cost[i][j - 1]) + 1);
			if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
			    same_letter(a[i - 2], b[j - 1]))
				best = smaller(best, cost[i - 2][j - 2] + 1);
			cost[i][j] = best;
		}
	}
	return cost[a_len][b_len];
}

void suggestion_offer(struct suggestion *suggestion, const char *candidate)
{
	size_t typed_len = strlen(suggestion->typed), len = strlen(candidate);
	size_t shared = smaller(typed_len, len);

	if (typed_len > LONGEST_WORD || len > LONGEST_WORD)
		return;

	size_t distance = edit_distance(suggestion->typed, typed_len, candidate, len);
	bool cut_or_lengthened = shared >= 3 && !strncasecmp(suggestion->typed, candidate, shared);

	if (distance > (typed_len + 1) / 3 && !cut_or_lengthened)
		return;
	if (!suggestion->best || distance < suggestion->distance) {
		suggestion->best = candidate;
		suggestion->distance = distance;
	}
}
