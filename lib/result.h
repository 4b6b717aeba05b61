/* The object behind struct ppe_result. */
#ifndef PPE_LIB_RESULT_H
#define PPE_LIB_RESULT_H

#include "parse/parse.h"
#include "resolve/list.h"

struct ppe_result {
	struct ppe_arena arena;
	atomic_size_t references;
	struct ppe_report report;
	struct ppe_evlist evlist;
	struct ppe_string string; /* its `text` is the result's, and may go on past `span` */
	const char *output;
	ppe_listed_pmus pmus;
	const struct ppe_planned *planned;	 /* NULL unless it is a plan or a list of metrics */
	const struct ppe_matched_counts *counts; /* NULL unless it is of perf's output */
	struct ppe_log *log;			 /* that it was decoded from, or NULL */
};

typedef void ppe_producer(struct ppe_result *result, const void *argument);

/* Makes a result for `text`, lets `producer` fill it, and returns as ppe_resolve() does. */
int ppe_produce(struct ppe_machine *machine, const char *text, const struct ppe_options *options,
		ppe_producer *producer, const void *argument, struct ppe_result **result,
		struct ppe_error *error);
/* Takes a reference, which ppe_result_free() gives back. */
struct ppe_result *ppe_result_keep(const struct ppe_result *result);

#endif
