/* One-file snapshots: what `grep -r .` prints, as captured or as pasted into a mail. */
#ifndef PPE_SYSFS_SNAPSHOT_H
#define PPE_SYSFS_SNAPSHOT_H

#include "sysfs/reader.h"

#define PPE_SNAPSHOT_HEADER "# perf-parse-event snapshot, format "
#define PPE_SNAPSHOT_FORMAT "1"
#define PPE_SNAPSHOT_TRAILER "# end of snapshot"

/* One line of one file, or the reason that the file could not be read. */
struct ppe_snapshot_line {
	const char *path, *text;
	uint32_t number;
	uint16_t area, error;
};

/* Cuts `bytes`, which has room for a NUL after `size`, into reader->lines. */
void ppe_paste_parse(struct ppe_arena *arena, struct ppe_reader *reader, char *bytes, size_t size,
		     const char *name);

#endif
