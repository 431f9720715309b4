#include "cli/plumbing.h"

void plumbing_open(struct plumbing *plumbing, const char *bucket, enum write_mode mode)
{
	struct error err;

	*plumbing = (struct plumbing){ .mode = mode };
	session_open(&plumbing->session, mode == WRITE_STORE ? SESSION_WRITE : SESSION_READ);
	if (writer_open(&plumbing->writer, &session_shelf(&plumbing->session, bucket)->objects,
			mode, &err))
		die(&err);
}

void plumbing_add(struct plumbing *plumbing, const struct ref *ref)
{
	struct error err;

	if (plumbing->mode != WRITE_STORE)
		puts(id_hex(&ref->id).text);
	else if (array_push(&plumbing->results, *ref, &err))
		die(&err);
}

int plumbing_finish(struct plumbing *plumbing, enum exit_code code)
{
	struct refs results = { plumbing->results.at, plumbing->results.len };
	struct error err;

	if (results.len && (writer_flush(plumbing->writer, &err) ||
			    spared_add(&plumbing->session.shelf.objects, results, &err)))
		die(&err);
	for (size_t i = 0; i < results.len; i++)
		puts(id_hex(&results.at[i].id).text);
	array_release(&plumbing->results);
	writer_close(plumbing->writer);
	session_close(&plumbing->session);
	return finish(code);
}

struct id plumbing_id(const char *text)
{
	struct id id;

	if (!hex_parse_all(text, id.bytes, ID_SIZE))
		die_with(EXIT_USAGE, "%s is no id, which has 64 hexadecimal digits", text);
	return id;
}
