/* Reads the numbers in an event's text. */
#ifndef PPE_RESOLVE_VALUE_H
#define PPE_RESOLVE_VALUE_H

#include "base/text.h"
#include "resolve/job.h"

/* Reads a term's value or an address. Reports why if it is no number. */
bool ppe_read_number(struct ppe_job *job, const char *what, struct ppe_word word, uint64_t *value);
/* Both report why not. As in perf, a number left out is 1. */
bool ppe_read_bounded(struct ppe_job *job, const struct ppe_pair *pair, uint64_t maximum,
		      uint64_t *value);
bool ppe_require_value(struct ppe_job *job, const struct ppe_pair *pair);

#endif
