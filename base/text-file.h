/*
 * The one reader of text that someone has saved or piped in: UTF-8, or UTF-16 with a byte-order
 * mark.
 */
#ifndef PPE_BASE_TEXT_FILE_H
#define PPE_BASE_TEXT_FILE_H

#include "base/arena.h"

struct ppe_text_file {
	const char *name;  /* for messages */
	const char *bytes; /* its start, if that is in memory or has been read already */
	size_t size;
	int fd; /* which has the rest; -1 if there is none */
};

/* Gives `take` the text as UTF-8 with no byte-order mark, piece by piece, and keeps none. */
void ppe_stream_text(struct ppe_arena *arena, struct ppe_text_file file, ppe_text_taker *take,
		     void *context);
/* All of it, ended by its only NUL. `what` is "a snapshot", for the message about the limit. */
char *ppe_read_whole_text(struct ppe_arena *arena, struct ppe_text_file file, size_t limit,
			  const char *what);

#endif
