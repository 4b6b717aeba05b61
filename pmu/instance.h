/* The names of PMUs that come in several instances, such as uncore_cha_0 to uncore_cha_55. */
#ifndef PPE_PMU_INSTANCE_H
#define PPE_PMU_INSTANCE_H

#include <stdbool.h>
#include <stddef.h>

/* The length of the name less its instance suffix. */
size_t ppe_family_length(const char *name);
bool ppe_is_instance_of(const char *name, const char *family);
/* Users may leave this prefix out of any name. */
const char *ppe_without_uncore(const char *name);

#endif
