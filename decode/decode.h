/* From what a log shows to events, names and verdicts. */
#ifndef PPE_DECODE_DECODE_H
#define PPE_DECODE_DECODE_H

#include "decode/log.h"
#include "parse/parse.h"
#include "resolve/evlist.h"

/* `evlist` is empty, and `string` is the log's text. `flags` are those of ppe_decode_log(). */
void ppe_decode_calls(struct ppe_evlist *evlist, struct ppe_string *string,
		      const struct ppe_log *log, uint64_t flags);

#endif
