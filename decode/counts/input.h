/* Cuts perf's output into lines as it is read, and keeps only those that a diagnostic quotes. */
#ifndef PPE_DECODE_COUNTS_INPUT_H
#define PPE_DECODE_COUNTS_INPUT_H

#include "decode/counts/json.h"
#include "resolve/evlist.h"

struct ppe_quote {
	size_t line; /* from 1; 0 if there is none */
	size_t offset, length;
	char text[160];
};

struct ppe_counts_input {
	struct ppe_call call;
	struct ppe_report *report;
	int fd; /* -1 if `text` is perf's output */
	const char *name;
	struct ppe_buffer text; /* the result's; if `fd` is read, only the lines that are quoted */
	struct ppe_line_splitter *splitter;
};

/* Calls `take` for each line, until the end or until the job has an error. */
void ppe_read_count_lines(struct ppe_counts_input *input, ppe_line_taker *take, void *context);
/* The line that is being taken. */
void ppe_quote_line(const struct ppe_counts_input *input, struct ppe_quote *quote);
/* `quote` may be NULL. */
struct ppe_diag *ppe_report_on_line(struct ppe_counts_input *input, enum ppe_code code,
				    const struct ppe_quote *quote, const char *format, ...)
	PPE_PRINTF(4, 5);

#endif
