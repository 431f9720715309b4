#include "search/question.h"

#include "memory/text.h"

/* A word is about two Han characters, or three Thai clusters. */
static float share_of(enum script script)
{
	if (script == SCRIPT_CJK)
		return 0.5F;
	return script == SCRIPT_THAI ? 0.34F : 1;
}

static bool joins_next(const struct question *question, const struct splitter *splitter, size_t i)
{
	const struct unit *unit = &splitter->units.at[i];

	return i + 1 < splitter->units.len && unit->script > SCRIPT_SYMBOL &&
	       unit[1].script == unit->script && unit[1].start <= unit->end &&
	       question->units.at[i].share > 0 && question->units.at[i + 1].share > 0;
}

static int read_units(struct question *question, const struct splitter *splitter, struct error *err)
{
	const struct unit *units = splitter->units.at;
	size_t count = splitter->units.len, filler_left = 0;
	bool any_telling = false;

	for (size_t i = 0; i < count; i++) {
		if (!filler_left && !(units[i].len == 1 && units[i].marks))
			filler_left = fillers_match(&question->fillers, units + i, count - i);

		struct asked_unit unit = { units[i].script,
					   .share = filler_left ? 0 : share_of(units[i].script) };
		any_telling |= !filler_left;
		filler_left -= filler_left > 0;
		if (array_push(&question->units, unit, err))
			return -1;
	}
	/* Whoever asks for "The Who" means it. */
	for (size_t i = 0; i < count && !any_telling; i++)
		question->units.at[i].share = share_of(units[i].script);
	for (size_t i = 0; i < count; i++)
		question->units.at[i].alone = !joins_next(question, splitter, i) &&
					      !(i && joins_next(question, splitter, i - 1));
	return 0;
}

static int add_term(struct question *question, const struct term *term, struct error *err)
{
	uint32_t *slot = question_slot(question, term->hash), index = (uint32_t)question->terms.len;
	bool repeated = *slot;

	if (array_push(&question->terms, ((struct asked_term){ .term = *term }), err))
		return -1;
	if (!repeated)
		*slot = index + 1;

	struct asked_term *first = &question->terms.at[*slot - 1];
	if (repeated) {
		question->terms.at[index].again = first->again;
		first->again = index;
	}
	for (uint32_t back = 0; back < term->units; back++)
		first->telling |= question->units.at[term->unit - back].share > 0;
	if (term->kind == TERM_GRAM)
		question->units.at[term->unit].grams++;
	return 0;
}

int question_parse(struct question *question, struct splitter *splitter, struct span text,
		   struct error *err)
{
	question->units.len = question->terms.len = 0;
	if ((!question->fillers.hashes.len && fillers_load(&question->fillers, splitter, err)) ||
	    cut_terms(splitter, text_clip(text, QUESTION_MAX), err) ||
	    read_units(question, splitter, err))
		return -1;

	/* Sparse, since nearly every term of a note is looked up and not found. */
	for (question->slot_count = 1024; question->slot_count < 8 * splitter->terms.len;)
		question->slot_count *= 2;
	free(question->slots);
	question->slots = calloc(question->slot_count, sizeof(*question->slots));
	if (!question->slots)
		return fail_memory(err);
	for (size_t i = 0; i < splitter->terms.len; i++)
		if (add_term(question, &splitter->terms.at[i], err))
			return -1;
	return 0;
}

void question_release(struct question *question)
{
	array_release(&question->units);
	array_release(&question->terms);
	array_release(&question->fillers.hashes);
	free(question->slots);
	question->slots = NULL;
}
