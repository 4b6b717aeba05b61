/* Shares the members of a written group out among the fewest groups that fit. */
#ifndef PPE_PLAN_CUT_H
#define PPE_PLAN_CUT_H

#include "driver/core/simulate.h"
#include "resolve/evlist.h"

/*
 * For the braces that `member` is in, which may have become a group on each of several PMUs. The
 * events written before `repeated_end` are in every part. Returns the number of parts, and puts a
 * size_t into `parts`, under a written event's node, unless it stays in the first.
 */
size_t ppe_cut_group(struct ppe_evlist *evlist, const struct ppe_simulation *sim,
		     const struct ppe_event *member, uint32_t repeated_end, struct ppe_map *parts);

#endif
