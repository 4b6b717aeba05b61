/* Reads a text that someone has saved or piped in. `name` is for messages. */
#ifndef PPE_SYSFS_SAVED_TEXT_H
#define PPE_SYSFS_SAVED_TEXT_H

#include "base/buffer.h"

/* Adds the rest of the file to `bytes`. `what` is "a snapshot", for the message about the limit. */
void ppe_read_to_end(struct ppe_buffer *bytes, int fd, size_t limit, const char *name,
		     const char *what);
/* `bytes`, unless they are UTF-16. The answer has room for a NUL after its `size`. */
char *ppe_as_utf8(struct ppe_arena *arena, char *bytes, size_t *size, const char *name);

/* Returns false to stop the reading. */
typedef bool ppe_text_taker(void *context, const char *bytes, size_t size);

/* Gives `take` the rest of the file piece by piece, and keeps none. */
void ppe_stream_as_utf8(struct ppe_arena *arena, int fd, const char *name, ppe_text_taker *take,
			void *context);

#endif
