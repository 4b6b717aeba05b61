/* One-file snapshots: what `grep -r .` prints, as captured or as pasted into a mail. */
#ifndef PPE_SYSFS_SNAPSHOT_H
#define PPE_SYSFS_SNAPSHOT_H

#include "sysfs/paste.h"

void ppe_snapshot_load(struct ppe_arena *arena, struct ppe_snapshot *snapshot, int fd,
		       const char *name);
struct ppe_file ppe_snapshot_read(struct ppe_arena *arena, const struct ppe_snapshot *snapshot,
				  enum ppe_area area, const char *path);
void ppe_snapshot_list(struct ppe_arena *arena, const struct ppe_snapshot *snapshot,
		       enum ppe_area area, const char *path, struct ppe_folder *folder);

#endif
