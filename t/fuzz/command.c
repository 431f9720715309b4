/* The input is a command's arguments, split at NULs, and also its standard input. */
#include "cli/input.h"
#include "cli/options.h"
#include "cli/report.h"
#include "fuzz.h"

#include <setjmp.h>

static jmp_buf ended;

/* These stand in for cli/report.c, so that where a command would exit, only this input ends. */

void complain(const char *format, ...)
{
	(void)format;
	longjmp(ended, 1);
}

void die(const struct error *err)
{
	(void)err;
	longjmp(ended, 1);
}

void die_with(enum exit_code code, const char *format, ...)
{
	(void)code, (void)format;
	longjmp(ended, 1);
}

int finish(enum exit_code code)
{
	(void)code;
	longjmp(ended, 1);
}

static void parse_arguments(char *words, size_t size)
{
	static bool all;
	static const char *label;
	static uint64_t count;
	static const struct option options[] = {
		OPTION_FLAG('a', "all", &all, ""),
		OPTION_TEXT('m', "label", &label, "TEXT", ""),
		OPTION_NUMBER('n', "count", &count, ""),
		{ 0 },
	};
	static const struct command command = { "", options, 0, 3 };
	char *argv[16] = { words };
	size_t argc = 1;

	for (size_t at = 0; at < size && argc + 1 < COUNT_OF(argv); at += strlen(words + at) + 1)
		argv[argc++] = words + at;

	int operands = options_parse(&command, (int)argc, argv);

	REQUIRE(operands <= 3 && !argv[operands]);
}

static void read_batch(bool nul)
{
	rewind(stdin);
	for (char *item; (item = input_next(nul));) {
		REQUIRE(nul || (*item && !strchr(item, '\n')));
		input_name(item, nul);
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static struct buf input;

	input.len = 0;
	buf_add(&input, data, size);
	buf_string(&input);
	stdin = fmemopen(input.data, size, "r");
	REQUIRE(stdin && freopen("/dev/null", "w", stdout));
	if (!setjmp(ended))
		parse_arguments((char *)input.data, size);
	if (!setjmp(ended))
		read_batch(false);
	if (!setjmp(ended))
		read_batch(true);
	fclose(stdin);
	return 0;
}
