#include "access/handover.h"
#include "base/human.h"
#include "cli/options.h"
#include "cli/print.h"
#include "cli/rounds.h"
#include "gc/collect.h"
#include "gc/repack.h"
#include "gc/space.h"

/* Someone else's collection does as well, and damage is for verify to tell. */
static void do_upkeep(struct session *session, const char *bucket)
{
	struct tally tally = { 0 };
	struct rounds rounds;
	struct shelf *shelf;
	struct error err;

	if (!rounds_begin(&rounds, session, LOCK_ALONE | LOCK_TRY, bucket))
		return;
	while ((shelf = rounds_next_writable(&rounds)))
		if (upkeep_is_due(&shelf->bucket) &&
		    repack(shelf, REPACK_UPKEEP, rounds.progress, &tally, &err))
			die(&err);
	rounds_end(&rounds);
}

/* Damage in one bucket does not hold up the others. */
static enum exit_code collect_all(struct session *session, const char *bucket, struct tally *tally)
{
	enum exit_code code = EXIT_DONE;
	struct rounds rounds;
	struct shelf *shelf;
	struct error err;

	rounds_begin(&rounds, session, LOCK_ALONE, bucket);
	reserve_spend(&session->repository);
	if (owner_remove_former(&session->repository, &err))
		die(&err);
	while ((shelf = rounds_next_writable(&rounds))) {
		if (!collect(shelf, rounds.progress, tally, &err))
			continue;
		if (err.kind != ERROR_DAMAGED)
			die(&err);
		complain("bucket %s: %s", bucket_title(&shelf->bucket), err.message);
		code = EXIT_DAMAGED;
	}
	reserve_keep(&session->repository);
	rounds_end(&rounds);
	return code ? code : tally_exit_code(tally);
}

static void print_tally(const struct tally *tally, bool json)
{
	uint64_t freed = tally->removed_bytes - smaller(tally->written_bytes, tally->removed_bytes);

	if (json)
		print_json(json_pack("{sIsIsI}", "bytes_freed", (json_int_t)freed, "bytes_written",
				     (json_int_t)tally->written_bytes, "files_removed",
				     (json_int_t)tally->removed_files));
	else
		say("Freed %s.", human_size(freed).text);
}

int main(int argc, char **argv)
{
	bool is_auto = false, json = false, quiet = false;
	const char *bucket = NULL;
	const struct option options[] = {
		OPTION_FLAG(0, "auto", &is_auto, "only pack and merge, and only if that is due"),
		OPTION_TEXT(0, "bucket", &bucket, "B", "only this bucket"),
		OPTION_FLAG('q', "quiet", &quiet, "do not say what was freed"),
		OPTION_JSON(&json),
		{ 0 },
	};
	enum exit_code code = EXIT_DONE;
	struct tally tally = { 0 };
	struct session session;

	options_parse(&(struct command){ "ark-gc [OPTION...]", options, 0, 0 }, argc, argv);
	session_open(&session, SESSION_READ);
	if (is_auto)
		do_upkeep(&session, bucket);
	else
		code = collect_all(&session, bucket, &tally);
	if (!is_auto && !quiet && (!code || tally.removed_files))
		print_tally(&tally, json);
	session_close(&session);
	return finish(code);
}
