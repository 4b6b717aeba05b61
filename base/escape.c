#include "base/escape.h"

#include "perf-parse-event.h"

#include <stdio.h>
#include <string.h>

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

size_t ppe_escape_into(const char *text, uint64_t flags, char *buffer, size_t size)
{
	size_t total = 0, written = 0;

	while (*text) {
		uint32_t c;
		size_t length = ppe_utf8_decode(text, &c);
		const char *piece = text;
		char formatted[5];

		if (!length || (!(flags & PPE_ESCAPE_KEEP_CONTROLS) && ppe_is_control(c))) {
			snprintf(formatted, sizeof(formatted), "\\x%02x", (unsigned char)*text++);
			piece = formatted;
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
