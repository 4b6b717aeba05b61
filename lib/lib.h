/* What the public functions share. */
#ifndef PPE_LIB_LIB_H
#define PPE_LIB_LIB_H

#include "metric/metric.h"
#include "resolve/resolve.h"

#include <errno.h>
#include <stdbool.h>

/* Returns `status`. Call it last, since releasing memory may change errno. */
static inline int ppe_with_errno(int status)
{
	if (status < 0)
		errno = -status;
	return status;
}

/* False, with errno set, if a getter's object is NULL. */
static inline bool ppe_given(const void *object)
{
	if (!object)
		errno = EINVAL;
	return object;
}

/* ---- result.c ---- */

/* Returns 0 or the negated errno that `work` threw, and sets errno. */
int ppe_try_with_scratch(struct ppe_machine *machine, void (*work)(const struct ppe_call *, void *),
			 void *argument, struct ppe_error *error);

static inline int ppe_with_scratch(struct ppe_machine *machine,
				   void (*work)(const struct ppe_call *, void *), void *argument)
{
	return ppe_try_with_scratch(machine, work, argument, NULL);
}

/* A copy for the caller to free(). */
char *ppe_hand_over(const struct ppe_call *call, const char *text);
/* The installed one, if `given` is NULL. */
const char *ppe_catalogue_folder(const char *given);

struct ppe_result {
	struct ppe_arena arena;
	atomic_size_t references;
	struct ppe_report report;
	struct ppe_evlist evlist;
	struct ppe_string string; /* its `text` is the result's, and may go on past `span` */
	/* Of a command, which has several strings. */
	PPE_VECTOR(const struct ppe_event_node *) trees;
	const char *output;
	ppe_listed_pmus pmus;
	const struct ppe_planned *planned; /* NULL unless it is a plan or a list of metrics */
	struct ppe_search *search;
	/* These three are by event, and may be NULL. */
	const struct ppe_placement *placements;
	const struct ppe_meaning **meanings;
	const enum ppe_outcome *outcomes;
	const char *command;			 /* as ppe_result_command() */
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
