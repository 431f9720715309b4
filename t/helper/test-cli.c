/* Lets shell tests call the cli layer: `test-cli JOB [OPTION...] [OPERAND...]`. */
#include "base/clock.h"
#include "base/quote.h"
#include "cli/input.h"
#include "cli/meter.h"
#include "cli/options.h"
#include "cli/print.h"
#include "cli/report.h"
#include "cli/sibling.h"

#include <inttypes.h>
#include <string.h>
#include <time.h>

static struct error err;
static bool all, nul;
static const char *label = "";
static uint64_t count;
static option_list tags;

static void show_options(char **operands)
{
	printf("all=%d nul=%d label=%s count=%" PRIu64, all, nul, label, count);
	for (size_t i = 0; i < tags.len; i++)
		printf(" tag=%s", tags.at[i]);
	while (*operands)
		printf(" [%s]", *operands++);
	putchar('\n');
}

static void copy_names(char **operands)
{
	(void)operands;
	for (char *item; (item = input_next(nul));)
		print_last_field(input_name(item, nul), nul);
}

static void show_json(char **operands)
{
	print_json(json_with_time(json_with_bytes(json_object(), "path", operands[0]), "time",
				  (int64_t)count));
}

static void show_patch(char **operands)
{
	print_patch(span_of_string(operands[0]));
}

static void show_word(char **operands)
{
	struct buf word = { 0 };

	quote_shell(&word, operands[0]);
	puts(buf_string(&word));
	buf_release(&word);
}

static void raise_alarm(char **operands)
{
	shout("%s", operands[0]);
}

static void confirm(char **operands)
{
	puts(input_is_terminal() && input_confirm(operands[0]) ? "agreed" : "declined");
}

static void ask_hidden(char **operands)
{
	char answer[16];

	if (input_hidden(operands[0], answer, sizeof(answer), &err))
		die(&err);
	printf("%zu bytes\n", strlen(answer));
}

/* Takes --count hundredths of a second. */
static void work(char **operands)
{
	struct progress *progress = meter_start();

	progress_begin(progress, operands[0], count * MIB);
	say("started");
	for (uint64_t i = 0; i < count; i++) {
		nanosleep(&(struct timespec){ .tv_nsec = 10 * MILLISECOND }, NULL);
		if (progress_add(progress, MIB, &err))
			die(&err);
	}
	meter_stop();
}

static void run(char **operands)
{
	int code = (all ? sibling_detach : sibling_run)((const char *const *)operands, &err);

	if (code < 0)
		die(&err);
	printf("code %d\n", code);
}

static const struct {
	const char *name;
	void (*run)(char **operands);
} jobs[] = {
	{ "options", show_options },
	{ "names", copy_names },
	{ "json", show_json },
	{ "patch", show_patch },
	{ "word", show_word },
	{ "alarm", raise_alarm },
	{ "confirm", confirm },
	{ "hidden", ask_hidden },
	{ "work", work },
	{ "run", run },
};

int main(int argc, char **argv)
{
	const struct option options[] = {
		OPTION_FLAG('a', "all", &all, "everything"),
		OPTION_NUL(&nul),
		OPTION_TEXT('m', "label", &label, "TEXT", "a label"),
		OPTION_NUMBER('n', "count", &count, "how many"),
		OPTION_LIST(0, "tag", &tags, "T", "a tag"),
		{ 0 },
	};
	const struct command command = { "test-cli JOB [OPERAND...]\ntest-cli -h", options, 1, 4 };

	options_parse(&command, argc, argv);
	for (size_t i = 0; i < COUNT_OF(jobs); i++)
		if (!strcmp(argv[0], jobs[i].name))
			jobs[i].run(argv + 1);
	array_release(&tags);
	return finish(EXIT_DONE);
}
