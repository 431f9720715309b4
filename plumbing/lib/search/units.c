/* The first half of cutting: from bytes to units in normal form. */
#include "memory/text.h"
#include "search/terms.h"

#include <utf8proc.h>

/* The rest of a longer word, such as a key or a hash, is left out. */
#define UNIT_LETTERS_MAX 64
#define STRETCH 256	 /* bytes between checks for room */
#define EXPANSION_MAX 18 /* the longest decomposition in Unicode */

struct cut {
	struct splitter *splitter;
	struct unit unit; /* the open one, unless its script is SCRIPT_NONE */
	int32_t *letters; /* its letters, which are written in place */
};

/* For `more` units and letters, so that no single step needs a check. */
static bool make_room(struct cut *cut, size_t more)
{
	struct splitter *splitter = cut->splitter;

	while (splitter->units.capacity <= splitter->units.len + more) {
		size_t before = splitter->units.capacity;

		splitter->units.at = array_grow(splitter->units.at, before,
						&splitter->units.capacity, sizeof(struct unit));
		if (splitter->units.capacity == before)
			return false;
	}
	while (splitter->letters.capacity <= splitter->letters.len + UNIT_LETTERS_MAX + more) {
		size_t before = splitter->letters.capacity;

		splitter->letters.at = array_grow(splitter->letters.at, before,
						  &splitter->letters.capacity, sizeof(int32_t));
		if (splitter->letters.capacity == before)
			return false;
	}
	cut->letters = splitter->letters.at + splitter->letters.len;
	return true;
}

static inline void close_unit(struct cut *cut)
{
	struct splitter *splitter = cut->splitter;
	struct unit *unit = &cut->unit;
	uint64_t hash = 1;

	if (unit->script == SCRIPT_NONE)
		return;
	for (uint32_t i = 0; i < unit->len; i++)
		hash = hash_more(hash, (uint64_t)cut->letters[i]);
	unit->hash = hash;
	unit->first = (uint32_t)splitter->letters.len;
	splitter->units.at[splitter->units.len++] = *unit;
	splitter->letters.len += unit->len;
	cut->letters += unit->len;
	unit->script = SCRIPT_NONE;
}

static inline void append(struct cut *cut, int32_t letter)
{
	if (cut->unit.len < UNIT_LETTERS_MAX)
		cut->letters[cut->unit.len++] = letter;
}

static inline void open_unit(struct cut *cut, enum script script, uint32_t at)
{
	close_unit(cut);
	cut->unit = (struct unit){ .start = at, .script = script };
}

/* Joins a character to the last letter if Unicode has one character for the two. */
static bool compose(struct cut *cut, int32_t character)
{
	int32_t *last = &cut->letters[cut->unit.len - 1], pair[2] = { *last, character };

	if (utf8proc_normalize_utf32(pair, 2, UTF8PROC_COMPOSE | UTF8PROC_STABLE) != 1)
		return false;
	*last = pair[0];
	return true;
}

/* A sum, so that the order of two marks on one letter does not matter. */
static void note_dropped(struct unit *unit, int32_t character)
{
	unit->marks += (uint32_t)hash_more((uint64_t)character << 8, unit->len);
}

static int combining_class(int32_t character)
{
	return utf8proc_get_property(character)->combining_class;
}

static void add_mark(struct cut *cut, int32_t mark)
{
	struct unit *unit = &cut->unit;
	int class = combining_class(mark);

	if (script_drops_mark(unit->script, cut->letters[unit->len - 1], mark)) {
		if (unit->script == SCRIPT_LATIN)
			note_dropped(unit, mark);
		return;
	}
	if (compose(cut, mark) || unit->len == UNIT_LETTERS_MAX)
		return;

	uint32_t at = unit->len++;
	for (; class && at > 1 && combining_class(cut->letters[at - 1]) > class; at--)
		cut->letters[at] = cut->letters[at - 1];
	cut->letters[at] = mark;
}

static bool continues_unit(const struct cut *cut, enum script script, int32_t character)
{
	if (script != cut->unit.script)
		return false;
	if (script == SCRIPT_THAI)
		return script_continues_cluster(cut->letters[cut->unit.len - 1], character);
	return script_has_words(script);
}

static void add_character(struct cut *cut, int32_t character, uint32_t start, uint32_t end)
{
	int32_t plain = script_plain(character);
	enum script script = plain ? script_of(plain) : SCRIPT_MARK;
	bool is_jamo = character >= 0x1160 && character < 0x1200;

	if (script == SCRIPT_NONE || (script == SCRIPT_MARK && cut->unit.script == SCRIPT_NONE)) {
		close_unit(cut);
		return;
	}
	if (script == SCRIPT_MARK) {
		add_mark(cut, character);
	} else if (!is_jamo || cut->unit.script != SCRIPT_CJK || !compose(cut, character)) {
		if (!continues_unit(cut, script, plain))
			open_unit(cut, script, start);
		append(cut, plain);
		if (plain != character && script == SCRIPT_LATIN)
			note_dropped(&cut->unit, character);
	}
	cut->unit.end = end;
}

static void add_decomposed(struct cut *cut, int32_t character, uint32_t start, uint32_t end)
{
	const int32_t zero_width_space = 0x200b;
	int32_t parts[EXPANSION_MAX];
	int boundary = 0;
	utf8proc_ssize_t count = utf8proc_decompose_char(
		character == zero_width_space ? ' ' : character, parts, EXPANSION_MAX,
		UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE,
		&boundary);

	for (utf8proc_ssize_t i = 0; i < count && i < EXPANSION_MAX; i++)
		add_character(cut, parts[i], start, end);
}

static inline bool is_letter(uint8_t byte)
{
	return (uint8_t)((byte | 0x20) - 'a') < 26;
}

/* Returns where the run of letters, or the one other byte, ends. */
static inline uint32_t add_ascii(struct cut *cut, struct span text, uint32_t at)
{
	struct unit *unit = &cut->unit;
	uint8_t byte = text.data[at];

	if (is_letter(byte) || (byte >= '0' && byte <= '9')) {
		enum script script = is_letter(byte) ? SCRIPT_LATIN : SCRIPT_DIGIT;

		if (unit->script != script)
			open_unit(cut, script, at);
		do
			append(cut, text.data[at++] | 0x20);
		while (script == SCRIPT_LATIN && at < text.len && is_letter(text.data[at]));
		return unit->end = at;
	}
	if ((byte == '+' || byte == '#') && unit->script == SCRIPT_LATIN && unit->len == 1) {
		note_dropped(unit, byte);
		unit->end = at + 1;
	}
	close_unit(cut);
	return at + 1;
}

static uint32_t add_other(struct cut *cut, struct span text, uint32_t at)
{
	struct span rest = span_from(text, at);
	int32_t character = text_take(&rest);
	uint32_t end = (uint32_t)(text.len - rest.len);

	add_decomposed(cut, character, at, end);
	return end;
}

int cut_units(struct splitter *splitter, struct span text, struct error *err)
{
	struct cut cut = { .splitter = splitter };

	splitter->units.len = splitter->letters.len = 0;
	for (uint32_t at = 0; at < text.len;) {
		size_t end = smaller(text.len, at + STRETCH);

		if (!make_room(&cut, STRETCH * EXPANSION_MAX))
			return fail_memory(err);
		while (at < end)
			at = text.data[at] < 0x80 ? add_ascii(&cut, text, at)
						  : add_other(&cut, text, at);
	}
	close_unit(&cut);
	return 0;
}
