/*
 * What a machine's files may leave open. A rule that depends on such a thing supposes an answer.
 * The judge then tries the group again under each other answer, and only what holds under all of
 * them is a warning.
 */
#ifndef PPE_DRIVER_DOUBT_H
#define PPE_DRIVER_DOUBT_H

#include "driver/opening.h"

enum ppe_assumption {
	PPE_ASSUMPTION_NEWER_DRIVER = 1 << 0,
	PPE_ASSUMPTION_SMT_OFF_IN_FIRMWARE = 1 << 1,
	PPE_ASSUMPTION_CPU_FEATURE = 1 << 2,
	PPE_ASSUMPTION_KERNEL_AT_EL2 = 1 << 3,
	PPE_ASSUMPTION_SAMPLES_DATA_SOURCES = 1 << 4,
	PPE_ALL_ASSUMPTIONS = (1 << 5) - 1,
};

bool ppe_assume(const struct ppe_opening *opening, enum ppe_assumption assumption);
/* The models follow Linux 6.12 and 7.3. A kernel between them, or an unknown one, is in doubt. */
bool ppe_follows_linux_7_3(const struct ppe_opening *opening);
/* "whether ..., and whether ..." */
const char *ppe_word_assumptions(struct ppe_arena *arena, unsigned int assumptions);

#endif
