/* From a log to events and verdicts. */
#ifndef PPE_DECODE_DECODE_H
#define PPE_DECODE_DECODE_H

#include "decode/log.h"
#include "resolve/event.h"

/* ---- adapt.c ---- */

/*
 * The evlist's call gets an amended machine, if the log needs one. `stand_in` is
 * PPE_DECODE_STAND_IN.
 */
void ppe_adapt_machine(struct ppe_evlist *evlist, const struct ppe_log *log, bool stand_in);

/* ---- events.c ---- */

/* Gives the event the definition that has its bits, if it has none and the machine has one. */
void ppe_identify(const struct ppe_call *call, struct ppe_event *event);
/* The modifiers that say what the attr's flags do, where a driver has these excludes by default. */
struct ppe_modifiers ppe_modifiers_of(const struct ppe_attr *attr, unsigned int default_excludes);
/* False if it excludes every level or both sides, which no modifiers can say. */
bool ppe_has_modifiers_for(const struct ppe_attr *attr);

struct ppe_folded {
	struct ppe_event *event;
	const struct ppe_logged_call *call; /* the first */
	struct ppe_given_attr given;
	PPE_VECTOR(int) cpus;
	struct ppe_folded *leader, *next_member, *last_member;
};

struct ppe_decoding {
	struct ppe_evlist *evlist;
	const struct ppe_log *log;
	bool stand_in;
	PPE_VECTOR(struct ppe_folded *) folded; /* in the log's order */
	struct ppe_folded **by_call;		/* by its number */
	struct ppe_map attrs, likenesses, by_likeness, repeats, tasks;
};

/* Adds the events to the evlist, each group's members after their leader. */
void ppe_fold_calls(struct ppe_decoding *decoding);
/* The event that stands for the call. */
struct ppe_event *ppe_event_of_call(struct ppe_decoding *decoding,
				    const struct ppe_logged_call *call);

/* ---- meaning.c ---- */

/* By event. Events that count the same share one. */
const struct ppe_meaning **ppe_find_meanings(struct ppe_evlist *evlist);

/* ---- explain.c ---- */

void ppe_explain_calls(struct ppe_decoding *decoding);

/* ---- descriptors.c ---- */

void ppe_explain_use(struct ppe_evlist *evlist, const struct ppe_logged_use *use);

/* ---- runs.c ---- */

/* The check of a command, beside some of the observations of its run. */
struct ppe_run_check {
	struct ppe_evlist *evlist; /* the result's */
	char *text;		   /* the result's */
	const struct ppe_log *log;
	const struct ppe_logged_run *run;
	struct ppe_observation *const *observations;
	size_t count;
	bool is_made_up; /* the command is, from the observations' names */

	struct ppe_perf_check *check;
	/* By observation: the events that it is about, their share, and whether a verdict says why.
	 */
	struct ppe_events *events;
	double *shares;
	bool *is_explained;
	struct ppe_map observations_of; /* by event: one that is about it */
	const struct ppe_diag
		*contradicted; /* the first prediction that the paste denies, or NULL */
};

/* Puts the command's event strings back into `text`. Returns the corrected command, or NULL. */
const char *ppe_explain_run(struct ppe_evlist *evlist, const struct ppe_log *log,
			    const struct ppe_logged_run *run, char *text);

/* ---- observations.c ---- */

/* Whether it shows a problem with an event that the command's check does not have. */
bool ppe_needs_own_check(const struct ppe_run_check *state, size_t index);
void ppe_explain_observations(const struct ppe_run_check *state);

/* ---- decode.c ---- */

/* `evlist` is empty, and `string` is the log's text. `flags` are those of ppe_decode_log().
 * Returns the first command that it has corrected, or NULL. */
const char *ppe_decode_calls(struct ppe_evlist *evlist, struct ppe_string *string,
			     const struct ppe_log *log, uint64_t flags);

#endif
