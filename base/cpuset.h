/* Immutable sets of CPUs, kept as sorted ranges. */
#ifndef PPE_BASE_CPUSET_H
#define PPE_BASE_CPUSET_H

#include "base/map.h"

struct ppe_cpu_range {
	int first, last;
};

struct ppe_cpuset {
	const struct ppe_cpu_range *ranges;
	size_t count;
	const char *text; /* canonical, so equal sets have equal text */
	bool unknown;	  /* a snapshot did not say: intersects as every CPU, prints as none */
};

extern const struct ppe_cpuset ppe_unknown_cpus;

/* Reads "0-3,8". On failure returns NULL and sets *problem. */
const struct ppe_cpuset *ppe_cpuset_parse(struct ppe_arena *arena, const char *text,
					  const char **problem);
/* These return an argument when the answer equals it, so the common case allocates nothing. */
const struct ppe_cpuset *ppe_cpuset_intersect(struct ppe_arena *arena, const struct ppe_cpuset *a,
					      const struct ppe_cpuset *b);
const struct ppe_cpuset *ppe_cpuset_union(struct ppe_arena *arena, const struct ppe_cpuset *a,
					  const struct ppe_cpuset *b);
bool ppe_cpuset_within(const struct ppe_cpuset *inner, const struct ppe_cpuset *outer);
bool ppe_cpuset_overlaps(const struct ppe_cpuset *a, const struct ppe_cpuset *b);
/* A word for a map's key, as ppe_intern() gives: the same for equal sets, and for no others. */
uint64_t ppe_cpuset_key(struct ppe_arena *arena, struct ppe_map *interned,
			const struct ppe_cpuset *cpus);
size_t ppe_cpuset_size(const struct ppe_cpuset *set);
/* The lowest CPU above `after`, or -1. */
int ppe_cpuset_next(const struct ppe_cpuset *set, int after);

static inline bool ppe_cpuset_is_empty(const struct ppe_cpuset *set)
{
	return !set->count && !set->unknown;
}

static inline bool ppe_cpuset_equal(const struct ppe_cpuset *a, const struct ppe_cpuset *b)
{
	return a == b || (a->unknown == b->unknown && !strcmp(a->text, b->text));
}

#endif
