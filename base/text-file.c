#include "base/text-file.h"

#include "base/text.h"

#include <errno.h>
#include <iconv.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PIECE_BYTES = 32 << 10 };

#define UTF8_MARK "\xef\xbb\xbf"

struct stream {
	struct ppe_arena *arena;
	struct ppe_text_file file;
	ppe_text_taker *take;
	void *context;
	iconv_t converter;
	char *bytes, *converted; /* `converted` is NULL for UTF-8 */
	size_t size;		 /* of `bytes` that are not yet taken */
};

/* False at the end of the file. */
static bool read_more(struct stream *stream)
{
	struct ppe_text_file *file = &stream->file;
	size_t wanted = PIECE_BYTES - stream->size;
	ssize_t got = 0;

	if (file->size) {
		got = (ssize_t)(file->size < wanted ? file->size : wanted);
		memcpy(stream->bytes + stream->size, file->bytes, got);
		file->bytes += got;
		file->size -= got;
	} else if (file->fd >= 0) {
		do
			got = read(file->fd, stream->bytes + stream->size, wanted);
		while (got < 0 && errno == EINTR);
	}
	if (got < 0)
		ppe_throw(stream->arena, errno, "cannot read %s: %s", file->name, strerror(errno));
	stream->size += got;
	return got;
}

static _Noreturn void throw_damaged(const struct stream *stream)
{
	ppe_throw(stream->arena, EINVAL, "%s is binary, or UTF-16 that is damaged or was cut short",
		  stream->file.name);
}

/* A character that the piece ends in the middle of stays in `bytes`. */
static bool take_piece(struct stream *stream)
{
	char *in = stream->bytes, *out = stream->converted;
	size_t size = stream->size, available = 2 * (size_t)PIECE_BYTES;

	if (!out) {
		stream->size = 0;
		return stream->take(stream->context, in, size);
	}
	if (iconv(stream->converter, &in, &stream->size, &out, &available) == (size_t)-1 &&
	    errno != EINVAL)
		throw_damaged(stream);
	memmove(stream->bytes, in, stream->size);
	return stream->take(stream->context, stream->converted, out - stream->converted);
}

static void take_pieces(void *argument)
{
	struct stream *stream = argument;

	do {
		if (!take_piece(stream))
			return;
	} while (read_more(stream));
	if (stream->size)
		throw_damaged(stream);
}

static bool starts_with(const struct stream *stream, const char *mark)
{
	return stream->size >= strlen(mark) && !memcmp(stream->bytes, mark, strlen(mark));
}

void ppe_stream_text(struct ppe_arena *arena, struct ppe_text_file file, ppe_text_taker *take,
		     void *context)
{
	struct stream stream = { .arena = arena,
				 .file = file,
				 .take = take,
				 .context = context,
				 .bytes = ppe_alloc(arena, PIECE_BYTES) };
	int status;

	/*
	 * Only what may be a mark is waited for, since the writer may want an answer to a short
	 * line.
	 */
	while (read_more(&stream) && stream.size < strlen(UTF8_MARK) && *stream.bytes & 0x80)
		continue;
	if (starts_with(&stream, UTF8_MARK))
		memmove(stream.bytes, stream.bytes + 3, stream.size -= 3);
	if (starts_with(&stream, "\xff\xfe") || starts_with(&stream, "\xfe\xff")) {
		stream.converted = ppe_alloc(arena, 2 * (size_t)PIECE_BYTES);
		stream.converter = iconv_open("UTF-8", "UTF-16");
		if ((intptr_t)stream.converter == -1)
			ppe_throw(arena, errno, "cannot convert %s from UTF-16: %s", file.name,
				  strerror(errno));
	}
	status = ppe_arena_try(arena, take_pieces, &stream);
	if (stream.converted)
		iconv_close(stream.converter);
	if (status)
		ppe_rethrow(arena, -status);
}

struct whole_text {
	struct ppe_buffer text;
	const char *name, *what;
	size_t limit;
};

static void set_capacity(struct ppe_buffer *text, size_t capacity)
{
	text->data = ppe_realloc(text->arena, text->data, text->capacity, capacity);
	text->capacity = capacity;
}

/* A log has a budget of memory, so the buffer never outgrows the limit. */
static void reserve(struct whole_text *whole, uint64_t length)
{
	struct ppe_buffer *text = &whole->text;
	size_t grown = text->capacity + text->capacity / 2;

	if (length > whole->limit)
		ppe_throw(text->arena, EFBIG, "%s is past the limit of %zu MiB for %s", whole->name,
			  whole->limit >> 20, whole->what);
	if (length >= text->capacity)
		set_capacity(text, 1 + (grown < length	     ? length :
					grown < whole->limit ? grown :
							       whole->limit));
}

static bool keep_piece(void *context, const char *bytes, size_t size)
{
	struct whole_text *whole = context;

	if (memchr(bytes, '\0', size))
		ppe_throw(
			whole->text.arena, EINVAL,
			"%s is binary, and not %s; unpack it if it is compressed, and save it as UTF-8 if it is UTF-16 with no byte-order mark",
			whole->name, whole->what);
	reserve(whole, whole->text.length + size);
	ppe_append_bytes(&whole->text, bytes, size);
	return true;
}

char *ppe_read_whole_text(struct ppe_arena *arena, struct ppe_text_file file, size_t limit,
			  const char *what)
{
	struct whole_text whole = { { .arena = arena }, file.name, what, limit };
	struct stat status;

	reserve(&whole, !fstat(file.fd, &status) && S_ISREG(status.st_mode) ?
				(uint64_t)status.st_size :
				file.size);
	ppe_stream_text(arena, file, keep_piece, &whole);
	if (whole.text.capacity > whole.text.length + PPE_LARGE_BLOCK)
		set_capacity(&whole.text, whole.text.length + 1);
	return whole.text.data;
}
