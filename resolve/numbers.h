/* Events written as numbers: raw codes, TYPE:CONFIG and breakpoints. */
#ifndef PPE_RESOLVE_NUMBERS_H
#define PPE_RESOLVE_NUMBERS_H

#include "resolve/job.h"

/* The PMU that the kernel would give this type and config to. Sets flags for the event. */
struct ppe_pmu *ppe_pmu_for_numbers(const struct ppe_call *call, uint32_t type, uint64_t config,
				    uint32_t *flags);
void ppe_resolve_raw(struct ppe_job *job, struct ppe_written_event *written, uint64_t code);
void ppe_resolve_numeric(struct ppe_job *job, struct ppe_written_event *written);
void ppe_resolve_breakpoint(struct ppe_job *job, struct ppe_written_event *written);

#endif
