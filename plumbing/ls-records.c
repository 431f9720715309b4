#include "base/clock.h"
#include "cli/input.h"
#include "cli/options.h"
#include "cli/plumbing.h"

#include <inttypes.h>

static struct session session;
static bool nul;

static void print_record(const struct record *record)
{
	printf("%s %s %s %" PRIu64 " %" PRId64 " %c%c%c%c ", id_hex(&record->id).text,
	       record_kind_name(record->kind),
	       repository_machine_name(&session.repository, &record->machine), record->number,
	       record->time / SECOND, record->is_dropped ? 'd' : '-', record->is_pinned ? 'p' : '-',
	       record->is_good ? 'g' : '-', record->flags & RECORD_UNDO ? 'u' : '-');
	for (size_t i = 0; i < record->holds.len; i++)
		printf("%s%s", i ? "," : "", id_hex(&record->holds.at[i].id).text);
	fputs(record->holds.len ? "\t" : "-\t", stdout);
	print_last_field(record->subject, nul);
}

static int compare_by_id(const void *a, const void *b)
{
	return id_compare(&((const struct record *)a)->id, &((const struct record *)b)->id);
}

static void run_batch(struct records *records)
{
	array_sort(&records->list, compare_by_id);
	for (const char *item; (item = input_next(nul)); fflush(stdout)) {
		const struct record key = { .id = plumbing_id(item) };
		const struct record *record = array_find(&records->list, &key, compare_by_id);

		if (record)
			print_record(record);
		else
			printf("%s missing%c", id_hex(&key.id).text, nul ? '\0' : '\n');
	}
}

int main(int argc, char **argv)
{
	const char *bucket = NULL;
	bool all = false, batch = false;
	const struct option options[] = {
		OPTION_FLAG('a', "all", &all, "list dropped records too"),
		OPTION_FLAG(0, "stdin", &batch, "list the records whose ids are on standard input"),
		OPTION_NUL(&nul),
		OPTION_BUCKET(&bucket),
		{ 0 },
	};
	struct history history = { 0 };
	struct error err;

	options_parse(&(struct command){ "ark-ls-records [--all | --stdin] [-z]", options, 0, 0 },
		      argc, argv);
	session_open(&session, SESSION_READ);
	if (history_load(&history, &session_shelf(&session, bucket)->reader, HISTORY_ALL, &err))
		die(&err);
	if (batch)
		run_batch(&history.records);
	for (size_t i = 0; !batch && i < history.records.list.len; i++)
		if (all || !history.records.list.at[i].is_dropped)
			print_record(&history.records.list.at[i]);

	bool is_damaged = history.records.gaps.len || history.heads.lost.len;
	if (is_damaged)
		complain("some records are lost; run `ark verify`");
	history_release(&history);
	session_close(&session);
	return finish(is_damaged ? EXIT_DAMAGED : EXIT_DONE);
}
