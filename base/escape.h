/* Keeps control characters and invalid UTF-8 away from terminals. */
#ifndef PPE_BASE_ESCAPE_H
#define PPE_BASE_ESCAPE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The length of the valid UTF-8 character at `text`, or 0. */
size_t ppe_utf8_decode(const char *text, uint32_t *code_point);
bool ppe_is_control(uint32_t code_point);
/* As ppe_escape(). */
size_t ppe_escape_into(const char *text, uint64_t flags, char *buffer, size_t size);

#endif
