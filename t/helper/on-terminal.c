/*
 * on-terminal [PROMPT KEYS]... -- COMMAND...
 *
 * Runs a command on a new terminal, types each KEYS once its PROMPT has appeared, and prints what
 * the terminal showed. Exits as the command did (128 + N for signal N), or with 125 if it left the
 * echo off or a prompt never came.
 */
#include "base/file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

enum {
	BROKEN = 125,
	PATIENCE_SECONDS = 120
};

static _Noreturn void start(int keyboard, char **command)
{
	/* The first terminal that a session's leader opens becomes its controlling one. */
	int terminal = setsid() < 0 ? -1 : open(ptsname(keyboard), O_RDWR);

	for (int fd = 0; fd <= STDERR_FILENO; fd++)
		if (terminal < 0 || dup2(terminal, fd) < 0)
			_exit(BROKEN);
	close(keyboard);
	execvp(command[0], command);
	_exit(127);
}

/* Returns the part of the script that was not reached. */
static char **converse(int keyboard, char **script)
{
	struct buf unanswered = { 0 };
	char shown[4096];

	for (ssize_t len; (len = read(keyboard, shown, sizeof(shown))) > 0;) {
		fwrite(shown, 1, (size_t)len, stdout);
		buf_add(&unanswered, shown, (size_t)len);
		if (*script && strstr(buf_string(&unanswered), script[0])) {
			write_fully(keyboard, span_of_string(script[1]));
			unanswered.len = 0;
			script += 2;
		}
	}
	buf_release(&unanswered);
	return script;
}

int main(int argc, char **argv)
{
	int keyboard = posix_openpt(O_RDWR | O_NOCTTY), dashes = 1, status;
	struct termios modes;

	while (dashes < argc && strcmp(argv[dashes], "--"))
		dashes += 2;
	if (dashes + 1 >= argc || keyboard < 0 || grantpt(keyboard) || unlockpt(keyboard))
		return BROKEN;
	argv[dashes] = NULL;

	pid_t child = fork();

	if (!child)
		start(keyboard, argv + dashes + 1);
	alarm(PATIENCE_SECONDS);

	bool finished = child > 0 && !*converse(keyboard, argv + 1);

	if (waitpid(child, &status, 0) < 0 || !finished || tcgetattr(keyboard, &modes) ||
	    !(modes.c_lflag & ECHO))
		return BROKEN;
	return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
