#include "decode/perf-data/source.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

/* The largest part of a real header, the ids of a thousand events on a thousand CPUs, has 8 MiB. */
enum { LARGEST_SECTION = 64 << 20 };

void ppe_source_damaged(struct ppe_source_file *source, const char *format, ...)
{
	va_list arguments;
	const char *why;

	if (!ppe_source_is_sound(source))
		return;
	va_start(arguments, format);
	why = ppe_vsprintf(&source->log->arena, format, arguments);
	va_end(arguments);
	ppe_report(&source->log->report, PPE_CODE_BAD_PERF_DATA, ppe_span_at(0),
		   "cannot read the perf.data in %s: %s", source->name, why);
}

static size_t read_fully(struct ppe_source_file *source, uint64_t offset, char *bytes, size_t size)
{
	size_t done = 0;

	while (done < size) {
		ssize_t got = source->start < 0 ? read(source->fd, bytes + done, size - done) :
						  pread(source->fd, bytes + done, size - done,
							(off_t)(source->start + offset + done));

		if (!got)
			break;
		if (got < 0 && errno != EINTR)
			ppe_throw(source->log->arena.error_context, errno, "cannot read %s: %s",
				  source->name, strerror(errno));
		done += got > 0 ? got : 0;
	}
	source->position += done;
	return done;
}

/* A pipe cannot seek, so the samples have to pass through it. */
static bool reach_in_pipe(struct ppe_source_file *source, uint64_t offset)
{
	enum { PIECE = 64 << 10 };
	char *dropped = offset > source->position ? ppe_alloc(&source->log->arena, PIECE) : NULL;

	if (offset < source->position)
		ppe_source_damaged(
			source,
			"its parts are out of order, which a pipe cannot follow; name the file instead");
	while (offset > source->position)
		if (!read_fully(source, 0, dropped,
				offset - source->position < PIECE ? offset - source->position :
								    PIECE))
			return false;
	return offset == source->position;
}

size_t ppe_source_read(struct ppe_source_file *source, uint64_t offset, void *bytes, size_t size)
{
	if (!ppe_source_is_sound(source) || offset > INT64_MAX / 2 ||
	    (source->start < 0 && !reach_in_pipe(source, offset)))
		return 0;
	return read_fully(source, offset, bytes, size);
}

struct ppe_section ppe_read_section(struct ppe_source_file *source, uint64_t offset, uint64_t size,
				    const char *what)
{
	struct ppe_section section = { .source = source, .what = what };
	unsigned char *bytes;

	if (size > LARGEST_SECTION)
		ppe_source_damaged(source, "it is damaged: it gives %s a size of %" PRIu64 " bytes",
				   what, size);
	if (!ppe_source_is_sound(source) || !size)
		return section;
	section.at = bytes = ppe_alloc(&source->log->arena, size);
	if (ppe_source_read(source, offset, bytes, size) == size)
		section.left = size;
	else
		ppe_source_damaged(
			source,
			"it is cut short or damaged: it ends before the end of %s, at byte %" PRIu64,
			what, offset + size);
	return section;
}

const unsigned char *ppe_take_bytes(struct ppe_section *section, uint64_t size)
{
	const unsigned char *bytes = section->at;

	if (size > section->left)
		ppe_source_damaged(section->source,
				   "it is damaged: there is less of %s than it says",
				   section->what);
	if (!ppe_source_is_sound(section->source) || !size)
		return NULL;
	section->at += size;
	section->left -= size;
	return bytes;
}

uint64_t ppe_take_number(struct ppe_section *section, unsigned int size)
{
	const unsigned char *bytes = ppe_take_bytes(section, size);
	uint64_t number = 0;

	for (unsigned int i = 0; bytes && i < size; i++)
		number = number << 8 | bytes[section->source->big_endian ? i : size - 1 - i];
	return number;
}

const char *ppe_take_string(struct ppe_section *section)
{
	uint64_t size = ppe_take_number(section, 4);
	const char *text = (const char *)ppe_take_bytes(section, size);

	return text ? ppe_strndup(&section->source->log->arena, text, strnlen(text, size)) : "";
}
