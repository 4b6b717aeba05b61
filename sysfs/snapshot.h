/* One-file snapshots: what `grep -r .` prints, as captured or as pasted into a mail. */
#ifndef PPE_SYSFS_SNAPSHOT_H
#define PPE_SYSFS_SNAPSHOT_H

#include "base/text-file.h"
#include "sysfs/paste.h"

void ppe_snapshot_load(struct ppe_arena *arena, struct ppe_snapshot *snapshot,
		       struct ppe_text_file file);
/* A NULL `text` says that the file is missing, unless another line has it. Sort before reading. */
void ppe_snapshot_add(struct ppe_arena *arena, struct ppe_snapshot *snapshot, enum ppe_area area,
		      const char *path, const char *text);
void ppe_snapshot_sort(struct ppe_snapshot *snapshot);
/* Whether some line speaks of the file, if only to say that it is missing. */
bool ppe_snapshot_has(const struct ppe_snapshot *snapshot, enum ppe_area area, const char *path);
struct ppe_file ppe_snapshot_read(struct ppe_arena *arena, const struct ppe_snapshot *snapshot,
				  enum ppe_area area, const char *path);
void ppe_snapshot_list(struct ppe_arena *arena, const struct ppe_snapshot *snapshot,
		       enum ppe_area area, const char *path, struct ppe_folder *folder);

#endif
