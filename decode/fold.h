/* Makes a log's calls into events. The same call on several CPUs or tasks becomes one. */
#ifndef PPE_DECODE_FOLD_H
#define PPE_DECODE_FOLD_H

#include "decode/log.h"
#include "resolve/evlist.h"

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

/* Adds the events to the job, each group's members after their leader. */
void ppe_fold_calls(struct ppe_decoding *decoding);
/* The event that stands for the call. */
struct ppe_event *ppe_event_of_call(struct ppe_decoding *decoding,
				    const struct ppe_logged_call *call);

#endif
