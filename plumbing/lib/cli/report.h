/* What a command says on standard error, and how it ends. All text is made safe for a terminal. */
#ifndef ARK_CLI_REPORT_H
#define ARK_CLI_REPORT_H

#include "base/error.h"

enum exit_code {
	EXIT_DONE = 0,
	EXIT_FAILED = 1,
	EXIT_USAGE = 2,
	EXIT_INCOMPLETE = 3,
	EXIT_DENIED = 4,
	EXIT_DAMAGED = 5,
	EXIT_PREVIEWED = 6,
};

/* One line on standard error: as it is, or after "ark: ". The newline is added. */
void say(const char *format, ...) PRINTF_LIKE(1, 2);
void complain(const char *format, ...) PRINTF_LIKE(1, 2);

/* The same after "ALARM: ", in red on a terminal unless NO_COLOR is set. */
void shout(const char *format, ...) PRINTF_LIKE(1, 2);

enum exit_code exit_code_of(const struct error *err);

/* Complains and exits. After ERROR_CANCELLED the process dies of the signal that stopped it. */
_Noreturn void die(const struct error *err);
_Noreturn void die_with(enum exit_code code, const char *format, ...) PRINTF_LIKE(2, 3);

/* For `return finish(code)` in main: a failed write to standard output makes it EXIT_FAILED. */
int finish(enum exit_code code);

#endif
