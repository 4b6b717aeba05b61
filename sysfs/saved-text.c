#include "sysfs/saved-text.h"

#include <errno.h>
#include <iconv.h>
#include <sys/stat.h>
#include <unistd.h>

void ppe_read_to_end(struct ppe_buffer *bytes, int fd, size_t limit, const char *name,
		     const char *what)
{
	struct ppe_arena *arena = bytes->arena;
	struct stat status;
	uint64_t known = !fstat(fd, &status) && S_ISREG(status.st_mode) ? status.st_size : 0;

	for (;;) {
		ssize_t got;

		if (known > limit || bytes->length > limit)
			ppe_raise(arena->trap, EFBIG, "%s is past the limit of %zu MiB for %s",
				  name, limit >> 20, what);
		if (bytes->length + 1 >= bytes->capacity) {
			size_t larger = bytes->capacity + bytes->capacity / 2;

			if (larger < known + PPE_LARGE_BLOCK)
				larger = known + PPE_LARGE_BLOCK;
			bytes->data = ppe_realloc(arena, bytes->data, bytes->capacity, larger);
			bytes->capacity = larger;
		}
		got = read(fd, bytes->data + bytes->length, bytes->capacity - bytes->length - 1);
		if (!got)
			return;
		if (got < 0 && errno != EINTR)
			ppe_raise(arena->trap, errno, "cannot read %s: %s", name, strerror(errno));
		bytes->length += got > 0 ? got : 0;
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

char *ppe_as_utf8(struct ppe_arena *arena, char *bytes, size_t *size, const char *name)
{
	const char *form = utf16_form(bytes, *size);
	size_t room = *size / 2 * 3, converted;
	iconv_t converter;
	char *text, *end;

	if (!form)
		return bytes;
	end = text = ppe_alloc(arena, room + 1);
	converter = iconv_open("UTF-8", form);
	if ((intptr_t)converter == -1)
		ppe_raise(arena->trap, errno, "cannot convert %s from %s: %s", name, form,
			  strerror(errno));
	converted = iconv(converter, &bytes, size, &end, &room);
	iconv_close(converter);
	if (converted == (size_t)-1)
		ppe_raise(arena->trap, EINVAL,
			  "%s is binary, or UTF-16 that is damaged or was cut short", name);
	*size = end - text;
	return text;
}
