/* Fills an empty log from one kind of evidence. */
#ifndef PPE_DECODE_GATHER_H
#define PPE_DECODE_GATHER_H

#include "decode/log.h"

/* The text is copied. If it shows no attr, the log has no calls. */
void ppe_gather_text(struct ppe_log *log, const char *text, size_t length);
/* A perf.data or a text. `name` is for messages. */
void ppe_gather_file(struct ppe_log *log, int fd, const char *name);
/* One group of the caller's own. If `error` is not 0, the last member failed with it. */
void ppe_gather_attrs(struct ppe_log *log, const struct perf_event_attr *const *attrs, size_t count,
		      struct ppe_arguments arguments, int error);

#endif
