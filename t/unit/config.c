#include "base/config.h"
#include "files.h"

static struct error err;

static void load(struct config *config, const char *text)
{
	check_scratch();
	put_text_file("config", text);
	CHECK_OK(config_load(config, "config", &err), &err);
}

static void reads_what_people_type(void)
{
	struct config config;

	load(&config, "\xef\xbb\xbfVault=~/My Notes #1 ;2\r\n\r\n# a = 1\r\n  ; b = 2\r\n"
		      "  pack_threshold : 1M  \r\nHome.My v1.2 Ü.Path = \" x\\n\"\r\nempty =\r\n"
		      "[home \"Work\"]\r\npath = a\r\n[ Home ]\r\nWork.path = b\r\nwork.path = c");
	CHECK_STRING(config_get(&config, "vault"), "~/My Notes #1 ;2");
	CHECK_STRING(config_get(&config, "PACK_THRESHOLD"), "1M");
	CHECK_STRING(config_get(&config, "home.My v1.2 Ü.path"), " x\n");
	CHECK_STRING(config_get(&config, "empty"), "");
	CHECK_STRING(config_get(&config, "home.Work.path"), "b");
	CHECK_STRING(config_get(&config, "home.work.PATH"), "c");
	CHECK(!config_get(&config, "a") && !config_get(&config, "vaul"));
	if (CHECK_INT(config.settings.len, 7))
		CHECK_STRING(config.settings.at[2].key, "home.My v1.2 Ü.path");
	config_release(&config);
}

static void errors_name_the_line(void)
{
	static const char *const texts[] = {
		"a = 1\nvault\n",
		"# c\rvault\r",
		"\r\na = 1 # why\n",
		"\na =\xc2\xa0x\n",
		"a = 1\n[home\n",
		"a = 1\nb = \"open\n",
		"\n= 1\n",
		"[home.a-name-so-long-that-the-parser-would-cut-it-short]\npath = x\n"
	};
	struct config config;

	for (size_t i = 0; i < COUNT_OF(texts); i++) {
		CHECK_FAILS(config_parse(&config, "f", span_of_string(texts[i]), &err), &err,
			    ERROR_USAGE);
		CHECK(strstr(err.message, "f, line 2: "));
	}
	CHECK_FAILS(config_parse(&config, "f", span_of("a\0=\0", 4), &err), &err, ERROR_USAGE);
}

static void check_edit(const char *before, const char *key, const char *value, const char *after)
{
	struct buf text = { 0 };
	struct config config;

	load(&config, before);
	CHECK_OK(config_set(&config, key, value, &err), &err);
	CHECK_STRING(get_file("config", &text), after);
	buf_release(&text);
	config_release(&config);
}

static void setting_keeps_other_lines(void)
{
	check_edit("# mine\nA=1\nb=2\na=3\n", "a", "x", "# mine\nA = x\nb=2\n");
	check_edit("", "a", "b # c", "a = \"b # c\"\n");
	check_edit("a=1", "b", "2", "a=1\nb = 2\n");
	check_edit("a=1\r\n", "b", "2", "a=1\r\nb = 2\r\n");
	check_edit("a=1\n\n# s\n[s]\n\tk=1\n", "b", "2", "a=1\nb = 2\n\n# s\n[s]\n\tk=1\n");
	check_edit("[s]\n\tk=1\n", "s.k", "2", "[s]\n\tk = 2\n");
	check_edit("\xef\xbb\xbf[s]\nk=1\n", "k", "2", "\xef\xbb\xbfk = 2\n[s]\nk=1\n");
	check_edit("a=1\n# c\na=2\n", "a", NULL, "# c\n");
	check_edit("a=1\n", "b", NULL, "a=1\n");
}

static void a_link_stays_a_link(void)
{
	struct buf text = { 0 };
	struct config config;

	check_scratch();
	put_text_file("real", "a = 1\n");
	CHECK(!symlink("real", "config"));
	CHECK_OK(config_load(&config, "config", &err), &err);

	const char *earlier = config_get(&config, "a");
	CHECK_OK(config_set(&config, "a", "2", &err), &err);
	CHECK_STRING(get_file("real", &text), "a = 2\n");
	CHECK_STRING(earlier, "1");
	buf_release(&text);
	config_release(&config);
}

static void fill_awkwardly(char *out, size_t len)
{
	static const char awkward[] = " \t\r\n#;=:[]\"\\.aZ";

	for (size_t i = 0; i < len; i++)
		out[i] = (char)(check_below(4) ? awkward[check_below(sizeof(awkward) - 1)]
					       : (char)(1 + check_below(255)));
	out[len] = '\0';
}

static void any_bytes_come_back(void)
{
	struct config config, again;
	char key[8], value[300];

	load(&config, "[s]\nk = 1\n");
	for (unsigned round = 0; round < check_rounds(100, 3000); round++) {
		fill_awkwardly(key, 1 + check_below(sizeof(key) - 1));
		fill_awkwardly(value, check_below(round % 10 ? 6 : 300));
		CHECK_OK(config_set(&config, key, value, &err), &err);
		CHECK_OK(config_load(&again, "config", &err), &err);
		CHECK_STRING(config_get(&again, key), value);
		CHECK_STRING(config_get(&again, "s.k"), "1");
		config_release(&again);
	}
	config_release(&config);
}

static void racing_writers_lose_nothing(void)
{
	struct config config;
	pid_t children[4];

	check_scratch();
	CHECK_OK(config_load(&config, "config", &err), &err);
	for (size_t i = 0; i < COUNT_OF(children); i++) {
		if ((children[i] = fork()))
			continue;
		for (char key[] = { (char)('a' + i), '0', 0 }; key[1] <= '9'; key[1]++)
			if (config_set(&config, key, "x", &err))
				_exit(1);
		_exit(0);
	}
	for (size_t i = 0; i < COUNT_OF(children); i++)
		CHECK_INT(wait_for(children[i]), 0);
	CHECK_OK(config_set(&config, "last", "x", &err), &err);
	CHECK_INT(config.settings.len, 41);
	config_release(&config);
}

int main(void)
{
	RUN(reads_what_people_type);
	RUN(errors_name_the_line);
	RUN(setting_keeps_other_lines);
	RUN(a_link_stays_a_link);
	RUN(any_bytes_come_back);
	RUN(racing_writers_lose_nothing);
	return check_done();
}
