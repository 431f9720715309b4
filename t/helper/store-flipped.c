/*
 * store-flipped FILE
 *
 * Stores a small file under its right id with one bit wrong, as bad memory would: the seal on it
 * is perfect.
 */
#include "base/file.h"
#include "cli/report.h"
#include "cli/session.h"
#include "object/packer.h"

int main(int argc, char **argv)
{
	static struct session session;
	struct packer *packer = NULL;
	struct buf bytes = { 0 };
	struct error err;

	if (argc != 2)
		die_with(EXIT_USAGE, "give one file");
	session_open(&session, SESSION_READ);

	const struct bucket *bucket = &session_shelf(&session, NULL)->bucket;
	if (file_load(AT_FDCWD, argv[1], 16 * KIB, &bytes, &err))
		die(&err);

	struct ref ref = ref_of(bucket->keys, OBJECT_BLOB, buf_span(&bytes));
	bytes.data[0] ^= 1;
	if (packer_open(&packer, bucket, &err) ||
	    packer_add(packer, 0, &ref, buf_span(&bytes), &err) || packer_flush(packer, &err))
		die(&err);
	packer_close(packer);
	buf_release(&bytes);
	session_close(&session);
	return finish(EXIT_DONE);
}
