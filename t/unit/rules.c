#include "snapshot/rules.h"
#include "base/text.h"
#include "files.h"
#include "snapshot/credential.h"

static struct error err;

/* Checks each of some paths between spaces. One that ends in a slash is a folder. */
static void check_roles(const char *home, enum role wanted, const char *paths)
{
	struct rules *rules;
	char path[128];

	if (!CHECK_OK(rules_load(&rules, "profile", home, &err), &err))
		return;
	for (size_t len; (len = strcspn(paths, " ")); paths += len + (paths[len] == ' ')) {
		bool is_dir = paths[len - 1] == '/';
		enum role role;

		snprintf(path, sizeof(path), "%.*s", (int)len - is_dir, paths);
		CHECK_OK(rules_role_of_path(rules, path, is_dir, &role, &err), &err);
		if (!CHECK_INT(role, wanted))
			fprintf(stderr, "# for %s in %s\n", path, home);
	}
	rules_free(rules);
}

static void check_agent(const char *home, const char *agent, const char *first_root)
{
	struct rules *rules;

	if (!CHECK_OK(rules_load(&rules, "profile", home, &err), &err))
		return;
	CHECK_STRING(rules_agent(rules) ? rules_agent(rules) : "none", agent);
	CHECK_STRING(rules_roots(rules) ? rules_roots(rules)[0] : ".", first_root);
	rules_free(rules);
}

static void homes_are_recognised(void)
{
	check_scratch();
	CHECK_INT(
		run_shell(
			"mkdir -p project/projects project/skills copy/memories nc/cells e dots &&"
			"touch project/CLAUDE.md project/settings.json project/config.jsonc "
			"copy/SOUL.md copy/config.yaml nc/config.jsonc && ln -s dots .codex"),
		0);
	check_agent("project", "none", ".");
	check_agent("my.claude", "none", ".");
	check_agent("/gone/.claude/", "claude-code", ".");
	check_agent("copy", "hermes", ".");
	check_agent("dots", "codex", ".");
	check_agent("nc", "nodecode", "config.jsonc");
	check_agent("e", "none", ".");
	setenv("NODECODE_HOME", "./e/", 1);
	check_agent("e", "nodecode", "config.jsonc");
	unsetenv("NODECODE_HOME");
}

static void every_home_keeps_credentials_out(void)
{
	check_scratch();
	check_roles(
		"x", ROLE_CREDENTIAL,
		".env a/.ENV.Local Auth.JSON vault.key a/b.KEY c.pem .netrc .ssh/id_ed25519 "
		".claude.json .claude/.credentials.json .hermes/pairing/ .Hermes/Pairing/a.json "
		"u/.hermes/profiles/p/auth/t .gemini/oauth_creds.json .openclaw/secrets.json");
	check_roles("x", ROLE_BRAIN,
		    "a a/b/c.txt .env.example .env.local.sample .envrc Cargo.lock key monkey "
		    ".ssh/id_ed25519.pub talk.key/ talk.key/Index.zip src/pairing/bls.c auth/a.py "
		    ".git/config logs/a .claude/projects/p/memory/MEMORY.md .hermes/skills/auth/a");
	check_roles("x", ROLE_TRANSCRIPT, ".claude/projects/p/1.jsonl .hermes/logs/a");
}

static void each_agent_has_its_own_rules(void)
{
	check_scratch();
	check_roles(".claude", ROLE_BRAIN, "CLAUDE.md skills/a/logs/b projects/p/memory/MEMORY.md");
	check_roles(".claude", ROLE_TRANSCRIPT, "projects/p/1.jsonl projects/p/");
	check_roles(".claude", ROLE_DISPOSABLE, "debug/ statsig/a skills/a/.git/config");
	check_roles(".claude", ROLE_OTHER, "new-thing a/b");
	check_roles(".hermes", ROLE_DISPOSABLE, "state/ gateway.pid profiles/work/logs/");
	check_roles(".hermes", ROLE_BRAIN, "state.db profiles/work/SOUL.md skills/x/Cargo.lock");
	check_roles(".hermes", ROLE_CREDENTIAL, "pairing/ profiles/w/pairing/a BWS_cache2.json");
	check_roles(".openclaw", ROLE_BRAIN, "state/openclaw.sqlite workspace/tmp/a");
	check_roles(".codex", ROLE_DISPOSABLE, "logs_2.sqlite logs_2.sqlite-wal tmp/");
	check_roles(".codex", ROLE_BRAIN, "state_5.sqlite");
	check_roles(".gemini", ROLE_TRANSCRIPT, "tmp/p/chats/1.json");
	check_roles(".gemini", ROLE_DISPOSABLE, "tmp/bin/rg");
}

