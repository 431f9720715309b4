#include "record/chain.h"

struct search {
	struct records *records;
	struct object_reader *reader;
	struct id_map taken;
};

static int take_if_record(struct search *search, const struct id *id, struct error *err)
{
	struct record record;
	struct span bytes;
	uint8_t type;
	bool is_new;

	if (!id_map_add(&search->taken, id, &is_new))
		return fail_memory(err);
	if (!is_new)
		return 0;
	if (object_read_any(search->reader, id, &type, &bytes, err))
		return error_is_loss(err) ? 0 : -1;
	if (type != OBJECT_RECORD || !record_parse(&record, id, bytes) ||
	    !record_is_genuine(&record, search->reader->objects->bucket))
		return 0;
	return records_add(search->records, &record, err);
}

static int search_packs(struct search *search, struct error *err)
{
	const struct bucket *bucket = search->reader->objects->bucket;
	struct opener opener = { .keys = bucket->keys };
	struct pack_index index = { 0 };
	pack_names packs = { 0 };
	int result = packs_list(bucket, &packs, err);

	for (size_t i = 0; i < packs.len && !result; i++) {
		if (pack_index_load(&index, bucket, &opener, &packs.at[i], err) &&
		    !error_is_loss(err))
			result = -1;
		for (size_t j = 0; j < index.objects.len && !result; j++)
			if (index.objects.at[j].ref.type == OBJECT_RECORD)
				result = take_if_record(search, &index.objects.at[j].ref.id, err);
	}
	array_release(&packs);
	pack_index_release(&index);
	opener_release(&opener);
	return result;
}

int chain_find_all(struct records *records, struct object_reader *reader, struct error *err)
{
	struct search search = { .records = records, .reader = reader };
	id_list loose = { 0 };

	records_release(records);
	records->is_whole = true;

	int result = loose_list(reader->objects->bucket, &loose, err);
	for (size_t i = 0; i < loose.len && !result; i++)
		result = take_if_record(&search, &loose.at[i], err);
	if (!result)
		result = search_packs(&search, err);
	array_sort(&records->list, record_compare);
	array_release(&loose);
	id_map_release(&search.taken);
	return result;
}
