#include "memory/note.h"
#include "check.h"
#include "memory/path.h"

static struct note note;

static void parse(const char *text)
{
	struct error err;

	CHECK_OK(note_parse(&note, span_of_string(text), "zone/The Stem.MD", &err), &err);
}

static void titles_are_read_as_written(void)
{
	static const char *const cases[][2] = {
		{ "---\ntitle: Plan: phase 2\n---\n", "Plan: phase 2" },
		{ "---\ntitle: Issue #4\n---\n", "Issue #4" },
		{ "---\ntitle: [draft]\n---\n", "[draft]" },
		{ "---\ntitle: 'It''s'\n---\n", "It's" },
		{ "---\ntitle: \"a \\\"b\\\"\" # why\n---\n", "a \"b\"" },
		{ "---\ntitle: \"D:\\dir\"\n---\n", "D:\\dir" },
		{ "---\ntitle: >\n  two\n  lines\n---\n", "two lines" },
		{ UTF8_BOM "--- \r\nTitle:  Windows \r\n\r\n---\r\n", "Windows" },
		{ "---\nnested:\n  title: inner\n---\n", "The Stem" },
		{ "---\ntitle:\n---\n", "The Stem" },
		{ "text\n---\ntitle: late\n---\n", "The Stem" },
		{ "", "The Stem" },
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		parse(cases[i][0]);
		CHECK_STRING(buf_string(&note.title), cases[i][1]);
	}
}

static void lists_are_read_in_every_form(void)
{
	static const char *const forms[] = {
		"---\ntags: [a, \"B\"]\n---\n",
		"---\ntags:\n- a\n\n# c\n- '#b'\n---\n",
		"---\ntags: a, b, a\n---\n",
		"---\ntags: #a #b\n---\n",
		"---\ntags: [a,\n  b\n]\n---\n",
		"---\ntags: [a, \"b\n---\n",
		"# Heading\n#a x#y #B #12\n```\n#include\n```\n",
	};

	for (size_t i = 0; i < COUNT_OF(forms); i++) {
		parse(forms[i]);
		CHECK_STRING(buf_string(&note.tags), "a\nb\n");
	}
	parse("---\nlabels: [\"NS: Value\", broken, \"1:x\"]\n---\n");
	CHECK_STRING(buf_string(&note.labels), "ns:Value\n");
}

static void a_rule_is_not_a_header(void)
{
	parse("---\nJust a sentence.\n---\nMore.\n");
	CHECK(!layout_has_header(&note.layout));
}

static void random_text(struct buf *out)
{
	static const char *const bits[] = {
		"a", "É", "ก",	"\"", "\\", ": ", "#", "---",	       "\n",
		" ", "/", "..", "[",  "'",  "\r", "🎂", "\xe2\x80\xa8", "\xc2\x85"
	};

	out->len = 0;
	buf_add_string(out, "x");
	for (size_t count = check_below(20); count; count--)
		buf_add_string(out, bits[check_below(COUNT_OF(bits))]);
}

static void what_is_composed_is_read_back(void)
{
	struct buf title = { 0 }, body = { 0 }, text = { 0 }, expected = { 0 };

	for (unsigned round = check_rounds(2000, 200000); round; round--) {
		random_text(&title);
		random_text(&body);

		struct span span = buf_span(&body);
		text.len = expected.len = 0;
		note_compose(&text, &(struct draft){ buf_span(&title), .text = &span }, 0);
		parse(buf_string(&text));
		text_add_normal(&expected, buf_span(&title), false);
		CHECK_STRING(buf_string(&note.title), buf_string(&expected));
		CHECK(span_equal(note.layout.body, span));

		expected.len = 0;
		path_add_slug(&expected, span_from(buf_span(&title), 1));
		CHECK(path_is_valid(buf_string(&expected)) && !strchr(buf_string(&expected), '/'));
	}
	buf_release(&title);
	buf_release(&body);
	buf_release(&text);
	buf_release(&expected);
}

int main(void)
{
	RUN(titles_are_read_as_written);
	RUN(lists_are_read_in_every_form);
	RUN(a_rule_is_not_a_header);
	RUN(what_is_composed_is_read_back);
	note_release(&note);
	return check_done();
}
