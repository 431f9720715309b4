#include "search/script.h"

#include "base/buf.h"

#include <utf8proc.h>

/* Each block lasts until the next. */
static const struct {
	int32_t first;
	enum script script;
} blocks[] = {
	{ 0x0000, SCRIPT_LATIN },    { 0x0370, SCRIPT_GREEK },	    { 0x0400, SCRIPT_CYRILLIC },
	{ 0x0530, SCRIPT_ARMENIAN }, { 0x0590, SCRIPT_HEBREW },	    { 0x0600, SCRIPT_ARABIC },
	{ 0x0780, SCRIPT_OTHER },    { 0x0900, SCRIPT_DEVANAGARI }, { 0x0980, SCRIPT_OTHER },
	{ 0x0b80, SCRIPT_TAMIL },    { 0x0c00, SCRIPT_OTHER },	    { 0x0e00, SCRIPT_THAI },
	{ 0x10a0, SCRIPT_OTHER },    { 0x1100, SCRIPT_CJK },	    { 0x1200, SCRIPT_OTHER },
	{ 0x1780, SCRIPT_THAI },     { 0x1800, SCRIPT_OTHER },	    { 0x2e80, SCRIPT_CJK },
	{ 0xa4d0, SCRIPT_OTHER },    { 0xac00, SCRIPT_CJK },	    { 0xfb00, SCRIPT_OTHER },
	{ 0x20000, SCRIPT_CJK },
};

enum script script_of(int32_t character)
{
	utf8proc_category_t category = utf8proc_category(character);
	size_t block = 0;

	if (category >= UTF8PROC_CATEGORY_MN && category <= UTF8PROC_CATEGORY_ME)
		return SCRIPT_MARK;
	if (category == UTF8PROC_CATEGORY_ND)
		return SCRIPT_DIGIT;
	/* Emoji, but neither the lines that boxes are drawn with nor what stands for a stray byte.
	 */
	if (category == UTF8PROC_CATEGORY_SO)
		return character >= 0x2600 && character != 0xfffd ? SCRIPT_SYMBOL : SCRIPT_NONE;
	if (category < UTF8PROC_CATEGORY_LU || category > UTF8PROC_CATEGORY_NO)
		return SCRIPT_NONE;
	while (block + 1 < COUNT_OF(blocks) && blocks[block + 1].first <= character)
		block++;
	return blocks[block].script;
}

const char *script_stemmer(enum script script)
{
	static const char *const names[SCRIPT_THAI + 1] = {
		[SCRIPT_LATIN] = "english",    [SCRIPT_GREEK] = "greek",
		[SCRIPT_CYRILLIC] = "russian", [SCRIPT_ARMENIAN] = "armenian",
		[SCRIPT_ARABIC] = "arabic",    [SCRIPT_TAMIL] = "tamil",
		[SCRIPT_DEVANAGARI] = "hindi",
	};

	return names[script];
}

bool script_drops_mark(enum script script, int32_t letter, int32_t mark)
{
	const int32_t acute = 0x301, diaeresis = 0x308, cyrillic_ie = 0x435, nukta = 0x93c;

	if (script == SCRIPT_CYRILLIC)
		return mark == acute || (mark == diaeresis && letter == cyrillic_ie);
	return script == SCRIPT_LATIN || script == SCRIPT_GREEK || script == SCRIPT_ARABIC ||
	       script == SCRIPT_HEBREW || script == SCRIPT_DIGIT || script == SCRIPT_SYMBOL ||
	       mark == nukta;
}

int32_t script_plain(int32_t character)
{
	static const int32_t variants[][2] = {
		{ 0x0f8, 'o' },	  { 0x111, 'd' },   { 0x131, 'i' },
		{ 0x142, 'l' },	  { 0x640, 0 },	    { 0x649, 0x64a },
		{ 0x671, 0x627 }, { 0x6a9, 0x643 }, { 0x6cc, 0x64a },
	};

	if (character > 0x109f)
		return character;
	for (size_t i = 0; i < COUNT_OF(variants); i++)
		if (variants[i][0] == character)
			return variants[i][1];
	if (utf8proc_category(character) != UTF8PROC_CATEGORY_ND)
		return character;
	/* In the scripts of India zero is at xx66 or xxE6, and elsewhere at xxx0. */
	return '0' + (character & 0xf) - (character >= 0x900 && character < 0xe00 ? 6 : 0);
}

bool script_continues_cluster(int32_t previous, int32_t character)
{
	/* Lao repeats the layout of Thai, 0x80 further on. */
	int32_t before = previous & ~0x80, after = character & ~0x80;
	bool after_leading_vowel = before >= 0xe40 && before <= 0xe44;
	bool is_following_vowel = after == 0xe30 || after == 0xe32 || after == 0xe45;
	bool is_stacked = previous == 0x17d2 || previous == 0x1039;

	return after_leading_vowel || is_following_vowel || is_stacked;
}
