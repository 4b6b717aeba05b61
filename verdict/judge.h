/* Asks the perf core and the drivers about a group of attrs, in the kernel's order. */
#ifndef PPE_VERDICT_JUDGE_H
#define PPE_VERDICT_JUDGE_H

#include "verdict/attempt.h"

/*
 * The objections hold until the next call. Of those to one member that are certain, the last with
 * an errno is the kernel's answer. A tool event is no member: it never reaches the kernel.
 */
struct ppe_open_errors ppe_simulate_and_keep(struct ppe_simulation *sim,
					     const struct ppe_member *members, size_t count);
/* The same for a group that is not going to be opened, and so leaves later ones as they were. */
struct ppe_open_errors ppe_simulate_open(const struct ppe_simulation *sim,
					 const struct ppe_member *members, size_t count);

#endif
