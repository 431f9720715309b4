#include "base/path.h"
#include "cli/account.h"
#include "cli/input.h"
#include "cli/options.h"
#include "cli/plumbing.h"
#include "snapshot/select.h"

static struct plumbing plumbing;
static bool left_out, nul;

static void print_omissions(const struct capture *capture)
{
	for (size_t i = 0; i < capture->omissions.len; i++) {
		printf("%s\t", omission_name(capture->omissions.at[i].reason));
		print_last_field(capture->omissions.at[i].path, nul);
	}
}

static enum exit_code scan(const char *folder)
{
	struct session *session = &plumbing.session;
	struct capture_options options = { 0 };
	struct snapshot base;
	struct capture capture;
	struct error err;
	bool has_base;

	if (home_of_folder(&session->homes, &session->profile, &session->snapshots, folder, false,
			   &options.home, &err) ||
	    snapshot_newest_own(&session->snapshots, options.home->name, &base, &has_base, &err))
		die(&err);
	options.base = has_base ? &base : NULL;
	if (capture_home(&capture, &session->snapshots, plumbing.writer, &options, &err))
		die(&err);
	if (left_out)
		print_omissions(&capture);
	else
		plumbing_add(&plumbing, &capture.root.content.ref);
	account_troubles(&capture, options.home->folder);

	bool is_whole = !capture.troubles;
	capture_release(&capture);
	return is_whole ? EXIT_DONE : EXIT_INCOMPLETE;
}

int main(int argc, char **argv)
{
	bool store = false, batch = false;
	const char *bucket = NULL;
	const struct option options[] = {
		OPTION_FLAG('w', NULL, &store, "store the files and manifests"),
		OPTION_FLAG(0, "left-out", &left_out,
			    "list what is left out, not the manifest's id"),
		OPTION_FLAG(0, "stdin", &batch, "take the folders' names from standard input"),
		OPTION_NUL(&nul),
		OPTION_BUCKET(&bucket),
		{ 0 },
	};
	int count = options_parse(
		&(struct command){ "ark-scan [-w | --left-out] [--stdin] [-z] [DIR...]", options, 0,
				   ANY_NUMBER },
		argc, argv);
	enum exit_code code = EXIT_DONE;

	if ((store && left_out) || (!batch && !count))
		usage_error("give a folder, and at most one of -w and --left-out");
	plumbing_open(&plumbing, bucket, store ? WRITE_STORE : WRITE_NOTHING);
	session_snapshots(&plumbing.session, bucket);
	for (int i = 0; i < count; i++)
		code |= scan(argv[i]);
	for (char *item; batch && (item = input_next(nul));)
		code |= scan(input_name(item, nul));
	return plumbing_finish(&plumbing, code);
}
