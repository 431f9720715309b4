/* The first line is a query, and the rest a note. */
#include "search/passage.h"
#include "fuzz.h"
#include "memory/text.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static struct splitter splitter;
	static struct question question;
	static struct passage passage;
	struct span text = span_of(size ? (const void *)data : "", size),
		    query = span_next_line(&text);
	struct arena arena = { 0 };
	struct snippet snippet;
	struct error err;
	size_t end = 0;

	REQUIRE(!question_parse(&question, &splitter, query, &err));
	for (size_t i = 0; i < question.terms.len; i++)
		question.terms.at[i].weight = 1;
	REQUIRE(!passage_read(&passage, &question, &splitter, text, 0, &err));
	REQUIRE(!passage_snippet(&passage, &splitter, text, 0, &arena, &snippet, &err));
	REQUIRE(text_is_valid(span_of_string(snippet.text)) && strlen(snippet.text) < KIB);
	for (size_t i = 0; i < snippet.highlight_count; i++) {
		REQUIRE(end <= snippet.highlights[i].start);
		end = snippet.highlights[i].end;
		REQUIRE(snippet.highlights[i].start <= end && end <= strlen(snippet.text));
	}
	arena_release(&arena);
	return 0;
}
