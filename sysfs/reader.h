/* One view of a machine's files, whether live, in a directory or in a snapshot. Thread-safe. */
#ifndef PPE_SYSFS_READER_H
#define PPE_SYSFS_READER_H

#include "sysfs/directory.h"
#include "sysfs/snapshot.h"

struct ppe_reader {
	struct ppe_directory directory; /* used if it has a root */
	struct ppe_snapshot snapshot;
	const struct ppe_snapshot *amendments; /* files that win over those; may be NULL */
};

/* The caller closes the reader even if opening raises. */
void ppe_reader_init(struct ppe_reader *reader);
void ppe_reader_open_live(struct ppe_arena *arena, struct ppe_reader *reader);
/* With `use_sibling_proc`, a `sys` folder that stands beside a `proc` opens their parent. */
void ppe_reader_open_path(struct ppe_arena *arena, struct ppe_reader *reader, const char *path,
			  bool use_sibling_proc);

/* The reader still works, by its root's path. */
void ppe_reader_drop_descriptors(struct ppe_arena *arena, struct ppe_reader *reader);
void ppe_reader_close(struct ppe_reader *reader);

static inline bool ppe_reader_is_live(const struct ppe_reader *reader)
{
	return reader->directory.live;
}

/* Whether every folder in the PMU area is a PMU, as it is not in /sys/devices. */
static inline bool ppe_reader_has_only_pmus(const struct ppe_reader *reader)
{
	return !reader->directory.root || reader->directory.only_pmus;
}

struct ppe_file ppe_read(struct ppe_arena *arena, const struct ppe_reader *reader,
			 enum ppe_area area, const char *path);
struct ppe_folder ppe_read_folder(struct ppe_arena *arena, const struct ppe_reader *reader,
				  enum ppe_area area, const char *path);

#endif
