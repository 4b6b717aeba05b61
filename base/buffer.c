#include "base/buffer.h"

#include <stdio.h>

void ppe_append_bytes(struct ppe_buffer *buffer, const char *bytes, size_t length)
{
	if (!buffer->data || buffer->length + length >= buffer->capacity) {
		size_t needed = buffer->length + length;
		size_t capacity = needed + needed / 2 + 48;

		buffer->data = ppe_realloc(buffer->arena, buffer->data, buffer->capacity, capacity);
		buffer->capacity = capacity;
	}
	memcpy(buffer->data + buffer->length, bytes, length);
	buffer->length += length;
	buffer->data[buffer->length] = '\0';
}

void ppe_append(struct ppe_buffer *buffer, const char *text)
{
	ppe_append_bytes(buffer, text, strlen(text));
}

void ppe_appendf(struct ppe_buffer *buffer, const char *format, ...)
{
	char small[256];
	va_list arguments;
	int length;

	va_start(arguments, format);
	length = vsnprintf(small, sizeof(small), format, arguments);
	va_end(arguments);
	if (length >= 0 && (size_t)length < sizeof(small)) {
		ppe_append_bytes(buffer, small, length);
		return;
	}
	va_start(arguments, format);
	ppe_append(buffer, ppe_vsprintf(buffer->arena, format, arguments));
	va_end(arguments);
}

void ppe_append_item(struct ppe_buffer *buffer, const char *separator, const char *text)
{
	if (buffer->length)
		ppe_append(buffer, separator);
	ppe_append(buffer, text);
}
