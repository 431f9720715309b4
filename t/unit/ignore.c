#include "snapshot/ignore.h"
#include "base/text.h"
#include "files.h"
#include "snapshot/glob.h"

#include <time.h>

static struct error err;

static enum ignore_verdict judge(const char *text, const char *path, bool is_dir, bool fold_case)
{
	struct ignore *ignore;

	CHECK_OK(ignore_parse(&ignore, span_of_string(text), fold_case, &err), &err);

	enum ignore_verdict verdict = ignore_match(ignore, path, is_dir);
	ignore_free(ignore);
	return verdict;
}

static void lines_are_read_as_saved(void)
{
	const char *text =
		UTF8_BOM "*.log\r\n\r\n# note\r\n!keep.log  \r\nbuild/\r\nend\\ \r\n\\#x";

	CHECK_INT(judge(text, "a/b.log", false, false), IGNORE_YES);
	CHECK_INT(judge(text, "keep.log", false, false), IGNORE_NO);
	CHECK_INT(judge(text, "a/build", true, false), IGNORE_YES);
	CHECK_INT(judge(text, "a/build", false, false), IGNORE_UNDECIDED);
	CHECK_INT(judge(text, "end ", false, false), IGNORE_YES);
	CHECK_INT(judge(text, "#x", false, false), IGNORE_YES);
	CHECK_INT(judge(text, "# note", false, false), IGNORE_UNDECIDED);
	CHECK_INT(judge(text, "B.LOG", false, false), IGNORE_UNDECIDED);
	CHECK_INT(judge(text, "B.LOG", false, true), IGNORE_YES);
	CHECK_INT(judge("/[A-C]x/Y", "bX/y", false, true), IGNORE_YES);
}

static void what_is_not_an_ignore_file_is_refused(void)
{
	char long_line[5000];
	struct ignore *ignore;

	memset(long_line, 'a', sizeof(long_line));
	long_line[0] = '\n';
	CHECK(ignore_parse(&ignore, span_of(long_line, sizeof(long_line)), false, &err));
	CHECK(strstr(err.message, "line 2"));
	CHECK_FAILS(ignore_parse(&ignore, span_of_string("*.log\rbuild/\r"), false, &err), &err,
		    ERROR_USAGE);
	CHECK_FAILS(ignore_parse(&ignore, span_of("\xff\xfe*\0", 4), false, &err), &err,
		    ERROR_USAGE);
}

static void stars_do_not_explode(void)
{
	struct buf flat = { 0 }, deep = { 0 }, name = { 0 }, path = { 0 };
	clock_t began = clock();

	for (int i = 0; i < 200; i++) {
		buf_add_string(&flat, "*a");
		buf_add_string(&deep, "**/*a*/");
		buf_add_string(&name, "aaaaa");
		buf_add_string(&path, "aa/aa/");
	}
	buf_add_string(&flat, "*b");
	buf_add_string(&deep, "b");
	CHECK(!glob_match(buf_string(&flat), buf_string(&name), false));
	CHECK(!glob_match(buf_string(&deep), buf_string(&path), false));
	CHECK(clock() - began < CLOCKS_PER_SEC);
	buf_release(&flat);
	buf_release(&deep);
	buf_release(&name);
	buf_release(&path);
}

static const char *const folders[] = { "", "a/", "b/", "a/b/", "a/a/", "a/b/a/", "ab/a.c/" };
static const char *const names[] = { "c", "aa", "ba", "b.c", "B", "-", "]", "a b", "*", "1", "!" };

/* Never makes "a**", which some versions of git take for "a" and "**", against the manual. */
static void add_random_line(struct buf *text)
{
	static const char *const pieces[] = { "a",	     "a",
					      "b",	     "c",
					      ".c",	     "/",
					      "/",	     "/",
					      "*",	     "*",
					      "?",	     "/**/",
					      "/**",	     "\\*",
					      " ",	     "\\ ",
					      "[ab]",	     "[!a]",
					      "[a-c]",	     "[]a]",
					      "[^/]",	     "[a-]",
					      "[",	     "]",
					      "[[:upper:]]", "[[:no:]]",
					      "\\",	     "!",
					      "-",	     "[c-a]",
					      "\\/",	     "[\\]]",
					      "B",	     "[![:alpha:]]",
					      "[a-b-1]",     "[[:a]" };
	static const char *const starts[] = { "", "", "", "", "!", "/", "**/", "#", "!/" };

	buf_add_string(text, PICK(starts));
	for (size_t count = 1 + check_below(4); count; count--) {
		const char *piece = PICK(pieces);

		if (*piece != '*' || !span_ends_with(buf_span(text), "*"))
			buf_add_string(text, piece);
	}
	buf_add_string(text, check_below(8) ? "\n" : "\r\n");
}

static bool is_left_out(const struct ignore *ignore, char *path, bool is_dir)
{
	bool out = false;

	for (char *slash = path; (slash = strchr(slash, '/')); *slash++ = '/') {
		*slash = '\0';
		out |= ignore_match(ignore, path, true) == IGNORE_YES;
	}
	return out || ignore_match(ignore, path, is_dir) == IGNORE_YES;
}

/* Asks about every name in every folder, and about the folders. */
static void ask(const struct ignore *ignore, struct buf *paths, struct buf *ignored)
{
	for (size_t i = 0; i < COUNT_OF(folders); i++) {
		for (size_t j = 0; j < COUNT_OF(names) + (i > 0); j++) {
			bool is_dir = j == COUNT_OF(names);
			char path[64];

			snprintf(path, sizeof(path), "%.*s%s", (int)strlen(folders[i]) - is_dir,
				 folders[i], is_dir ? "" : names[j]);
			buf_printf(paths, "%s\n", path);
			if (is_left_out(ignore, path, is_dir))
				buf_printf(ignored, "%s\n", path);
		}
	}
}

static void agrees_with_git(void)
{
	struct buf text = { 0 }, paths = { 0 }, ours = { 0 }, gits = { 0 };
	unsigned rounds = check_rounds(300, 20000), telling = 0;

	check_scratch();
	CHECK_INT(run_shell("git init -q . && mkdir -p a/b/a a/a b ab/a.c"), 0);
	for (unsigned round = 0; round < rounds; round++) {
		struct ignore *ignore;

		text.len = paths.len = ours.len = 0;
		for (size_t lines = 1 + check_below(round % 20 ? 6 : 150); lines; lines--)
			add_random_line(&text);
		CHECK_OK(ignore_parse(&ignore, buf_span(&text), false, &err), &err);
		ask(ignore, &paths, &ours);
		ignore_free(ignore);
		put_file(".gitignore", buf_span(&text));
		put_file("paths", buf_span(&paths));
		CHECK(run_shell("exec git -c core.ignorecase=false check-ignore --stdin <paths "
				">out") <= 1);
		if (!CHECK_STRING(buf_string(&ours), get_file("out", &gits)))
			fprintf(stderr, "# for:\n%s", buf_string(&text));
		telling += ours.len && ours.len < paths.len;
	}
	CHECK(telling > rounds / 5);
	buf_release(&text);
	buf_release(&paths);
	buf_release(&ours);
	buf_release(&gits);
}

int main(void)
{
	RUN(lines_are_read_as_saved);
	RUN(what_is_not_an_ignore_file_is_refused);
	RUN(stars_do_not_explode);
	RUN(agrees_with_git);
	return check_done();
}
