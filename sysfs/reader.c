#include "sysfs/reader.h"

#include "base/limits.h"
#include "base/text.h"

#include <errno.h>
#include <unistd.h>

void ppe_reader_init(struct ppe_reader *reader)
{
	*reader = (struct ppe_reader){ .root_fd = -1, .pmus_fd = -1 };
}

void ppe_reader_close(struct ppe_reader *reader)
{
	if (reader->root_fd >= 0)
		close(reader->root_fd);
	if (reader->pmus_fd >= 0)
		close(reader->pmus_fd);
	ppe_reader_init(reader);
}

struct ppe_file ppe_read(struct ppe_arena *arena, const struct ppe_reader *reader,
			 enum ppe_area area, const char *path)
{
	struct ppe_file file = reader->root_fd >= 0 ?
				       ppe_directory_read(arena, reader, area, path) :
				       ppe_snapshot_read(arena, reader, area, path);

	if (file.text)
		file.text = ppe_trim(file.text);
	return file;
}

static int compare_entries(const void *a, const void *b)
{
	return ppe_compare_natural(((const struct ppe_entry *)a)->name,
				   ((const struct ppe_entry *)b)->name);
}

struct ppe_folder ppe_read_folder(struct ppe_arena *arena, const struct ppe_reader *reader,
				  enum ppe_area area, const char *path)
{
	struct ppe_folder folder = { 0 };
	size_t kept = 0;

	if (reader->root_fd >= 0)
		ppe_directory_list(arena, reader, area, path, &folder);
	else
		ppe_snapshot_list(arena, reader, area, path, &folder);
	PPE_SORT(&folder, compare_entries);
	for (size_t i = 0; i < folder.count; i++) {
		if (kept && ppe_equal(folder.items[kept - 1].name, folder.items[i].name))
			folder.items[kept - 1].may_be_folder |= folder.items[i].may_be_folder;
		else
			folder.items[kept++] = folder.items[i];
	}
	folder.count = kept;
	return folder;
}

const char *ppe_path(struct ppe_arena *arena, const char *a, const char *b, const char *c)
{
	char *path = ppe_alloc(arena, strlen(a) + strlen(b) + (c ? strlen(c) : 0) + 3);
	char *end = stpcpy(stpcpy(stpcpy(path, a), "/"), b);

	if (c)
		stpcpy(stpcpy(end, "/"), c);
	return path;
}

const char *ppe_full_path(struct ppe_arena *arena, enum ppe_area area, const char *path)
{
	static const char *const roots[] = {
		[PPE_AREA_PMUS] = "/sys/bus/event_source/devices",
		[PPE_AREA_CPUS] = "/sys/devices/system/cpu",
		[PPE_AREA_TRACING] = "/sys/kernel/tracing/events",
		[PPE_AREA_PROC] = "/proc",
	};

	return *path ? ppe_path(arena, roots[area], path, NULL) : roots[area];
}

const char *ppe_file_problem(struct ppe_arena *arena, enum ppe_area area, const char *path,
			     int error)
{
	const char *full = ppe_full_path(arena, area, path);

	switch (error) {
	case ENOENT:
		return ppe_sprintf(arena, "%s is missing", full);
	case EACCES:
	case EPERM:
		return ppe_sprintf(arena, "%s is not readable: permission denied", full);
	case EXDEV:
		return ppe_sprintf(arena, "%s is a link out of the machine's directory", full);
	case ELOOP:
		return ppe_sprintf(arena, "%s is a loop of links", full);
	case EFBIG:
		return ppe_sprintf(arena, "%s is past the limit of %d bytes", full,
				   PPE_MAX_FILE_BYTES);
	case EILSEQ:
		return ppe_sprintf(arena, "%s is not text", full);
	case EISDIR:
	case ENXIO:
		return ppe_sprintf(arena, "%s is not a regular file", full);
	default:
		return ppe_sprintf(arena, "%s is not readable: %s", full, strerror(error));
	}
}
