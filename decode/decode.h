/* From a log to events and verdicts, and from a command of perf to what it asks for. */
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

/* ---- explain.c ---- */

void ppe_explain_calls(struct ppe_decoding *decoding);

/* ---- decode.c ---- */

/* `evlist` is empty, and `string` is the log's text. `flags` are those of ppe_decode_log(). */
void ppe_decode_calls(struct ppe_evlist *evlist, struct ppe_string *string,
		      const struct ppe_log *log, uint64_t flags);

/* ---- perf-command.c ---- */

/* What a command line asks of the library. */
struct ppe_perf_command {
	struct ppe_options options;
	struct ppe_buffer events;  /* a line for each string */
	struct ppe_buffer metrics; /* as one list; its `data` is NULL if there is none */
	bool has_thresholds;
	bool may_widen; /* if it has only uncore events, perf counts system-wide unasked */
	PPE_VECTOR(const char *) not_checked; /* a sentence about each thing that is not */
};

/* `command` comes with the caller's `options`. Arguments that perf refuses throw EINVAL. */
void ppe_read_perf_command(const struct ppe_call *call, const char *const *arguments,
			   const char *const *own_options, struct ppe_perf_command *command);

#endif
