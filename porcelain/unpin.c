#include "cli/options.h"
#include "cli/picking.h"
#include "cli/report.h"

int main(int argc, char **argv)
{
	struct picking picking = { 0 };
	const struct option options[] = {
		OPTION_HOME(&picking.home),
		OPTION_BUCKET(&picking.bucket),
		OPTION_JSON(&picking.json),
		{ 0 },
	};
	struct session session;

	options_parse(&(struct command){ "ark unpin [OPTION...] SNAP...", options, 1, ANY_NUMBER },
		      argc, argv);
	session_open(&session, SESSION_READ);
	session_owner(&session);
	picking_select(&picking, &session, argv);
	for (size_t i = 0; i < picking.ids.len; i++)
		if (!picking.snapshots.at[i].record.is_pinned)
			die_with(EXIT_FAILED, "%s is not pinned; `ark list` shows which are",
				 id_short(&picking.ids.at[i]).text);
	picking_order(&picking, &session, ORDER_UNPIN);
	for (size_t i = 0; i < picking.ids.len; i++)
		picking_print(&picking, &picking.snapshots.at[i], "unpin");
	picking_release(&picking);
	session_close(&session);
	return finish(EXIT_DONE);
}
