/* Files and outside programs, for C tests that work in check_scratch(). */
#ifndef ARK_T_FILES_H
#define ARK_T_FILES_H

#include "base/tempfile.h"
#include "check.h"

#include <sys/wait.h>

#define PICK(choices) ((choices)[check_below(COUNT_OF(choices))])

static inline void put_file(const char *path, struct span content)
{
	struct error err;

	CHECK_OK(file_publish(AT_FDCWD, path, content, 0644, 0, &err), &err);
}

static inline void put_text_file(const char *path, const char *text)
{
	put_file(path, span_of_string(text));
}

static inline void put_folder(const char *path)
{
	struct error err;

	CHECK_OK(folder_make(AT_FDCWD, path, 0755, false, &err), &err);
}

static inline const char *get_file(const char *path, struct buf *out)
{
	struct error err;

	CHECK_OK(file_load(AT_FDCWD, path, 256 * MIB, out, &err), &err);
	return buf_string(out);
}

/* Returns the exit status, or -1. */
static inline int wait_for(pid_t child)
{
	int status;

	return waitpid(child, &status, 0) == child && WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

static inline int run_shell(const char *script)
{
	pid_t child = fork();

	if (!child) {
		execlp("sh", "sh", "-c", script, (char *)NULL);
		_exit(127);
	}
	return wait_for(child);
}

#endif
