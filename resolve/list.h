/* Lists what a machine can count. */
#ifndef PPE_RESOLVE_LIST_H
#define PPE_RESOLVE_LIST_H

#include "resolve/job.h"

typedef PPE_VECTOR(struct ppe_listed_pmu) ppe_listed_pmus;

typedef bool ppe_event_filter(struct ppe_evlist *evlist, const struct ppe_event *event);

/* Adds the events that can open to the job, each with a name that resolves to it. */
void ppe_list_events(struct ppe_evlist *evlist, const struct ppe_list_options *options,
		     ppe_event_filter *can_open, ppe_listed_pmus *listed);

#endif
