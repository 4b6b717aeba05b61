/* A reader for each format of text. Each finds its own lines in the log's text, and passes the
 * rest. */
#ifndef PPE_DECODE_READ_READERS_H
#define PPE_DECODE_READ_READERS_H

#include "decode/log.h"

/* strace, with or without -f and -v. */
void ppe_read_strace(struct ppe_log *log);
/* `perf stat -vv` and `perf record -vv`. */
void ppe_read_perf_verbose(struct ppe_log *log);
/* `perf report --header` and `perf script --header`. */
void ppe_read_perf_header(struct ppe_log *log);
/* `perf evlist -v`. */
void ppe_read_perf_evlist(struct ppe_log *log);
/* Fields as a person or a program's source writes them. For a text that no other reader knows. */
void ppe_read_loose_fields(struct ppe_log *log);

#endif
