/* Finds the `path:content` lines in text that has been through mail clients and editors. */
#ifndef PPE_SYSFS_PASTE_H
#define PPE_SYSFS_PASTE_H

#include "sysfs/file.h"

#define PPE_SNAPSHOT_HEADER "# perf-parse-event snapshot, format "
#define PPE_SNAPSHOT_FORMAT "1"
#define PPE_SNAPSHOT_TRAILER "# end of snapshot"

/* One line of one file, or the reason that the file could not be read. */
struct ppe_snapshot_line {
	const char *path, *text;
	uint32_t number;
	uint16_t area, error;
};

struct ppe_snapshot {
	PPE_VECTOR(struct ppe_snapshot_line) lines;
	PPE_VECTOR(const char *) notices; /* of what was passed over */
};

/* Cuts `text` into lines, in place. */
void ppe_paste_parse(struct ppe_arena *arena, struct ppe_snapshot *snapshot, char *text,
		     const char *name);

#endif
