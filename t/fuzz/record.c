/* Records, their bodies, the names of heads, and the bodies of orders. */
#include "record/drops.h"
#include "snapshot/alarm.h"
#include "snapshot/marks.h"
#include "stored.h"

static struct error err;

static void one_record(struct span bytes)
{
	struct buf again = { 0 };
	struct record record;

	if (!record_parse(&record, &(struct id){ 0 }, bytes))
		return;
	record_encode(&again, &record, &toy()->bucket);
	again.len -= SIGNATURE_SIZE;
	require_same(&again, span_of(bytes.data, bytes.len - SIGNATURE_SIZE));
}

static void snapshot_body(struct span bytes)
{
	const struct ref top = { .type = OBJECT_MANIFEST };
	const struct record record = { .kind = RECORD_SNAPSHOT,
				       .holds = { &top, 1 },
				       .body = bytes };
	struct snapshot snapshot;
	struct buf again = { 0 };

	if (snapshot_parse(&snapshot, &record, &err))
		return;
	snapshot_encode(&snapshot, &again);
	require_same(&again, bytes);
}

static void alarm_body(struct span bytes)
{
	struct findings findings = { 0 };
	struct buf text = { 0 };

	REQUIRE(!alarm_parse(&findings, &(struct record){ .kind = RECORD_ALARM, .body = bytes },
			     &err));
	for (size_t i = 0; i < findings.list.len; i++)
		finding_describe(&text, &findings.list.at[i]);
	REQUIRE(!strpbrk(buf_string(&text), "\033\n"));
	findings_release(&findings);
	buf_release(&text);
}

static void snapshot_marks(struct span bytes)
{
	struct marks marks = { 0 }, again = { 0 };
	struct buf encoded = { 0 };

	REQUIRE(!marks_parse(&marks, bytes, &err));
	for (size_t i = 0; i < marks.slides.len; i++)
		slide_step(&marks.slides.at[i], bytes.len, 1);
	marks_encode(&encoded, &marks);
	REQUIRE(!marks_parse(&again, buf_span(&encoded), &err) &&
		!again.slides.len == !encoded.len);
	array_release(&marks.slides);
	array_release(&again.slides);
	buf_release(&encoded);
}

/* The input is the middle of the name, where its number stands. */
static void head_name(struct span bytes)
{
	struct buf name = { 0 };
	struct head head;

	buf_add_string(&name, "0123456789abcde");
	buf_add(&name, bytes.data, bytes.len);
	buf_printf(&name, "-%064d", 0);
	if (head_parse(&head, buf_string(&name)))
		REQUIRE(!strcmp(strchr(head_file(&toy()->bucket, &head).text, '-') + 1,
				buf_string(&name)));
	buf_release(&name);
}

static void erasure_body(struct span bytes)
{
	struct erasure erasure;

	if (!erasure_parse(&erasure, bytes, &err))
		for (size_t i = 0; i < erasure.absent.len; i++)
			REQUIRE(erasure_names(&erasure, &erasure.absent.at[i].id));
	array_release(&erasure.tips);
}

/* A retention, the times of some snapshots, and a drop's body. One snapshot always stays. */
static void drop_body(struct span bytes)
{
	struct reader in = reader_of(bytes);
	struct order order = { .kind = ORDER_RETENTION, .body = get_bytes(&in) };
	struct bucket bucket = toy()->bucket;
	struct record list[7];
	struct records records = { .list = { list, COUNT_OF(list), COUNT_OF(list) } };
	struct buf body = { 0 };
	int64_t valid_until;
	size_t kept = 0;

	bucket.orders.list.at = &order;
	bucket.orders.list.len = 1;
	buf_add(&body, &order.event, sizeof(order.event));
	put_signed(&body, get_signed(&in));
	list[0] = (struct record){ .kind = RECORD_DROP, .written = get_signed(&in) };
	for (size_t i = 1; i < COUNT_OF(list); i++) {
		list[i] = (struct record){ .id = { { (uint8_t)i } },
					   .kind = RECORD_SNAPSHOT,
					   .subject = "" };
		list[i].flags = get_byte(&in);
		list[i].time = get_signed(&in);
		list[i].written = get_signed(&in);
		buf_add(&body, &list[i].id, ID_SIZE);
	}
	buf_add(&body, in.at, in.left);
	list[0].body = buf_span(&body);
	REQUIRE(!drops_apply(&records, &bucket, &valid_until, &err));
	for (size_t i = 1; i < COUNT_OF(list); i++) {
		REQUIRE(!list[i].is_dropped || !(list[i].flags & RECORD_PINNED));
		kept += !list[i].is_dropped;
	}
	REQUIRE(kept);
	buf_release(&body);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static decoder *const decoders[] = { one_record, snapshot_body, alarm_body, snapshot_marks,
					     head_name,	 erasure_body,	drop_body };

	return fuzz_one_of(decoders, COUNT_OF(decoders), data, size);
}
