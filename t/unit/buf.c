#include "check.h"

static void additions_are_kept_in_order(void)
{
	uint8_t bytes[5000];
	struct buf buf = { 0 };

	check_fill(bytes, sizeof(bytes));
	while (buf.len < sizeof(bytes))
		buf_add(&buf, bytes + buf.len, smaller(check_below(99), sizeof(bytes) - buf.len));
	CHECK(span_equal(buf_span(&buf), span_of(bytes, sizeof(bytes))));
	buf_release(&buf);
}

static void a_failure_is_remembered(void)
{
	struct buf buf = { 0 };
	struct error err;

	buf_printf(&buf, "%d", 42);
	CHECK_OK(buf_check(&buf, &err), &err);
	CHECK(!buf_room(&buf, SIZE_MAX));
	buf_add_string(&buf, "more");
	CHECK_STRING(buf_string(&buf), "42");
	CHECK_FAILS(buf_check(&buf, &err), &err, ERROR_FAILED);
	buf_release(&buf);
}

int main(void)
{
	RUN(additions_are_kept_in_order);
	RUN(a_failure_is_remembered);
	return check_done();
}
