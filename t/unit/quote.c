#include "base/quote.h"
#include "check.h"

static struct buf out;

static const char *quoted(void (*quote)(struct buf *, const char *), const char *text)
{
	out.len = 0;
	quote(&out, text);
	return buf_string(&out);
}

static void names_are_quoted_only_when_they_must_be(void)
{
	CHECK_STRING(quoted(quote_name, "notes/caf\xc3\xa9 menu.md"), "notes/caf\xc3\xa9 menu.md");
	CHECK_STRING(quoted(quote_name, "a\nb\\\"c"), "\"a\\nb\\\\\\\"c\"");
	CHECK_STRING(quoted(quote_name, "\033[2J\xff"), "\"\\033[2J\\377\"");
	CHECK_STRING(quoted(quote_name, "\xc2\x9b"), "\"\\302\\233\"");
	CHECK_STRING(quoted(quote_name, "\xe2\x80\x8f"), "\"\\342\\200\\217\"");
	CHECK_STRING(quoted(quote_name, "\xc0\xaf"), "\"\\300\\257\"");
}

static void any_name_comes_back(void)
{
	for (unsigned round = check_rounds(5000, 500000); round; round--) {
		char name[13] = "";

		check_fill(name, check_below(sizeof(name)));
		quoted(quote_name, name);
		CHECK(unquote_name((char *)out.data));
		CHECK_STRING((char *)out.data, name);
	}
}

static void broken_quoting_is_refused(void)
{
	char broken[][8] = { "\"",	"\"a",	     "\"a\"b",	  "\"\\",
			     "\"\\q\"", "\"\\000\"", "\"\\400\"", "\"\\1\"" };

	for (size_t i = 0; i < COUNT_OF(broken); i++)
		CHECK(!unquote_name(broken[i]));
}

static void text_keeps_what_it_is_told_to(void)
{
	out.len = 0;
	quote_text(&out, span_of("\"a\\\"\t\n\r\0", 8), "\n");
	CHECK_STRING(buf_string(&out), "\"a\\\"\\t\n\\r\\000");
}

static void words_for_the_shell_are_plain_when_they_can_be(void)
{
	CHECK_STRING(quoted(quote_shell, "cells/a-1.md"), "cells/a-1.md");
	CHECK_STRING(quoted(quote_shell, ""), "''");
	CHECK_STRING(quoted(quote_shell, "it's $5"), "'it'\\''s $5'");
	CHECK(!strchr(quoted(quote_shell, "\033]0;"), '\033'));
	CHECK_STRING(quoted(quote_shell, "a\nbc\n"), "'a'\"$(printf '\\012\\142')\"'c\n'");
}

int main(void)
{
	RUN(names_are_quoted_only_when_they_must_be);
	RUN(any_name_comes_back);
	RUN(broken_quoting_is_refused);
	RUN(text_keeps_what_it_is_told_to);
	RUN(words_for_the_shell_are_plain_when_they_can_be);
	buf_release(&out);
	return check_done();
}
