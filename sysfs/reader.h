/* One view of a machine's files, whether live, in a directory or in a snapshot. Thread-safe. */
#ifndef PPE_SYSFS_READER_H
#define PPE_SYSFS_READER_H

#include "base/vector.h"

/* The places we read. Paths below are relative to one of them. */
enum ppe_area { PPE_AREA_PMUS, PPE_AREA_CPUS, PPE_AREA_TRACING, PPE_AREA_PROC, PPE_AREA_COUNT };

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

struct ppe_reader {
	/* A directory: */
	int root_fd, pmus_fd;
	const char *prefix[PPE_AREA_COUNT]; /* from the root; NULL if the area is outside it */
	bool live;
	bool only_pmus; /* every folder in the PMU area is a PMU */
	/* A snapshot: */
	PPE_VECTOR(struct ppe_snapshot_line) lines;
	PPE_VECTOR(const char *) notices;
};

/* The caller closes the reader even if opening raises. */
void ppe_reader_init(struct ppe_reader *reader);
void ppe_reader_open_live(struct ppe_arena *arena, struct ppe_reader *reader);
/* With `use_sibling_proc`, a `sys` folder that stands beside a `proc` opens their parent. */
void ppe_reader_open_path(struct ppe_arena *arena, struct ppe_reader *reader, const char *path,
			  bool use_sibling_proc);
void ppe_reader_open_snapshot(struct ppe_arena *arena, struct ppe_reader *reader, int fd,
			      const char *name);
void ppe_reader_close(struct ppe_reader *reader);

struct ppe_file ppe_read(struct ppe_arena *arena, const struct ppe_reader *reader,
			 enum ppe_area area, const char *path);
struct ppe_folder ppe_read_folder(struct ppe_arena *arena, const struct ppe_reader *reader,
				  enum ppe_area area, const char *path);

/* "a/b" or "a/b/c". */
const char *ppe_path(struct ppe_arena *arena, const char *a, const char *b, const char *c);
/* The path as a live machine has it. */
const char *ppe_full_path(struct ppe_arena *arena, enum ppe_area area, const char *path);
/* "PATH is missing", "PATH is not a regular file", and so on. */
const char *ppe_file_problem(struct ppe_arena *arena, enum ppe_area area, const char *path,
			     int error);

/* Back ends. */
struct ppe_file ppe_directory_read(struct ppe_arena *arena, const struct ppe_reader *reader,
				   enum ppe_area area, const char *path);
void ppe_directory_list(struct ppe_arena *arena, const struct ppe_reader *reader,
			enum ppe_area area, const char *path, struct ppe_folder *folder);
struct ppe_file ppe_snapshot_read(struct ppe_arena *arena, const struct ppe_reader *reader,
				  enum ppe_area area, const char *path);
void ppe_snapshot_list(struct ppe_arena *arena, const struct ppe_reader *reader, enum ppe_area area,
		       const char *path, struct ppe_folder *folder);

#endif
