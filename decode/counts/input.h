/* Cuts perf's output into lines as it is read, and keeps only those that a diagnostic quotes. */
#ifndef PPE_DECODE_COUNTS_INPUT_H
#define PPE_DECODE_COUNTS_INPUT_H

#include "decode/counts/json.h"
#include "resolve/job.h"

struct ppe_quote {
	size_t line; /* from 1; 0 if there is none */
	size_t offset, length;
	char text[160];
};

struct ppe_counts_input {
	struct ppe_job *job; /* for the diagnostics */
	int fd;		     /* -1 if the job's text is the output */
	const char *name;
	struct ppe_buffer quoted; /* becomes the job's text, if `fd` is read */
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
