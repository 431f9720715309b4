#include "cli/rehearsal.h"

#include "access/create.h"
#include "access/enrol.h"
#include "base/file.h"
#include "cli/report.h"

static struct buf folder;

static void remove_folder(void)
{
	struct error ignored;

	remove_tree(AT_FDCWD, buf_string(&folder), &ignored);
}

void rehearsal_open(struct repository *repository, struct profile *profile)
{
	const char *temporary = getenv("TMPDIR");
	struct identity *owner = NULL;
	struct error err;

	buf_printf(&folder, "%s/ark-XXXXXX", temporary && *temporary == '/' ? temporary : "/tmp");
	if (folder.failed || !mkdtemp((char *)folder.data) || atexit(remove_folder))
		die_with(EXIT_FAILED, "cannot make the folder %s; set TMPDIR", buf_string(&folder));

	/* The key and the cache go there too. Only the settings and the rules are the user's. */
	struct profile scratch = { .path = (char *)folder.data,
				   .dir = open(buf_string(&folder), OPEN_FOLDER) };
	if (repository_create(&owner, scratch.path, NULL, (struct cost){ 0 }, &err) ||
	    repository_enrol(repository, &scratch, scratch.path, owner, NULL, &err))
		die(&err);
	guarded_free(owner);
	close_fd(&profile->dir);
	profile->dir = scratch.dir;
	repository->profile = profile;
}
