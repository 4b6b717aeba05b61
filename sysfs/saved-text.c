#include "sysfs/saved-text.h"

#include <errno.h>
#include <iconv.h>
#include <sys/stat.h>
#include <unistd.h>

/* Returns 0 at the end of the file. */
static size_t read_some(struct ppe_arena *arena, int fd, const char *name, char *to, size_t room)
{
	ssize_t got;

	do
		got = read(fd, to, room);
	while (got < 0 && errno == EINTR);
	if (got < 0)
		ppe_throw(arena->error_context, errno, "cannot read %s: %s", name, strerror(errno));
	return got;
}

void ppe_read_to_end(struct ppe_buffer *bytes, int fd, size_t limit, const char *name,
		     const char *what)
{
	struct ppe_arena *arena = bytes->arena;
	struct stat status;
	uint64_t known = !fstat(fd, &status) && S_ISREG(status.st_mode) ? status.st_size : 0;

	for (;;) {
		size_t got;

		if (known > limit || bytes->length > limit)
			ppe_throw(arena->error_context, EFBIG,
				  "%s is past the limit of %zu MiB for %s", name, limit >> 20,
				  what);
		if (bytes->length + 1 >= bytes->capacity) {
			size_t larger = bytes->capacity + bytes->capacity / 2;

			if (larger < known + PPE_LARGE_BLOCK)
				larger = known + PPE_LARGE_BLOCK;
			if (larger > limit + PPE_LARGE_BLOCK)
				larger = limit + PPE_LARGE_BLOCK;
			bytes->data = ppe_realloc(arena, bytes->data, bytes->capacity, larger);
			bytes->capacity = larger;
		}
		got = read_some(arena, fd, name, bytes->data + bytes->length,
				bytes->capacity - bytes->length - 1);
		if (!got)
			return;
		bytes->length += got;
	}
}

/* Without a byte-order mark, the NULs of ASCII text give UTF-16 away. */
static const char *utf16_form(const char *bytes, size_t size)
{
	if (size >= 2 && (!memcmp(bytes, "\xff\xfe", 2) || (bytes[0] && !bytes[1])))
		return "UTF-16LE";
	if (size >= 2 && (!memcmp(bytes, "\xfe\xff", 2) || (!bytes[0] && bytes[1])))
		return "UTF-16BE";
	return NULL;
}

static iconv_t open_converter(struct ppe_arena *arena, const char *form, const char *name)
{
	iconv_t converter = iconv_open("UTF-8", form);

	if ((intptr_t)converter == -1)
		ppe_throw(arena->error_context, errno, "cannot convert %s from %s: %s", name, form,
			  strerror(errno));
	return converter;
}

static _Noreturn void throw_damaged(struct ppe_arena *arena, const char *name)
{
	ppe_throw(arena->error_context, EINVAL,
		  "%s is binary, or UTF-16 that is damaged or was cut short", name);
}

char *ppe_as_utf8(struct ppe_arena *arena, char *bytes, size_t *size, const char *name)
{
	const char *form = utf16_form(bytes, *size);
	size_t room = *size / 2 * 3, converted;
	iconv_t converter;
	char *text, *end;

	if (!form)
		return bytes;
	end = text = ppe_alloc(arena, room + 1);
	converter = open_converter(arena, form, name);
	converted = iconv(converter, &bytes, size, &end, &room);
	iconv_close(converter);
	if (converted == (size_t)-1)
		throw_damaged(arena, name);
	*size = end - text;
	return text;
}

enum { PIECE_BYTES = 32 << 10 };

struct stream {
	struct ppe_arena *arena;
	int fd;
	const char *name;
	ppe_text_taker *take;
	void *context;
	iconv_t converter;
	bool is_utf16;
	size_t size; /* of `bytes` that are not yet taken */
	char bytes[PIECE_BYTES], text[2 * PIECE_BYTES];
};

static bool read_more(struct stream *stream)
{
	size_t got = read_some(stream->arena, stream->fd, stream->name,
			       stream->bytes + stream->size, PIECE_BYTES - stream->size);

	stream->size += got;
	return got;
}

/* A character that the piece ends in the middle of stays in `bytes`. */
static bool take_piece(struct stream *stream)
{
	char *in = stream->bytes, *out = stream->text;
	size_t room = sizeof(stream->text), size = stream->size;

	if (!stream->is_utf16) {
		stream->size = 0;
		return stream->take(stream->context, in, size);
	}
	if (iconv(stream->converter, &in, &stream->size, &out, &room) == (size_t)-1 &&
	    errno != EINVAL)
		throw_damaged(stream->arena, stream->name);
	memmove(stream->bytes, in, stream->size);
	return stream->take(stream->context, stream->text, out - stream->text);
}

static void take_pieces(void *argument)
{
	struct stream *stream = argument;

	while (take_piece(stream) && read_more(stream))
		continue;
}

void ppe_stream_as_utf8(struct ppe_arena *arena, int fd, const char *name, ppe_text_taker *take,
			void *context)
{
	struct stream *stream = PPE_NEW(arena, struct stream);
	const char *form;
	int status;

	stream->arena = arena;
	stream->fd = fd;
	stream->name = name;
	stream->take = take;
	stream->context = context;
	while (stream->size < 2 && read_more(stream))
		continue;
	form = utf16_form(stream->bytes, stream->size);
	stream->is_utf16 = form;
	if (form)
		stream->converter = open_converter(arena, form, name);
	status = ppe_arena_try(arena, take_pieces, stream);
	if (form)
		iconv_close(stream->converter);
	if (status)
		ppe_rethrow(arena->error_context, -status);
}
