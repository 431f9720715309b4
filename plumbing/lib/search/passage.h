/* A close reading of one contender: how well its words sit together, and what to show of it. */
#ifndef ARK_SEARCH_PASSAGE_H
#define ARK_SEARCH_PASSAGE_H

#include "base/arena.h"
#include "search/question.h"

struct match {
	uint32_t unit; /* of the text */
	uint32_t term; /* of the question */
};

/* A zeroed one is ready, and can be used again. It goes with the splitter's last text. */
struct passage {
	bool related;	 /* it has enough of the question's words to be a result */
	float closeness; /* the weight of the question's terms in the best few units */

	size_t body, focus; /* the first unit of the body, and where the snippet should start */
	ARRAY_OF(struct match) matches;
	struct buf lit;	    /* a byte for each unit of the text: whether to highlight it */
	struct buf tallies; /* scratch */
};

/* The text is a heading of `heading` bytes, and then the body. */
int passage_read(struct passage *passage, const struct question *question,
		 struct splitter *splitter, struct span text, size_t heading, struct error *err);

struct highlight {
	uint32_t start, end; /* bytes of the snippet */
};

struct snippet {
	const char *text; /* one line of UTF-8 */
	const struct highlight *highlights;
	size_t highlight_count;
};

int passage_snippet(const struct passage *passage, const struct splitter *splitter,
		    struct span text, size_t heading, struct arena *arena, struct snippet *snippet,
		    struct error *err);

void passage_release(struct passage *passage);

#endif
