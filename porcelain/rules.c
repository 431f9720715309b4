#include "snapshot/rules.h"
#include "base/path.h"
#include "cli/options.h"
#include "cli/print.h"
#include "cli/report.h"
#include "cli/session.h"

#include <string.h>

static void print_file(const struct rule_file *file, bool json)
{
	if (!json) {
		fputs(file->built_in ? "\n# built in: " : "\n# ", stdout);
		print_last_field(file->config.path, false);
	}
	for (size_t i = 0; i < file->config.settings.len; i++) {
		const struct setting *rule = &file->config.settings.at[i];

		if (json) {
			json_t *object = json_pack("{ss sb si}", "rule", rule->key, "built_in",
						   file->built_in, "line", (int)rule->line);

			object = json_with_bytes(object, "value", rule->value);
			print_json(json_with_bytes(object, "file", file->config.path));
		} else {
			printf("%s = ", rule->key);
			print_last_field(rule->value, false);
		}
	}
}

static void print_rules(const struct rules *rules, bool json)
{
	const struct rule_file *file;

	if (!json) {
		fputs("# agent: ", stdout);
		print_last_field(rules_agent(rules) ? rules_agent(rules)
						    : "none, so every file is a brain file",
				 false);
	}
	for (size_t i = 0; (file = rules_file(rules, i)); i++)
		print_file(file, json);
}

static void print_agents(const char *profile_dir, bool json)
{
	struct rule_files files = { 0 };
	struct error err;

	if (rule_files_load(&files, profile_dir, &err))
		die(&err);
	for (size_t i = 0; i < files.list.len; i++) {
		const char *name = files.list.at[i].name;
		size_t first = 0;

		while (strcmp(files.list.at[first].name, name) != 0)
			first++;
		if (first < i || !rule_file_is_agent(&files.list.at[i]))
			continue;
		if (json)
			print_json(json_with_bytes(json_object(), "agent", name));
		else
			print_last_field(name, false);
	}
	rule_files_release(&files);
}

/* Any folder will do, so that its rules can be seen before its first snapshot. */
static const char *choose_folder(struct session *session, const char *chosen)
{
	const struct home *home;
	struct error err;

	if (homes_load(&session->homes, &session->profile, NULL, &err))
		die(&err);
	if (!homes_choose(&session->homes, chosen, NULL, &home, &err))
		return home->folder;
	if ((chosen && !path_exists(chosen)) ||
	    path_resolve(&session->path, NULL, chosen ? chosen : ".", &err))
		die(&err);
	return buf_string(&session->path);
}

int main(int argc, char **argv)
{
	const char *chosen = NULL;
	bool json = false, list = false;
	const struct option options[] = {
		OPTION_HOME(&chosen),
		OPTION_FLAG(0, "list", &list, "list the agents that have rules"),
		OPTION_JSON(&json),
		{ 0 },
	};
	struct rules *rules = NULL;
	struct session session;
	struct error err;

	options_parse(&(struct command){ "ark rules [-C HOME | AGENT | --list]", options, 0, 1 },
		      argc, argv);
	if (!!chosen + !!argv[0] + list > 1)
		usage_error("give only one of -C, AGENT and --list");
	session_open_profile(&session);

	const char *profile_dir = session.profile.path;
	if (list)
		print_agents(profile_dir, json);
	else if (argv[0] ? rules_load_agent(&rules, profile_dir, argv[0], &err)
			 : rules_load(&rules, profile_dir, choose_folder(&session, chosen), &err))
		die(&err);
	else
		print_rules(rules, json);
	rules_free(rules);
	session_close(&session);
	return finish(EXIT_DONE);
}
