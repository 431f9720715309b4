#include "access/mirror.h"
#include "base/human.h"
#include "cli/findings.h"
#include "cli/options.h"
#include "gc/mend.h"
#include "gc/space.h"
#include "snapshot/damage.h"

#include <string.h>

struct repair {
	struct session session;
	struct rounds rounds;
	struct survey survey;
	struct audit audit;
	bool accepts_loss;
};

static void tell_of_small_file(void *context, const char *name, bool has_copy)
{
	(void)context;
	if (has_copy)
		say("Putting back %s.", name);
}

static struct shelf *reopen(struct repair *repair)
{
	survey_close(&repair->survey);
	session_close_shelf(&repair->session);
	return session_shelf(&repair->session, repair->rounds.bucket);
}

/* Each step starts from what the store holds after the one before. */
static void examine(struct repair *repair)
{
	struct error err;

	repair->audit = (struct audit){ 0 };
	if (survey_open(&repair->survey, reopen(repair), repair->rounds.progress, &err) ||
	    audit_bucket(&repair->audit, &repair->survey, &err))
		die(&err);
}

static void put_back_heads(struct repair *repair)
{
	struct survey *survey = &repair->survey;
	struct error err;
	size_t count = 0;

	if (!survey->history.heads.unlisted.len && !survey->orphans.list.len)
		return;
	if (shelf_lock_alone(survey->shelf, repair->rounds.progress, &err) ||
	    survey_catch_up(survey, &err) || mend_heads(survey, &count, &err))
		die(&err);
	if (count)
		say("Put back %s.", human_count(count, "head").text);
	examine(repair);
}

static void accept_loss(struct repair *repair)
{
	const struct history *history = &repair->survey.history;
	size_t count = history->records.gaps.len + history->heads.lost.len;
	struct error err;

	if (!count)
		return;
	if (mend_accept_losses(&repair->survey, repair->session.owner, &err))
		die(&err);
	say("Accepted the loss of %s.", human_count(count, "record").text);
	examine(repair);
}

static bool has_broken_snapshot(const struct survey *survey, const struct home *home)
{
	for (size_t i = 0; i < survey->broken.len; i++)
		if (survey->broken.at[i]->kind == RECORD_SNAPSHOT &&
		    !strcmp(survey->broken.at[i]->subject, home->name))
			return true;
	return false;
}

static void heal_from(struct repair *repair, const struct home *home)
{
	size_t lost = repair->survey.reach.lost.len;
	struct error err;

	if (damage_heal(reopen(repair), home, repair->rounds.progress, &err)) {
		if (err.kind != ERROR_SOURCE)
			die(&err);
		complain("%s", err.message);
	}
	examine(repair);
	if (repair->survey.reach.lost.len < lost)
		say("Stored %s again from %s.",
		    human_count(lost - repair->survey.reach.lost.len, "object").text, home->folder);
}

static void heal(struct repair *repair)
{
	struct homes homes = { 0 };
	struct error err;

	if (homes_load(&homes, &repair->session.profile, NULL, &err))
		die(&err);
	for (size_t i = 0; i < homes.list.len; i++)
		if (homes.list.at[i].folder &&
		    has_broken_snapshot(&repair->survey, &homes.list.at[i]))
			heal_from(repair, &homes.list.at[i]);
	homes_release(&homes);
}

static void replace_files(struct repair *repair)
{
	struct tally tally = { 0 };
	struct error err;

	if (mend_files(&repair->survey, &tally, &err))
		die(&err);
	if (tally.removed_files)
		say("Replaced %s.", human_count(tally.removed_files, "damaged file").text);
}

static void repair_bucket(struct repair *repair)
{
	struct bucket *bucket = &repair->session.shelf.bucket;
	struct error err;
	bool is_named;

	if (bucket_name_is_whole(bucket, &is_named, &err) ||
	    (!is_named && bucket_create(bucket->repository, bucket->path, &err)))
		die(&err);
	if (!is_named)
		say("Put back the name of the bucket %s.", bucket_title(bucket));
	if (bucket_check_write(bucket, &err))
		return;
	examine(repair);
	if (repair->audit.damages || repair->audit.notices) {
		put_back_heads(repair);
		if (repair->accepts_loss)
			accept_loss(repair);
		heal(repair);
		replace_files(repair);
	}
	reopen(repair);
}

static void advise(const struct findings *findings)
{
	const uint64_t *count = findings->of_kind;

	say("If there is a copy of the repository, put the missing and damaged files back from "
	    "it.");
	if (count[FLAW_RECORD])
		say("Otherwise `ark repair --accept-loss` goes on without the lost records.");
	if (findings->broken_snapshots)
		say("Otherwise restore what you need from the damaged snapshots, whose other files "
		    "are "
		    "whole,\nand then remove them with `ark drop ID...`.");
	if (findings->broken_others)
		say("Otherwise `ark note erase` gives up a damaged note, with its history.");
	if (count[FLAW_NAMELESS])
		say("`ark bucket create PATH` gives a bucket its name again.");
	if (count[FLAW_FOREIGN])
		say("A foreign head needs the files in access/ that enrolled its machine; if it is "
		    "a "
		    "stray file, remove it.");
}

int main(int argc, char **argv)
{
	struct repair repair = { 0 };
	bool json = false;
	const struct option options[] = {
		OPTION_FLAG(0, "accept-loss", &repair.accepts_loss,
			    "go on without the records that cannot be read"),
		OPTION_JSON(&json),
		{ 0 },
	};
	struct repository *repository = &repair.session.repository;
	struct findings findings;
	struct error err;

	options_parse(&(struct command){ "ark repair [OPTION...]", options, 0, 0 }, argc, argv);
	session_open(&repair.session, SESSION_READ);
	if (repair.accepts_loss)
		session_owner(&repair.session);
	findings_init(&findings, false, json);
	rounds_begin(&repair.rounds, &repair.session, LOCK_ALONE, NULL);
	reserve_spend(repository);
	if (mirror_check(repository, true, tell_of_small_file, NULL, &err) ||
	    repository_refresh(repository, &err))
		die(&err);
	while (rounds_next(&repair.rounds)) {
		repair_bucket(&repair);
		findings_of_bucket(&findings, &repair.rounds);
	}
	findings_of_repository(&findings, &repair.rounds);
	reserve_keep(repository);
	rounds_end(&repair.rounds);
	session_close(&repair.session);

	enum exit_code code = findings_conclude(&findings);
	if (code)
		advise(&findings);
	return finish(code);
}
