/*
 * Reads the counts in JSON as its bytes arrive: the flat objects of `perf stat -j`, and the
 * `counts` of `perf-parse-event count --json`. perf's are not always JSON, as a number may have a
 * decimal comma, so this follows only brackets and `"key" : value`.
 */
#ifndef PPE_DECODE_COUNTS_JSON_H
#define PPE_DECODE_COUNTS_JSON_H

#include "base/vector.h"
#include "decode/counts/line.h"

struct ppe_json_counts;

typedef void ppe_line_taker(void *context, const struct ppe_count_line *line);

struct ppe_json_counts *ppe_json_counts_new(struct ppe_arena *arena, ppe_line_taker *take,
					    void *context);
/* Whether a line that starts like this is JSON, or goes on with the JSON before it. */
bool ppe_json_counts_start_line(struct ppe_json_counts *json, const char *start);
void ppe_json_counts_feed(struct ppe_json_counts *json, char byte);

#endif
