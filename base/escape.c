/* Keeps control characters and invalid UTF-8 away from terminals. */
#include "base/text.h"

#include <errno.h>
#include <stdio.h>

enum { LONGEST_QUOTED = 96 };

size_t ppe_utf8_decode(const char *text, uint32_t *code_point)
{
	static const uint32_t smallest[] = { 0, 0, 0x80, 0x800, 0x10000 };
	const unsigned char *bytes = (const unsigned char *)text;
	size_t length = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
	uint32_t value;

	*code_point = bytes[0];
	if (bytes[0] < 0x80)
		return 1;
	if (bytes[0] < 0xc0 || bytes[0] > 0xf4)
		return 0;
	value = bytes[0] & (0x7fU >> length);
	for (size_t i = 1; i < length; i++) {
		if ((bytes[i] & 0xc0) != 0x80)
			return 0;
		value = value << 6 | (bytes[i] & 0x3f);
	}
	if (value < smallest[length] || value > 0x10ffff || (value >= 0xd800 && value < 0xe000))
		return 0;
	*code_point = value;
	return length;
}

/* Invisible and direction-changing characters count: they hide what a line says. */
bool ppe_is_control(uint32_t c)
{
	return c < 0x20 || (c >= 0x7f && c < 0xa0) || c == 0xad || (c >= 0x200b && c <= 0x200f) ||
	       (c >= 0x2028 && c <= 0x202e) || (c >= 0x2060 && c <= 0x2069) || c == 0xfeff;
}

size_t ppe_escape(const char *text, uint64_t flags, char *buffer, size_t size)
{
	size_t total = 0, written = 0;

	while (*text) {
		uint32_t c;
		size_t length = ppe_utf8_decode(text, &c);
		const char *piece = text;
		char spelt[5];

		if (!length || (!(flags & PPE_ESCAPE_KEEP_CONTROLS) && ppe_is_control(c))) {
			snprintf(spelt, sizeof(spelt), "\\x%02x", (unsigned char)*text++);
			piece = spelt;
			length = 4;
		} else {
			text += length;
		}
		if (written == total && total + length < size) {
			memcpy(buffer + written, piece, length);
			written += length;
		}
		total += length;
	}
	if (size)
		buffer[written] = '\0';
	return total;
}

const char *ppe_escaped(struct ppe_arena *arena, const char *text)
{
	const char *plain = text;
	size_t size;
	char *copy;

	while (*plain >= ' ' && *plain <= '~')
		plain++;
	if (!*plain)
		return text;
	size = ppe_escape(text, 0, NULL, 0) + 1;
	copy = ppe_alloc(arena, size);
	ppe_escape(text, 0, copy, size);
	return copy;
}

const char *ppe_clipped(struct ppe_arena *arena, const char *text)
{
	int keep = LONGEST_QUOTED - 3;

	if (strnlen(text, LONGEST_QUOTED + 1) <= LONGEST_QUOTED)
		return text;
	while (keep && (text[keep] & 0xc0) == 0x80)
		keep--;
	return ppe_sprintf(arena, "%.*s...", keep, text);
}

const char *ppe_errno_name(int number)
{
#define NAMED(name)         \
	{                   \
		name, #name \
	}
	static const struct {
		int number;
		const char *name;
	} names[] = {
		NAMED(E2BIG),	   NAMED(EACCES),    NAMED(EBADF),  NAMED(EBUSY),   NAMED(EFAULT),
		NAMED(EINTR),	   NAMED(EINVAL),    NAMED(EMFILE), NAMED(ENODATA), NAMED(ENODEV),
		NAMED(ENOENT),	   NAMED(ENOMEM),    NAMED(ENOSPC), NAMED(ENOSYS),  NAMED(ENXIO),
		NAMED(EOPNOTSUPP), NAMED(EOVERFLOW), NAMED(EPERM),  NAMED(ESRCH),
	};
#undef NAMED

	for (size_t i = 0; i < PPE_COUNT(names); i++)
		if (names[i].number == number)
			return names[i].name;
	return NULL;
}
