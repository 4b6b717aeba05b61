/* The object behind struct ppe_result, and the frame that every entry point runs in. */
#ifndef PPE_LIB_RESULT_H
#define PPE_LIB_RESULT_H

#include "parse/parse.h"
#include "resolve/event.h"

struct ppe_result {
	struct ppe_arena arena;
	struct ppe_report report;
	struct ppe_job job;
	const struct ppe_event_node *tree;
	size_t text_length;
	const char *output;
	bool migrating; /* a pasted character is replaced even if that uncovers another mistake */
	PPE_VECTOR(struct ppe_listed_pmu) pmus; /* of a listing */
};

typedef void ppe_producer(struct ppe_result *result, const void *argument);

/*
 * Makes a result for `text`, lets `producer` fill it, and returns as ppe_resolve() does.
 * A quiet result counts errors without explaining them.
 */
int ppe_produce(struct ppe_machine *machine, const char *text, const struct ppe_options *options,
		ppe_producer *producer, const void *argument, struct ppe_result **result,
		struct ppe_error *error);
/* Parses, resolves and rewrites the result's text. */
void ppe_run_stages(struct ppe_result *result);
/* All of ppe_resolve()'s work. */
void ppe_produce_resolution(struct ppe_result *result, const void *unused);
/* Drops the fixes that do not resolve. */
void ppe_verify_fixes(struct ppe_result *result);

/* Runs `work` with memory that is released when it returns. */
int ppe_with_scratch(struct ppe_machine *machine, void (*work)(const struct ppe_call *, void *),
		     void *argument, struct ppe_error *error);
/* A copy for the caller to free(). */
char *ppe_hand_over(const struct ppe_call *call, const char *text);

#endif
