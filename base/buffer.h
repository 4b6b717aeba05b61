/* A growing string in an arena. */
#ifndef PPE_BASE_BUFFER_H
#define PPE_BASE_BUFFER_H

#include "base/arena.h"

/* `data` is NULL until something is added. */
struct ppe_buffer {
	struct ppe_arena *arena;
	char *data;
	size_t length, capacity;
};

void ppe_append_bytes(struct ppe_buffer *buffer, const char *bytes, size_t length);
void ppe_append(struct ppe_buffer *buffer, const char *text);
void ppe_appendf(struct ppe_buffer *buffer, const char *format, ...) PPE_PRINTF(2, 3);
/* Adds `separator` first unless the buffer is empty. */
void ppe_append_item(struct ppe_buffer *buffer, const char *separator, const char *text);

static inline const char *ppe_buffer_text(const struct ppe_buffer *buffer)
{
	return buffer->data ? buffer->data : "";
}

#endif
