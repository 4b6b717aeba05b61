/* The frame for a public function that needs memory only while it runs. */
#ifndef PPE_LIB_SCRATCH_H
#define PPE_LIB_SCRATCH_H

#include "pmu/machine.h"

/* Returns 0 or the negated errno that `work` raised, and sets errno. */
int ppe_try_with_scratch(struct ppe_machine *machine, void (*work)(const struct ppe_call *, void *),
			 void *argument, struct ppe_error *error);

static inline int ppe_with_scratch(struct ppe_machine *machine,
				   void (*work)(const struct ppe_call *, void *), void *argument)
{
	return ppe_try_with_scratch(machine, work, argument, NULL);
}

/* A copy for the caller to free(). */
char *ppe_hand_over(const struct ppe_call *call, const char *text);
/* The installed one, if `given` is NULL. */
const char *ppe_catalogue_folder(const char *given);

#endif
