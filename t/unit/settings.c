#include "snapshot/settings.h"
#include "base/text.h"
#include "check.h"

static void check_verdicts(const char *text, bool as_json, bool as_jsonc)
{
	if (!CHECK_INT(json_settings_parse(span_of_string(text), false), as_json) ||
	    !CHECK_INT(json_settings_parse(span_of_string(text), true), as_jsonc))
		fprintf(stderr, "# for %s\n", text);
}

static void whole_files_parse(void)
{
	check_verdicts(UTF8_BOM "{\r\n\"a\": \"http://x/*\\\",]\"\r\n}\r\n", true, true);
	check_verdicts("[123456789012345678901234567890, \"\\u0000\"]", true, true);
	check_verdicts("null", true, true);
	check_verdicts("// c\n{ /* \" */ \"a\": [1, /**/ ], // x\n} // end", false, true);
}

static void broken_files_do_not(void)
{
	static const char *const texts[] = { "",    " \n",   "// only", "[,]",	   "[1,,]",
					     "{}}", "{} /*", "{} /*/",	"[1/**/2]" };

	for (size_t i = 0; i < COUNT_OF(texts); i++)
		check_verdicts(texts[i], false, false);
	CHECK(!json_settings_parse(span_of("{}\0\0", 4), true));
}

static void no_half_written_file_parses(void)
{
	const char *text = "{ // c\n\"a\": [1, 2,], /* } */ \"b\\\"\": {\"c\": \"}\"}, }";

	for (size_t len = 0; len <= strlen(text); len++)
		CHECK_INT(json_settings_parse(span_of(text, len), true), len == strlen(text));
}

int main(void)
{
	RUN(whole_files_parse);
	RUN(broken_files_do_not);
	RUN(no_half_written_file_parses);
	return check_done();
}
