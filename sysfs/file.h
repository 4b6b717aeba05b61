/* A machine's files and folders: where they are, and what reading them gives. */
#ifndef PPE_SYSFS_FILE_H
#define PPE_SYSFS_FILE_H

#include "base/vector.h"

/* The places we read. Paths below are relative to one of them. */
enum ppe_area { PPE_AREA_PMUS, PPE_AREA_CPUS, PPE_AREA_TRACING, PPE_AREA_PROC, PPE_AREA_COUNT };

/* What is read of a PMU's folder. Each list ends with NULL. */
extern const char *const ppe_pmu_files[], *const ppe_pmu_folders[];

/* Trimmed text, or an errno that will not go away. Passing ones, such as EIO, are raised. */
struct ppe_file {
	char *text;
	int error;
};

struct ppe_entry {
	const char *name;
	bool may_be_folder;
};

/* Entries are in natural order. */
struct ppe_folder {
	struct ppe_entry *items;
	size_t count, capacity;
	int error;
};

/* "a/b" or "a/b/c". */
const char *ppe_path(struct ppe_arena *arena, const char *a, const char *b, const char *c);
/* `folder` may be NULL. */
const char *ppe_pmu_path(struct ppe_arena *arena, const char *pmu, const char *folder,
			 const char *file);
/* The path as a live machine has it. */
const char *ppe_full_path(struct ppe_arena *arena, enum ppe_area area, const char *path);
/* "PATH is missing", "PATH is not a regular file", and so on. */
const char *ppe_file_problem(struct ppe_arena *arena, enum ppe_area area, const char *path,
			     int error);

#endif
