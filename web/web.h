/* The page's side of the library. It uses the public header alone, and answer.ts types its JSON. */
#ifndef PPE_WEB_WEB_H
#define PPE_WEB_WEB_H

#include "perf-parse-event.h"

#include <stdio.h>

/* ---- answer.c ---- */

/* Writes one JSON value. Each `key` is NULL inside an array. */
struct writer {
	FILE *stream;
	bool needs_comma;
};

void web_begin(struct writer *out, const char *key, char bracket);
void web_end(struct writer *out, char bracket);
/* A NULL `text` writes nothing. */
void web_put_text(struct writer *out, const char *key, const char *text);
/* These write members of an object that has begun. */
void web_put_result(struct writer *out, const struct ppe_result *result);
void web_put_machine(struct writer *out, struct ppe_machine *machine);

/* ---- ask.c, whose functions worker.ts calls ---- */

/* The table must stay in memory. */
void web_set_table(const void *bytes, size_t size);
/* For later questions. An empty text says nothing, and an empty `path` leaves a log to choose. */
void web_set_machine(const char *path, const char *cpuid, const char *kernel, int counters);
/*
 * Answers the question in the file at `path`. `mode` and `switches` are as in question.ts, and the
 * latter have spaces between them. The JSON of these two lasts until the next call.
 */
const char *web_ask(const char *mode, const char *path, const char *switches,
		    const char *perf_version);
const char *web_catalogue(void);

#endif
