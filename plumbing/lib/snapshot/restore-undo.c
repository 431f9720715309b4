/* Saving what a restore overwrites, and the way back. */
#include "base/path.h"
#include "base/quote.h"
#include "snapshot/commit.h"
#include "snapshot/restore-job.h"

#include <stdio.h>
#include <string.h>

#define MAX_REMOVALS 50
#define MAX_MARKS (256 * KIB)

static bool is_affected(const struct restore_plan *plan, const char *path)
{
	const struct restore_step *step = plan_find(plan, path);

	return step ? step_overwrites(step) : plan_find_database(plan, path) != NULL;
}

static bool wants(void *context, const char *path, bool is_folder)
{
	const struct restore_plan *plan = context;
	const struct restore_step *step = plan_find(plan, path);

	/* A name that others are linked to is saved with them, so that they stay one file. */
	return step ? step->seen != NULL : !is_folder && is_affected(plan, path);
}

static int check_whole(const struct restore_plan *plan, const struct capture *capture,
		       struct error *err)
{
	for (size_t i = 0; i < capture->omissions.len; i++) {
		const struct omission *omission = &capture->omissions.at[i];
		const struct restore_step *step = plan_find(plan, omission->path);
		bool is_lost = omission->reason >= OMITTED_UNREADABLE
				       ? step || is_affected(plan, omission->path)
				       : omission->reason != OMITTED_SIDECAR && step &&
						 step_overwrites(step);

		if (is_lost)
			return fail(err, ERROR_FAILED, "%s is left out (%s)", omission->path,
				    omission_name(omission->reason));
	}
	return 0;
}

/* Where there are too many, the restored path stands for them all. */
static int list_additions(const struct restore_plan *plan, struct buf *out, struct error *err)
{
	for (size_t i = 0; i < plan->steps.len && out->len <= MAX_MARKS; i++)
		if (plan->steps.at[i].action == RESTORE_ADD &&
		    step_is_unit(plan, &plan->steps.at[i]))
			put_terminated(out, plan->steps.at[i].path);
	if (out->len > MAX_MARKS) {
		out->len = 0;
		put_terminated(out, plan->path);
	}
	return buf_check(out, err);
}

int job_save(struct job *job, struct error *err)
{
	const struct restore_plan *plan = job->plan;
	struct capture_options options = { .progress = job->progress,
					   .wants = wants,
					   .context = (void *)plan };
	struct capture capture = { 0 };
	struct writer *writer = NULL;
	struct buf added = { 0 };
	char label[sizeof(struct hex) + 32];
	struct snapshot undo = { .record = { .subject = plan->home.name, .flags = RECORD_UNDO },
				 .label = label,
				 .folder = plan->target.folder };

	snprintf(label, sizeof(label), "before restoring %s", id_short(&plan->snapshot).text);

	bool failed = writer_open(&writer, job->snapshots->reader->objects, WRITE_STORE, err) ||
		      plan_capture(plan, job->snapshots, writer, options, &capture, err) ||
		      check_whole(plan, &capture, err) || list_additions(plan, &added, err);
	undo.root = capture.root;
	undo.marks = buf_span(&added);
	failed = failed || snapshot_commit(writer, &undo, NULL, 0, err);
	job->outcome->has_undo = !failed;
	job->outcome->undo = undo.record.id;
	capture_release(&capture);
	writer_close(writer);
	buf_release(&added);
	if (failed && err->kind != ERROR_CANCELLED)
		error_add_context(err, "cannot save what would be overwritten");
	return failed ? -1 : 0;
}

static void add_path(struct buf *out, const char *folder, const char *path)
{
	struct buf whole = { 0 };

	path_push(&whole, folder ? folder : ".");
	path_push(&whole, path);
	buf_add_byte(out, ' ');
	quote_shell(out, buf_string(&whole));
	out->failed |= whole.failed;
	buf_release(&whole);
}

static void add_removal(const struct restore_plan *plan, struct buf *out)
{
	size_t units = 0;
	bool has_folder = false;

	for (size_t i = 0; i < plan->steps.len; i++) {
		units += step_is_unit(plan, &plan->steps.at[i]);
		has_folder |= plan->steps.at[i].unit && plan->steps.at[i].type == ENTRY_FOLDER;
	}
	if (!units || units > MAX_REMOVALS)
		return;
	buf_add_string(out, has_folder ? "rm -r" : "rm");
	for (size_t i = 0; i < plan->steps.len; i++)
		if (step_is_unit(plan, &plan->steps.at[i]))
			add_path(out, plan->target.folder, plan->steps.at[i].path);
}

void restore_undo_command(const struct restore_plan *plan, const struct restore_outcome *outcome,
			  struct buf *out)
{
	if (outcome->has_undo) {
		buf_add_string(out, "ark restore");
		add_path(out, plan->home.folder, plan->path);
		buf_printf(out, " %s%s", id_short(&outcome->undo).text,
			   plan->additions ? " --delete" : "");
		if (plan->is_elsewhere) {
			buf_add_string(out, " --to");
			add_path(out, plan->target.folder, "");
		}
	} else if (outcome->made_len) {
		buf_add_string(out, "rm -r");
		add_path(out, plan->target.folder, "");
	} else {
		add_removal(plan, out);
	}
}
