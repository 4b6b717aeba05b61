/* Lays one written event's bits for one PMU. */
#ifndef PPE_RESOLVE_ENCODE_H
#define PPE_RESOLVE_ENCODE_H

#include "resolve/event.h"

/* Why a PMU cannot take an event. Later ones are nearer misses. */
enum ppe_miss {
	PPE_MISS_NONE,
	PPE_MISS_EVENT,
	PPE_MISS_TERM,
	PPE_MISS_CPUS,
	PPE_MISS_VALUE,
};

struct ppe_encoder {
	struct ppe_job *job;
	/* Report the misses, and not only count them. Without it the job needs only its call. */
	bool explain;

	/*
	 * In: pmu, written, and the definition that stood before the slashes or ppe_by_terms.
	 * Out: the rest.
	 */
	struct ppe_event event;
	uint64_t written_bits[PPE_CONFIG_WORDS];

	enum ppe_miss miss; /* the farthest */
	unsigned int miss_count;
	const char *lacked_term;
};

extern const struct ppe_definition ppe_by_terms;

bool ppe_encode(struct ppe_encoder *encoder);
/* The config words of a PMU's own event. False if it is unusable or needs parameters. */
bool ppe_encode_definition(const struct ppe_call *call, struct ppe_pmu *pmu,
			   const struct ppe_definition *definition,
			   uint64_t config[PPE_CONFIG_WORDS]);

#endif
