/* The verbs that make a new version. */
#include "base/tempfile.h"
#include "memory/path.h"
#include "verbs.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

static void report(const struct request *request, const struct card *note)
{
	if (request->json) {
		print_json(json_of_note(note));
		return;
	}
	print_name(note->path);
	printf(", version %" PRIu32 "\n", note->kept.version);
}

static int read_body(struct buf *body, struct error *err)
{
	if (!fd_load(STDIN_FILENO, "standard input", NOTE_MAX, body, err))
		return 0;
	return err->number == EFBIG
		       ? fail(err, ERROR_FAILED,
			      "the note is over the limit of 16 MiB; attach it instead")
		       : -1;
}

static struct draft draft_of(const struct request *request, const struct span *text)
{
	return (struct draft){ .text = text,
			       .tags = request->desk.filter.tags,
			       .labels = request->desk.filter.labels };
}

/* Nobody should type a whole note to learn that its title is taken. */
static int prompt_for_body(struct request *request, struct error *err)
{
	const char *bucket = request->name.bucket ? request->name.bucket : "";

	if (notebook_refresh(request->notebook, err) ||
	    notebook_check_bucket(request->notebook, bucket, err) ||
	    note_check_title(request->notebook, bucket, span_of_string(request->name.text), err))
		return -1;
	say("Type the note, and end it with Ctrl-D.");
	return 0;
}

int run_add(struct request *request, struct error *err)
{
	struct buf body = { 0 };
	struct span text = { 0 };
	struct draft draft = draft_of(request, &text);
	const struct card *note;

	draft.title = span_of_string(request->name.text);

	bool failed = draft_check(&draft, true, err) ||
		      (isatty(STDIN_FILENO) && prompt_for_body(request, err)) ||
		      read_body(&body, err);
	text = buf_span(&body);
	failed = failed || note_add(request->notebook, request->name.bucket, &draft, &note, err);
	if (!failed)
		report(request, note);
	buf_release(&body);
	return failed ? -1 : 0;
}

static const char *chosen_editor(void)
{
	const char *visual = getenv("VISUAL"), *editor = getenv("EDITOR");

	if (visual && *visual)
		return visual;
	return editor && *editor ? editor : NULL;
}

/* The setting is a piece of shell, as in "code --wait"; the path never is. */
static int run_editor(const char *path, struct error *err)
{
	const char *editor = chosen_editor() ? chosen_editor() : "vi";
	struct buf script = { 0 };
	int status = -1;
	pid_t child;

	buf_printf(&script, "%s \"$@\"", editor);

	const char *argv[] = { "sh", "-c", buf_string(&script), editor, path, NULL };
	if (!posix_spawn(&child, "/bin/sh", NULL, NULL, (char *const *)argv, environ)) {
		void (*on_interrupt)(int) = signal(SIGINT, SIG_IGN);

		waitpid(child, &status, 0);
		signal(SIGINT, on_interrupt);
	}
	buf_release(&script);
	return status ? fail(err, ERROR_FAILED, "the editor '%s' failed", editor) : 0;
}

/* The copy stays if it has changes that could not be saved. */
static int edit_copy(struct request *request, const char *copy, struct span old,
		     const struct note_name *name, const struct card **note, struct error *err)
{
	struct buf edited = { 0 };
	struct error ignored;
	bool failed = run_editor(copy, err);
	bool unread = file_load(AT_FDCWD, copy, NOTE_MAX, &edited, failed ? &ignored : err);
	struct span text = buf_span(&edited);
	struct draft draft = draft_of(request, &text);

	draft.whole = true;
	if (!failed && !unread && !text_trim(text).len && text_trim(old).len)
		failed = fail(err, ERROR_FAILED,
			      "the editor left nothing, so the note is unchanged");
	failed = failed || unread ||
		 note_edit(request->notebook, name, &draft, request->version, note, err);
	if (failed && (unread || (text_trim(text).len && !span_equal(text, old))))
		complain("your text is kept in %s", copy);
	else
		unlink(copy);
	buf_release(&edited);
	return failed ? -1 : 0;
}

static int edit_in_editor(struct request *request, const struct card **note, struct error *err)
{
	struct buf text = { 0 }, copy = { 0 }, path = { 0 };
	bool failed = note_read(request->notebook, &request->name, &text, note, err) ||
		      note_find(request->notebook, &request->name, AMONG_LIVE, note, err);

	if (!failed) {
		request->version = request->version ? request->version : (*note)->kept.version;
		buf_add_string(&path, (*note)->path);
		buf_printf(&copy, "%s/editing-%ld-%.*s.md", request->notebook->profile->path,
			   (long)getpid(), SPAN_ARGS(text_clip(path_stem((*note)->path), 100)));
		failed = note_check_version(*note, request->version, err) ||
			 file_publish(AT_FDCWD, buf_string(&copy), buf_span(&text), 0600,
				      PUBLISH_NEW, err) ||
			 edit_copy(request, buf_string(&copy), buf_span(&text),
				   &(struct note_name){ buf_string(&path), .is_path = true }, note,
				   err);
	}
	buf_release(&text);
	buf_release(&copy);
	buf_release(&path);
	return failed ? -1 : 0;
}

/* Empty input is a mistake far more often than a wish, so it never empties a note. */
int run_edit(struct request *request, struct error *err)
{
	bool on_terminal = isatty(STDIN_FILENO);
	struct buf body = { 0 };
	const struct card *note = NULL;
	int result = on_terminal ? 0 : read_body(&body, err);
	struct span text = buf_span(&body);
	struct draft draft = draft_of(request, text.len ? &text : NULL);

	if (!result && (text.len || draft.tags.len || draft.labels.len))
		result = note_edit(request->notebook, &request->name, &draft, request->version,
				   &note, err);
	else if (!result && (on_terminal || chosen_editor()))
		result = edit_in_editor(request, &note, err);
	else if (!result)
		result = fail(err, ERROR_USAGE,
			      "give the new body on standard input, or set EDITOR");
	if (!result)
		report(request, note);
	buf_release(&body);
	return result;
}

int run_revert(struct request *request, struct error *err)
{
	const struct card *note;

	if (note_revert(request->notebook, &request->name, request->version, &note, err))
		return -1;
	report(request, note);
	return 0;
}

static int attach(struct request *request, const char *path, const struct card **note,
		  struct error *err)
{
	bool is_input = !strcmp(path, "-");
	int fd = is_input ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
	struct stat info;
	int result = fd < 0 || fstat(fd, &info) ? fail_errno(err, "cannot open %s", path) : 0;

	if (!result && S_ISDIR(info.st_mode))
		result = fail(err, ERROR_FAILED, "%s is a folder; attach its files, or an archive",
			      path);
	if (!result)
		result =
			note_attach(request->notebook, &request->name,
				    request->file ? request->file : path_last(path), fd, note, err);
	close_fd(&fd);
	return result;
}

int run_attach(struct request *request, struct error *err)
{
	const struct card *note = NULL;

	if (request->file && request->more[1])
		usage_error("--name goes with one file");
	for (char **path = request->more; *path; path++) {
		if (!strcmp(*path, "-") && !request->file)
			usage_error("standard input needs a --name");
		if (attach(request, *path, &note, err))
			return -1;
		report(request, note);
	}
	return 0;
}

int run_detach(struct request *request, struct error *err)
{
	const struct card *note;

	for (char **name = request->more; *name; name++) {
		if (note_detach(request->notebook, &request->name, *name, &note, err))
			return -1;
		report(request, note);
	}
	return 0;
}
