#include "snapshot/gunzip.h"

#include "base/file.h"

#define STEP (256 * KIB)
#define GZIP_MAGIC "\x1f\x8b\x08"
#define GZIP_WINDOW (16 + MAX_WBITS)

static int fill(struct gunzip *gunzip, struct error *err)
{
	bool is_first = !gunzip->consumed;

	gunzip->in.len = 0;
	if (!buf_room(&gunzip->in, STEP) || !buf_room(&gunzip->out, STEP))
		return fail_memory(err);

	ssize_t got = read_fully(gunzip->fd, gunzip->in.data, STEP);
	if (got < 0)
		return fail_errno(err, "cannot read");
	gunzip->in.len = (size_t)got;
	gunzip->consumed += (size_t)got;
	gunzip->stream.next_in = gunzip->in.data;
	gunzip->stream.avail_in = (uInt)got;
	if (is_first && span_starts_with(buf_span(&gunzip->in), GZIP_MAGIC)) {
		if (inflateInit2(&gunzip->stream, GZIP_WINDOW) != Z_OK)
			return fail_memory(err);
		gunzip->is_gzip = true;
	}
	return 0;
}

/* Streams may follow one another, and zeros may follow them. */
static int inflate_some(struct gunzip *gunzip, struct span *bytes, struct error *err)
{
	z_stream *stream = &gunzip->stream;

	for (; !gunzip->in_stream && stream->avail_in && !*stream->next_in; stream->avail_in--)
		stream->next_in++;
	if (!gunzip->in_stream && !stream->avail_in)
		return 0;
	stream->next_out = gunzip->out.data;
	stream->avail_out = STEP;

	int status = inflate(stream, Z_NO_FLUSH);
	if (status != Z_OK && status != Z_STREAM_END)
		return fail(err, ERROR_FAILED, "the gzip file is damaged: %s",
			    stream->msg ? stream->msg : "it is cut short");
	*bytes = span_of(gunzip->out.data, STEP - stream->avail_out);
	gunzip->in_stream = status == Z_OK;
	if (!gunzip->in_stream)
		inflateReset(stream);
	return 0;
}

int gunzip_read(struct gunzip *gunzip, struct span *bytes, struct error *err)
{
	*bytes = span_of(NULL, 0);
	do {
		if (!gunzip->stream.avail_in && fill(gunzip, err))
			return -1;
		if (!gunzip->is_gzip) {
			*bytes = buf_span(&gunzip->in);
			gunzip->stream.avail_in = 0;
		} else if (inflate_some(gunzip, bytes, err)) {
			return -1;
		}
	} while (!bytes->len && gunzip->in.len);
	return 0;
}

void gunzip_release(struct gunzip *gunzip)
{
	if (gunzip->is_gzip)
		inflateEnd(&gunzip->stream);
	buf_release(&gunzip->in);
	buf_release(&gunzip->out);
	*gunzip = (struct gunzip){ 0 };
}
