/* The snapshots that come with the library, which @NAME stands for. */
#ifndef PPE_PMU_CATALOGUE_H
#define PPE_PMU_CATALOGUE_H

#include "base/vector.h"

typedef PPE_VECTOR(struct ppe_catalogue_entry) ppe_catalogue_entries;

/* In name order. */
ppe_catalogue_entries ppe_read_catalogue(struct ppe_arena *arena, const char *folder);
/* The file that a machine's path stands for, or NULL if it is no @NAME. An unknown name throws. */
const char *ppe_catalogue_path(struct ppe_arena *arena, const char *folder, const char *path);
bool ppe_entry_stands_for(const struct ppe_catalogue_entry *entry, const char *cpuid);

#endif
