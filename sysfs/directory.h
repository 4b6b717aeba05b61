/* Reads the live machine, or a directory that may have come from a stranger. */
#ifndef PPE_SYSFS_DIRECTORY_H
#define PPE_SYSFS_DIRECTORY_H

#include "sysfs/file.h"

#include <fcntl.h>

/* O_NONBLOCK keeps a FIFO from hanging the open. */
enum {
	PPE_FILE_FLAGS = O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY,
	PPE_FOLDER_FLAGS = O_RDONLY | O_CLOEXEC | O_DIRECTORY,
};

struct ppe_directory {
	const char *root;
	int root_fd, pmus_fd;		    /* -1 if the root is opened anew for each file */
	const char *prefix[PPE_AREA_COUNT]; /* from the root; NULL if the area is outside it */
	bool live;
	bool only_pmus; /* every folder in the PMU area is a PMU */
};

/* Finds where the areas are, once `root_fd` and `live` are set. */
void ppe_directory_find_layout(struct ppe_arena *arena, struct ppe_directory *directory);
/*
 * The directory that holds everything that `path` may link to, or NULL if that is `path` itself.
 * With `use_sibling_proc`, a `sys` folder that stands beside a `proc` gives their parent.
 */
const char *ppe_directory_root(struct ppe_arena *arena, const char *path, bool use_sibling_proc);
struct ppe_file ppe_directory_read(struct ppe_arena *arena, const struct ppe_directory *directory,
				   enum ppe_area area, const char *path);
void ppe_directory_list(struct ppe_arena *arena, const struct ppe_directory *directory,
			enum ppe_area area, const char *path, struct ppe_folder *folder);

#endif
