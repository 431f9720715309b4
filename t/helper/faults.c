/*
 * Runs a command with one of its I/O calls gone wrong, and can then cut the power. It waits for
 * all that the command started, and exits as the command did: with 128 + N for signal N.
 */
#define _GNU_SOURCE
#include "base/buf.h"
#include "base/os.h"
#include "cli/options.h"
#include "cli/report.h"
#include "faults/call.h"
#include "faults/disk.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#define CHANGES (ALTERS | CREATES | WRITES | SYNCS | SYNCS_ALL)

enum {
	BROKEN = 125
};

static const struct fault {
	const char *name;
	unsigned counted,
		lasting; /* the effects that it counts, and those that it goes on to hit */
	struct verdict verdict;
} faults[] = {
	{ "none", 0, 0, { 0 } },
	{ "error", READS | CHANGES, 0, { .error = EIO } },
	{ "short", WRITES, 0, { .halve = true } },
	{ "full", CHANGES & ~ALTERS, CREATES | WRITES, { .error = ENOSPC } },
	{ "death", CHANGES, 0, { .halve = true, .die = true } },
	{ "blackout", CHANGES, READS | CHANGES, { .halve = true, .die = true } },
};

static const struct fault *fault = faults;
static const char *disk;
static uint64_t fault_at, calls;
static bool ignore_syncs;
static FILE *log_file;
static int listener, endings;

static void log_call(const struct call *call, const char *fd_path)
{
	char target[PATH_MAX] = "";

	if (!log_file)
		return;
	if (readlink(fd_path, target, sizeof(target) - 1) < 0)
		*target = '\0';
	fprintf(log_file, "%s %s%s%s\n", call->name, *call->path == '/' ? "" : target,
		*target && *call->path && *call->path != '/' ? "/" : "", call->path);
}

static struct verdict judge(const struct call *call)
{
	bool struck = fault_at && calls >= fault_at && call->effect & fault->lasting;
	char fd_path[64];

	snprintf(fd_path, sizeof(fd_path), "/proc/%d/fd/%d", call->process, call->fd);
	if (call->effect & fault->counted) {
		log_call(call, fd_path);
		struck |= ++calls == fault_at;
	}
	if (struck)
		return fault->verdict;
	if (disk && !ignore_syncs && call->effect == SYNCS)
		disk_sync(fd_path);
	if (disk && !ignore_syncs && call->effect == SYNCS_ALL)
		disk_sync_all();
	return (struct verdict){ 0 };
}

static void answer_call(void)
{
	int line = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
	struct call call;

	if (recv(line, &call, sizeof(call), 0) == sizeof(call)) {
		struct verdict verdict = judge(&call);

		send(line, &verdict, sizeof(verdict), MSG_NOSIGNAL);
	}
	close(line);
}

static _Noreturn void become(const char *const *command)
{
	char own[PATH_MAX];
	struct buf shim = { 0 };
	sigset_t none;

	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	if (os_own_path(own, sizeof(own)))
		_exit(BROKEN);
	buf_printf(&shim, "%s.so", own);
	setenv("LD_PRELOAD", buf_string(&shim), 1);
	execvp(command[0], (char *const *)command);
	_exit(127);
}

static int run(const char *const *command)
{
	struct pollfd events[] = { { .fd = listener, .events = POLLIN },
				   { .fd = endings, .events = POLLIN } };
	struct signalfd_siginfo ignored;
	pid_t child = fork(), ended = 0;
	int code = BROKEN, status;

	if (!child)
		become(command);
	while (child > 0 && ended >= 0 && poll(events, COUNT_OF(events), -1) > 0) {
		if (events[0].revents)
			answer_call();
		if (!events[1].revents || read(endings, &ignored, sizeof(ignored)) < 0)
			continue;
		while ((ended = waitpid(-1, &status, WNOHANG)) > 0)
			if (ended == child)
				code = WIFEXITED(status) ? WEXITSTATUS(status)
							 : 128 + WTERMSIG(status);
	}
	return code;
}

static void prepare(void)
{
	struct rlimit files;
	sigset_t child_ended;
	char name[32];

	snprintf(name, sizeof(name), "ark-faults-%d", getpid());
	setenv(FAULTS_VARIABLE, name, 1);
	sigemptyset(&child_ended);
	sigaddset(&child_ended, SIGCHLD);
	sigprocmask(SIG_BLOCK, &child_ended, NULL);
	endings = signalfd(-1, &child_ended, SFD_CLOEXEC);
	listener = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);

	struct sockaddr_un address = faults_address(name);

	if (endings < 0 || bind(listener, (struct sockaddr *)&address, sizeof(address)) ||
	    listen(listener, SOMAXCONN) || prctl(PR_SET_CHILD_SUBREAPER, 1) ||
	    getrlimit(RLIMIT_NOFILE, &files))
		die_with((enum exit_code)BROKEN, "cannot watch a command: %s", strerror(errno));
	files.rlim_cur = files.rlim_max;
	setrlimit(RLIMIT_NOFILE, &files);
}

int main(int argc, char **argv)
{
	const char *kind = "none", *then = NULL, *log_path = NULL;
	uint64_t seed = 0;
	const struct option options[] = {
		OPTION_TEXT(0, "kind", &kind, "KIND",
			    "error, short, full, death, or blackout (all die)"),
		OPTION_NUMBER(0, "at", &fault_at, "strike the Nth call that KIND applies to"),
		OPTION_TEXT(0, "log", &log_path, "FILE", "list those calls"),
		OPTION_TEXT(0, "then", &then, "SCRIPT", "run this afterwards, without faults"),
		OPTION_TEXT(0, "cut", &disk, "FOLDER", "at the end, cut the power to this folder"),
		OPTION_NUMBER(0, "seed", &seed, "what the cut loses; 0 is all that it can"),
		OPTION_FLAG(0, "ignore-syncs", &ignore_syncs, "let no sync make anything safe"),
		{ 0 },
	};
	const struct command command = { "faults [OPTION...] -- COMMAND...", options, 1,
					 ANY_NUMBER };

	options_parse(&command, argc, argv);
	while (strcmp(fault->name, kind))
		if (++fault == faults + COUNT_OF(faults))
			usage_error("there is no fault '%s'", kind);
	if (log_path && !(log_file = fopen(log_path, "we")))
		usage_error("cannot write %s", log_path);
	prepare();
	if (disk)
		disk_watch(disk);

	int code = run((const char *const *)argv);

	fault = faults;
	if (then && run((const char *[]){ "sh", "-c", then, NULL }))
		code = BROKEN;
	if (disk)
		disk_cut_power(seed);
	return code;
}
