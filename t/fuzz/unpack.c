/* Whatever the archive, each member has a safe path and an entry that a manifest can hold. */
#include "snapshot/unpack.h"
#include "base/file.h"
#include "fuzz.h"

#include <unistd.h>

static void check_member(struct unpacker *unpacker)
{
	struct ref ref = { .type = unpacker->entry.type == ENTRY_FOLDER ? OBJECT_MANIFEST
									: OBJECT_BLOB };
	struct entry entry = unpacker->entry;
	struct refs table = { &ref, 1 };
	struct buf bytes = { 0 };
	char *path = fuzz_string(unpacker->path.data, unpacker->path.len), *rest;

	REQUIRE(*path != '/' && !strstr(path, "//"));
	for (char *part = strtok_r(path, "/", &rest); part; part = strtok_r(NULL, "/", &rest))
		REQUIRE(is_entry_name(part));
	entry.name = "name";
	put_entry(&bytes, &entry);

	struct reader in = reader_of(buf_span(&bytes));
	REQUIRE(get_entry(&in, &table, &entry));
	buf_release(&bytes);
	free(path);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct unpacker unpacker = { .limit = 4 * MIB };
	struct source *source = &unpacker.source;
	FILE *file = tmpfile();
	struct error err;

	REQUIRE(file && !write_fully(fileno(file), span_of(data, size)));
	REQUIRE(!lseek(fileno(file), 0, SEEK_SET));
	for (int failed = unpack_open(&unpacker, fileno(file), &err);
	     !failed && unpack_next(&unpacker, &err) > 0;) {
		uint8_t bytes[4096];
		size_t got;

		check_member(&unpacker);
		while (!(failed = source->read(source, bytes, sizeof(bytes), &got, &err)) && got)
			source->skip_hole(source);
	}
	unpack_close(&unpacker);
	fclose(file);
	return 0;
}