static void users_have_the_last_word(void)
{
	check_scratch();
	put_folder("profile/rules");
	put_text_file("profile/rules/claude-code.rules",
		      UTF8_BOM "Other = /debug/\r\ncredential = !ca.pem\r\n");
	put_text_file("profile/rules/every.rules", "credential = *.token\nother = /build/\n");
	put_text_file("profile/rules/hermes.rules", "replace = yes\nfolder = .hermes\n");
	put_text_file("profile/rules/Mine.RULES",
		      "folder = .mine\nroot = notes/\ncredential = /s\n");
	put_text_file("profile/rules/nodecode.rules", "folder = nc\nroot = .\n");
	put_text_file("profile/rules/every.rules~", "not read");
	check_roles(".claude", ROLE_OTHER, "debug/a ca.pem");
	check_roles(".claude", ROLE_DISPOSABLE, "statsig/");
	check_roles(".hermes", ROLE_OTHER, "state/ SOUL.md");
	check_roles("x", ROLE_CREDENTIAL, "a.TOKEN ca.pem .mine/s");
	check_roles("x", ROLE_OTHER, "build/a/b");
	check_agent(".mine", "mine", "notes");
	check_agent("nc", "nodecode", ".");
}

static void a_mistyped_rule_is_refused(void)
{
	struct rules *rules;

	check_scratch();
	put_folder("profile/rules");
	put_text_file("profile/rules/every.rules", "\ncredentail = *.token\n");
	CHECK_FAILS(rules_load(&rules, "profile", "x", &err), &err, ERROR_USAGE);
	CHECK(strstr(err.message, "profile/rules/every.rules, line 2: credentail"));
	CHECK_FAILS(rules_load_agent(&rules, NULL, "every", &err), &err, ERROR_MISSING);
}

static void keys_are_known_by_their_start(void)
{
	static const char *const keys[] = {
		"-----BEGIN OPENSSH PRIVATE KEY-----\nb3",
		"\xef\xbb\xbf\r\n-----BEGIN PRIVATE KEY-----\r\n",
		"-----BEGIN PGP PRIVATE KEY BLOCK-----",
		"-----BEGIN EC PARAMETERS-----\nx\n-----END \n-----BEGIN EC PRIVATE KEY-----",
		"Bag Attributes\n    localKeyID: 01\n-----BEGIN ENCRYPTED PRIVATE KEY-----",
		"# created: 2027\n# public key: age1x\nAGE-SECRET-KEY-1X",
		"PuTTY-User-Key-File-3: ssh-ed25519",
		"ARK-MACHINE-KEY-1x",
	};
	static const char *const others[] = {
		"",
		"-----BEGIN PUBLIC KEY-----\n",
		"-----BEGIN CERTIFICATE-----\nPRIVATE KEY-----",
		"# How to\n-----BEGIN PRIVATE KEY-----\n",
		"key = \"-----BEGIN PRIVATE KEY-----\"",
	};

	for (size_t i = 0; i < COUNT_OF(keys); i++)
		CHECK(is_private_key(span_of_string(keys[i])));
	for (size_t i = 0; i < COUNT_OF(others); i++)
		CHECK(!is_private_key(span_of_string(others[i])));
}

static void keynote_is_no_key(void)
{
	check_scratch();
	put_text_file("talk.KEY", "PK\3\4slides");
	put_text_file("talk.pem", "PK\3\4slides");
	put_text_file("server.key", "secret");
	CHECK(!mkfifo("pipe.key", 0600));
	CHECK(is_keynote_document(AT_FDCWD, "talk.KEY", false));
	CHECK(is_keynote_document(AT_FDCWD, "deck.key", true));
	CHECK(!is_keynote_document(AT_FDCWD, "pairing", true));
	CHECK(!is_keynote_document(AT_FDCWD, "talk.pem", false));
	CHECK(!is_keynote_document(AT_FDCWD, "server.key", false));
	CHECK(!is_keynote_document(AT_FDCWD, "pipe.key", false));
}

int main(void)
{
	RUN(homes_are_recognised);
	RUN(every_home_keeps_credentials_out);
	RUN(each_agent_has_its_own_rules);
	RUN(users_have_the_last_word);
	RUN(a_mistyped_rule_is_refused);
	RUN(keys_are_known_by_their_start);
	RUN(keynote_is_no_key);
	return check_done();
}
