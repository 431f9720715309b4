#include "search/passage.h"

#include <string.h>

#define WINDOW 16 /* units */
#define SHORT_QUESTION 10

/* How much of a question a note must have: a word, or a fifth of the words, but at most three. */
#define LEAST_WORDS 0.6F
#define LEAST_SHARE 0.2F
#define ENOUGH_WORDS 3.0F

enum evidence {
	ABSENT,
	SCATTERED,
	PRESENT
};

/* For the question's unit, and its term, of the same index. */
struct tally {
	uint32_t word;	  /* one more than the unit of the text that `grams` is about */
	uint32_t grams;	  /* that the two share */
	bool same_start;  /* they share the first */
	uint8_t evidence; /* of the unit */
	uint32_t in_window;
};

static void *zeroed(struct buf *buf, size_t len)
{
	uint8_t *room = buf_room(buf, len);

	return room ? memset(room, 0, len) : NULL;
}

/* "kube" is in "kubernetes", and "Spieler" in "Fußballspieler", but "rain" is not in "training". */
static bool is_same_word(const struct tally *tally, const struct asked_unit *asked,
			 const struct unit *unit)
{
	bool is_most = 3 * tally->grams >= 2U * asked->grams ||
		       (tally->grams >= 3 && 3 * tally->grams >= 2 * (unit->len - 3));

	bool takes_prefixes = unit->script == SCRIPT_ARABIC || unit->script == SCRIPT_HEBREW;

	return is_most && (tally->grams >= 4 || tally->same_start || takes_prefixes);
}

static enum evidence evidence_of(const struct question *question, const struct term *asked,
				 const struct term *found, const struct unit *unit,
				 struct tally *tally)
{
	const struct asked_unit *asked_unit = &question->units.at[asked->unit];

	if (found->kind == TERM_CHARACTER && !asked_unit->alone)
		return SCATTERED;
	/* In a long question, some two clusters are bound to match by chance. */
	if (found->kind == TERM_CLUSTERS && found->units == 2 &&
	    question->units.len > SHORT_QUESTION)
		return SCATTERED;
	if (found->kind != TERM_GRAM)
		return found->kind == TERM_PAIR || found->kind == TERM_START ? ABSENT : PRESENT;
	if (tally->word != found->unit + 1) {
		tally->word = found->unit + 1;
		tally->grams = tally->same_start = 0;
	}
	tally->grams++;
	tally->same_start |= !asked->offset && !found->offset;
	return is_same_word(tally, asked_unit, unit) ? PRESENT : ABSENT;
}

/* One word in the heading is enough, however long the question. */
static void credit(struct passage *passage, const struct question *question,
		   const struct term *asked, const struct term *found, const struct unit *unit)
{
	struct tally *tallies = (struct tally *)passage->tallies.data;
	enum evidence evidence = evidence_of(question, asked, found, unit, &tallies[asked->unit]);

	for (uint32_t back = 0; back < asked->units; back++)
		if (evidence > tallies[asked->unit - back].evidence)
			tallies[asked->unit - back].evidence = (uint8_t)evidence;
	for (uint32_t back = 0; evidence == PRESENT && back < found->units; back++) {
		if (asked->units == found->units &&
		    question->units.at[asked->unit - back].share == 0)
			continue;
		passage->lit.data[found->unit - back] = true;
		passage->related |= found->unit < passage->body && script_has_words(unit->script);
	}
}

static int find_matches(struct passage *passage, const struct question *question,
			const struct splitter *splitter, struct error *err)
{
	for (size_t i = 0; i < splitter->terms.len; i++) {
		const struct term *found = &splitter->terms.at[i];
		uint32_t slot = *question_slot(question, found->hash), at = slot - 1;

		if (!slot || !question->terms.at[at].telling)
			continue;
		if (array_push(&passage->matches, ((struct match){ found->unit, at }), err))
			return -1;
		do {
			credit(passage, question, &question->terms.at[at].term, found,
			       &splitter->units.at[found->unit]);
			at = question->terms.at[at].again;
		} while (at);
	}
	return 0;
}

static bool is_related(const struct question *question, const struct tally *tallies)
{
	float all = 0, present = 0, scattered = 0;

	for (size_t i = 0; i < question->units.len; i++) {
		const struct asked_unit *unit = &question->units.at[i];
		float share =
			unit->alone && unit->script == SCRIPT_CJK ? 2 * unit->share : unit->share;

		all += share;
		present += tallies[i].evidence == PRESENT ? share : 0;
		scattered += tallies[i].evidence == SCATTERED ? share : 0;
	}
	if (present >= ENOUGH_WORDS || present + scattered > 0.6F * all)
		return true;
	return present >= LEAST_WORDS && present + scattered / 2 >= LEAST_SHARE * all;
}

/* The best window anywhere gives the score; the best in the body is the one to show. */
static void find_window(struct passage *passage, const struct question *question)
{
	struct tally *tallies = (struct tally *)passage->tallies.data;
	const struct match *matches = passage->matches.at;
	float sum = 0, best_in_body = 0;

	passage->closeness = 0;
	passage->focus = passage->body;
	for (size_t first = 0, last = 0; last < passage->matches.len; last++) {
		if (!tallies[matches[last].term].in_window++)
			sum += question->terms.at[matches[last].term].weight;
		for (; matches[first].unit + WINDOW <= matches[last].unit; first++)
			if (!--tallies[matches[first].term].in_window)
				sum -= question->terms.at[matches[first].term].weight;
		if (sum > passage->closeness)
			passage->closeness = sum;
		if (matches[last].unit >= passage->body && sum > best_in_body * 1.001F) {
			best_in_body = sum;
			passage->focus = matches[first].unit < passage->body ? passage->body
									     : matches[first].unit;
		}
	}
}

int passage_read(struct passage *passage, const struct question *question,
		 struct splitter *splitter, struct span text, size_t heading, struct error *err)
{
	size_t tallies = question->units.len + question->terms.len;

	passage->matches.len = passage->body = 0;
	passage->related = false;
	if (cut_terms(splitter, text, err))
		return -1;
	if (!zeroed(&passage->lit, splitter->units.len) ||
	    !zeroed(&passage->tallies, tallies * sizeof(struct tally)))
		return fail_memory(err);
	while (passage->body < splitter->units.len &&
	       splitter->units.at[passage->body].start < heading)
		passage->body++;
	if (find_matches(passage, question, splitter, err))
		return -1;
	passage->related |= is_related(question, (const struct tally *)passage->tallies.data);
	find_window(passage, question);
	return 0;
}

void passage_release(struct passage *passage)
{
	array_release(&passage->matches);
	buf_release(&passage->lit);
	buf_release(&passage->tallies);
}
