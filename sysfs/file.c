#include "sysfs/file.h"

#include "base/limits.h"

#include <errno.h>

const char *const ppe_pmu_files[] = { "type",
				      "cpus",
				      "cpumask",
				      "alias",
				      "identifier",
				      "interface/sockets",
				      "interface/coresperchip",
				      NULL };
const char *const ppe_pmu_folders[] = { "caps", "format", "events", NULL };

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

const char *ppe_pmu_path(struct ppe_arena *arena, const char *pmu, const char *folder,
			 const char *file)
{
	return ppe_path(arena, pmu, folder ? folder : file, folder ? file : NULL);
}
