#include "memory/note.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct span text = span_of(size ? (const void *)data : "", size),
		    body = span_of_string("new\n");
	struct note note = { 0 };
	struct buf revised = { 0 };
	struct error err;

	REQUIRE(!note_parse(&note, text, "stem.md", &err));
	REQUIRE(note.title.len && note.title.len <= TITLE_MAX &&
		text_is_valid(buf_span(&note.title)));
	REQUIRE(text_is_valid(buf_span(&note.tags)) && text_is_valid(buf_span(&note.labels)));

	const struct layout *layout = &note.layout;
	REQUIRE(layout->opening.len + layout->fields.len + layout->closing.len + layout->body.len ==
		size);

	/* A new body leaves every byte of the header. */
	note_revise(&revised, text, &(struct draft){ .text = &body });
	REQUIRE(revised.len >= size - layout->body.len + body.len);
	REQUIRE(!memcmp(revised.data, text.data, size - layout->body.len));

	revised.len = 0;
	note_compose(&revised, &(struct draft){ span_of_string("Given"), .text = &text }, 0);
	REQUIRE(!note_parse(&note, buf_span(&revised), "stem.md", &err));
	REQUIRE(size > KIB || !strcmp(buf_string(&note.title), "Given"));
	buf_release(&revised);
	note_release(&note);
	return 0;
}
