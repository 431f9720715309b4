#include "base/human.h"
#include "cli/input.h"
#include "cli/options.h"
#include "cli/picking.h"
#include "cli/report.h"

static void tell_what_keeps(const struct record *snapshot)
{
	if (snapshot->is_pinned)
		say("%s is pinned.", id_short(&snapshot->id).text);
	if (snapshot->is_good)
		say("%s is kept by an open alarm, as the last snapshot before a loss.",
		    id_short(&snapshot->id).text);
}

int main(int argc, char **argv)
{
	struct picking picking = { 0 };
	bool yes = false, dry_run = false;
	const struct option options[] = {
		OPTION_FLAG('y', "yes", &yes, "do not ask"),
		OPTION_FLAG('n', "dry-run", &dry_run, "only show what would go"),
		OPTION_HOME(&picking.home),
		OPTION_BUCKET(&picking.bucket),
		OPTION_JSON(&picking.json),
		{ 0 },
	};
	enum exit_code code = EXIT_DONE;
	struct session session;

	options_parse(&(struct command){ "ark drop [OPTION...] SNAP...", options, 1, ANY_NUMBER },
		      argc, argv);
	session_open(&session, SESSION_READ);
	if (yes && !dry_run)
		session_owner(&session);
	picking_select(&picking, &session, argv);
	for (size_t i = 0; i < picking.snapshots.len; i++) {
		picking_print(&picking, &picking.snapshots.at[i], "drop");
		tell_what_keeps(&picking.snapshots.at[i].record);
	}
	session_close_shelf(&session);
	if (!dry_run && (yes || input_consent("Drop for good?"))) {
		picking_order(&picking, &session, ORDER_DROP);
		say("Dropped %s. `ark gc` or the next prune frees the space.",
		    human_count(picking.ids.len, "snapshot").text);
	} else if (!dry_run) {
		code = EXIT_PREVIEWED;
	}
	picking_release(&picking);
	session_close(&session);
	return finish(code);
}
