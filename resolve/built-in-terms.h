/* perf's built-in terms, which mean the same on every PMU. */
#ifndef PPE_RESOLVE_BUILT_IN_TERMS_H
#define PPE_RESOLVE_BUILT_IN_TERMS_H

#include "resolve/job.h"

/* Those of enum ppe_term_id, and then the config words. NULL past the last. */
const char *ppe_built_in_term_name(size_t index);
/* An enum ppe_term_id, or -1. */
int ppe_built_in_term_named(const char *name);
bool ppe_tracepoints_take(enum ppe_term_id id);
void ppe_offer_term_names(struct ppe_similar *search);
/* Adds the term to `terms`, or reports why not. */
bool ppe_read_built_in(struct ppe_job *job, struct ppe_terms *terms, enum ppe_term_id id,
		       const struct ppe_pair *pair);
/* The CPUs that the value of `cpu=` stands for. On failure returns NULL and sets *problem. */
const struct ppe_cpuset *ppe_cpus_named(const struct ppe_call *call, const char *value,
					const char **problem);
void ppe_refuse_on_tracepoint(struct ppe_job *job, const struct ppe_pair *pair);

#endif
