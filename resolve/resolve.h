/* Turns the syntax tree into events, in written order. */
#ifndef PPE_RESOLVE_RESOLVE_H
#define PPE_RESOLVE_RESOLVE_H

#include "pmu/catalog.h"
#include "resolve/event.h"

void ppe_resolve_tree(struct ppe_job *job, const struct ppe_event_node *first);

/* What a bare name stands for, on every PMU that has it. */
void ppe_find_bare_name(struct ppe_job *job, const char *name, struct ppe_matches *found);
/* Encodes the written for each match that can take it, and adds the events to the job. */
void ppe_fan_out(struct ppe_job *job, const struct ppe_written_event *written,
		 const struct ppe_matches *matches, uint32_t flags);
/* Reads the terms, then the modifiers after them or in `parts`, then the group's. */
bool ppe_read_terms_and_modifiers(struct ppe_job *job, struct ppe_written_event *written,
				  const struct ppe_pair *parts, struct ppe_pmu *owner,
				  bool on_tracepoint);

/* numbers.c */
void ppe_resolve_raw(struct ppe_job *job, struct ppe_written_event *written, uint64_t code);
void ppe_resolve_numeric(struct ppe_job *job, struct ppe_written_event *written);
void ppe_resolve_breakpoint(struct ppe_job *job, struct ppe_written_event *written);
/* The PMU that the kernel would give this type and config to. Sets flags for the event. */
struct ppe_pmu *ppe_pmu_for_numbers(const struct ppe_call *call, uint32_t type, uint64_t config,
				    uint32_t *flags);

#endif
