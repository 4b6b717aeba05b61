#include "cli/json.h"

#include "cli/terminal.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Pure ASCII, so that no control character reaches a terminal through the JSON. */
enum { DUMP_FLAGS = JSON_COMPACT | JSON_ENSURE_ASCII | JSON_ENCODE_ANY };

json_t *json_text(const char *text)
{
	json_t *value = text ? json_string(text) : NULL;
	char *valid;

	if (value || !text)
		return value;
	/* jansson takes only UTF-8. */
	valid = escaped(text, PPE_ESCAPE_KEEP_CONTROLS);
	value = must(json_string(valid));
	free(valid);
	return value;
}

json_t *json_hex(uint64_t value)
{
	char text[24];

	snprintf(text, sizeof(text), "0x%" PRIx64, value);
	return must(json_string_nocheck(text));
}

json_t *json_number(double value)
{
	return isfinite(value) ? must(json_real(value)) : json_null();
}

/* A NULL value leaves the key out. */
void json_put(json_t *object, const char *key, json_t *value)
{
	if (value && json_object_set_new_nocheck(must(object), key, value))
		must(NULL);
}

void json_add(json_t *array, json_t *value)
{
	if (json_array_append_new(array, value))
		must(NULL);
}

/* DEL is the one control character that jansson leaves as it is. */
static int write_piece(const char *piece, size_t size, void *stream)
{
	for (size_t i = 0; i < size; i++) {
		if (piece[i] == '\x7f')
			fputs("\\u007f", stream);
		else
			putc_unlocked(piece[i], stream);
	}
	return 0;
}

void print_json(FILE *stream, json_t *value)
{
	if (json_dump_callback(must(value), write_piece, stream, DUMP_FLAGS))
		must(NULL);
	json_decref(value);
}

void print_json_text(FILE *stream, const char *text)
{
	enum { PIECE_BYTES = 64 << 10, LONGEST_CHARACTER = 4 };

	putc('"', stream);
	while (*text) {
		size_t length = strnlen(text, PIECE_BYTES);
		char *piece, *dumped;
		json_t *value;

		while ((text[length] & 0xc0) == 0x80 && length < PIECE_BYTES + LONGEST_CHARACTER)
			length++;
		piece = must(strndup(text, length));
		value = json_text(piece);
		dumped = must(json_dumps(value, DUMP_FLAGS));
		write_piece(dumped + 1, strlen(dumped) - 2, stream);
		free(dumped);
		json_decref(value);
		free(piece);
		text += length;
	}
	putc('"', stream);
}
