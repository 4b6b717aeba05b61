/* One line of what perf stat prints, from perf 6.1 to 7.3, in whatever form it was printed. */
#ifndef PPE_DECODE_COUNTS_LINE_H
#define PPE_DECODE_COUNTS_LINE_H

#include <stdbool.h>
#include <stddef.h>

enum ppe_line_kind {
	PPE_LINE_OTHER, /* such as the workload's own */
	PPE_LINE_COUNT,
	PPE_LINE_METRIC, /* a further metric beside the count before it */
	PPE_LINE_HEADER, /* a run starts */
	PPE_LINE_FOOTER, /* a tool event's time, in nanoseconds, from below the table */
};

/* A text that is absent is empty. */
struct ppe_count_line {
	enum ppe_line_kind kind;
	const char *time;  /* of the interval's end */
	const char *place; /* the CPU, the core, the socket or the thread */
	const char *name, *pmu, *unit, *cgroup;
	const char *metric;	    /* the name of the one that perf printed beside it */
	const char *number;	    /* `value` as it was written */
	const char *problem;	    /* with that, or NULL */
	double value;		    /* NaN if it was not counted */
	double scale;		    /* 0 unless the line states it */
	double run_time, run_share; /* the members of a group agree in these */
	bool was_never_enabled;	    /* so nothing was missed, though it was not counted */
	bool is_of_table;
};

enum { PPE_LONGEST_COUNT_LINE = 4096 };

struct ppe_count_line ppe_empty_count_line(void);
/* Whether a place is a thread's COMM-PID, and no CPU, core or socket. */
bool ppe_is_thread_place(const char *place);

/* What tells a decimal mark from a thousands separator in a number such as 1,000. */
enum ppe_number_style {
	PPE_STYLE_UNKNOWN,
	PPE_STYLE_TABLE,     /* perf's own, with no decimals or with two */
	PPE_STYLE_UNGROUPED, /* any mark is a decimal one */
	PPE_STYLE_DECIMAL_COMMA = ',',
	PPE_STYLE_DECIMAL_POINT = '.',
};

/* Sets `number`, and `value` or `problem`. The line's unit must be set. */
void ppe_read_count(struct ppe_count_line *line, const char *text, enum ppe_number_style style);
/* The name in what perf prints as a metric's unit, such as "%  tma_retiring". It edits `text`. */
const char *ppe_metric_in_unit(char *text);
/*
 * Reads a line of the default table or of -x. `is_whole` is false if no line break followed. The
 * answer points into `room`, which has PPE_LONGEST_COUNT_LINE bytes and 64 more.
 */
struct ppe_count_line ppe_read_text_line(const char *text, bool is_whole, char *room);

#endif
