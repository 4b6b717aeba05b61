/* One view of a machine's files, whether live, in a directory or in a snapshot. */
#ifndef PPE_SYSFS_READER_H
#define PPE_SYSFS_READER_H

#include "base/text-file.h"

#include <fcntl.h>

/* ---- file.c ---- */

/* The places we read. Paths below are relative to one of them. */
enum ppe_area {
	PPE_AREA_PMUS,
	PPE_AREA_CPUS,
	PPE_AREA_TRACING,
	PPE_AREA_PROC,
	PPE_AREA_SYS,
	PPE_AREA_COUNT
};

/*
 * No kernel has this folder of PPE_AREA_SYS. A capture keeps there what sysfs does not show, and a
 * release that does not know the folder passes over it. See docs/machines.md.
 */
#define PPE_OWN_FOLDER "perf-parse-event/"
#define PPE_MEASURED PPE_OWN_FOLDER "measured/"
#define PPE_BOOT_LOG PPE_OWN_FOLDER "boot_log"

/* What is read of a PMU's folder. Each list ends with NULL. */
extern const char *const ppe_pmu_files[], *const ppe_pmu_folders[];

/* Trimmed text, or an errno that will not go away. A transient one, such as EIO, is thrown. */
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

/* One `name=value` of a named event. */
struct ppe_setting {
	const char *name;
	uint64_t value;
	bool is_parameter; /* name=? */
};

struct ppe_settings {
	struct ppe_setting *items;
	size_t count, capacity;
};

/* "config1:0-7,32-35" */
const char *ppe_parse_format(struct ppe_arena *arena, const char *text, struct ppe_field *field);
/* "event=0x3c,edge,core=?" */
const char *ppe_parse_settings(struct ppe_arena *arena, const char *text,
			       struct ppe_settings *settings);

/* ---- directory.c ---- */

/* Like openat(), but fails with EXDEV if a link or ".." would leave `root_fd`. */
int ppe_open_beneath(int root_fd, const char *path, int flags);
/* The same without openat2(), for kernels before 5.6 and sandboxes that refuse it. */
int ppe_walk_beneath(int root_fd, const char *path, int flags);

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

/* ---- paste.c ---- */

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

/* What a driver printed of its counters, less the time and the host's name before it. Else NULL. */
const char *ppe_boot_log_line(const char *text);
/* Cuts `text` into lines, in place. */
void ppe_paste_parse(struct ppe_arena *arena, struct ppe_snapshot *snapshot, char *text,
		     const char *name);

/* ---- snapshot.c ---- */

void ppe_snapshot_load(struct ppe_arena *arena, struct ppe_snapshot *snapshot,
		       struct ppe_text_file file);
/* A NULL `text` says that the file is missing, unless another line has it. Sort before reading. */
void ppe_snapshot_add(struct ppe_arena *arena, struct ppe_snapshot *snapshot, enum ppe_area area,
		      const char *path, const char *text);
void ppe_snapshot_sort(struct ppe_snapshot *snapshot);
/* Whether some line is about the file, if only to say that it is missing. */
bool ppe_snapshot_has(const struct ppe_snapshot *snapshot, enum ppe_area area, const char *path);
struct ppe_file ppe_snapshot_read(struct ppe_arena *arena, const struct ppe_snapshot *snapshot,
				  enum ppe_area area, const char *path);
void ppe_snapshot_list(struct ppe_arena *arena, const struct ppe_snapshot *snapshot,
		       enum ppe_area area, const char *path, struct ppe_folder *folder);

/* ---- reader.c ---- */

/* A reader may be used by many threads at once. */
struct ppe_reader {
	struct ppe_directory directory; /* used if it has a root */
	struct ppe_snapshot snapshot;
	const struct ppe_snapshot *amendments; /* files that win over those; may be NULL */
};

/* The caller closes the reader even if opening throws. */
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
