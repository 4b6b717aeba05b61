/* The paths of a machine's files, and the forms of what they hold. */
#include "base/attr.h"
#include "base/limits.h"
#include "base/text.h"
#include "sysfs/reader.h"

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
		[PPE_AREA_SYS] = "/sys",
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

const char *ppe_parse_format(struct ppe_arena *arena, const char *text, struct ppe_field *field)
{
	char *rest = ppe_strdup(arena, text), *last;
	const char *name = ppe_trim(strsep(&rest, ":"));
	int word = ppe_config_word(name);
	uint64_t mask = 0;

	if (word < 0 && rest && ppe_after(name, "config"))
		return ppe_sprintf(arena, "uses %s, which is newer than this library",
				   ppe_clipped(arena, name));
	if (word < 0 || !rest)
		return "is not of the form config:0-7";
	while ((last = strsep(&rest, ","))) {
		const char *first = ppe_trim(strsep(&last, "-"));
		uint64_t low, high;

		if (ppe_parse_number(first, &low) ||
		    ppe_parse_number(last ? ppe_trim(last) : first, &high))
			return "has a malformed bit range";
		if (low > high || high > 63)
			return "has a bit range that runs backwards or past bit 63";
		mask |= (UINT64_MAX >> (63 - high)) & (UINT64_MAX << low);
	}
	field->word = word;
	field->mask = mask;
	return NULL;
}

const char *ppe_parse_settings(struct ppe_arena *arena, const char *text,
			       struct ppe_settings *settings)
{
	char *rest = ppe_strdup(arena, text), *value;

	*settings = (struct ppe_settings){ 0 };
	if (!*text)
		return "is empty";
	if (strchr(text, '\n'))
		return "has more than one line";
	while ((value = strsep(&rest, ","))) {
		struct ppe_setting setting = { ppe_trim(strsep(&value, "=")), 1, false };

		if (!*setting.name || settings->count == PPE_MAX_TERMS)
			return "is not a list of name=value terms";
		value = value ? ppe_trim(value) : NULL;
		setting.is_parameter = value && !strcmp(value, "?");
		if (setting.is_parameter)
			setting.value = 0;
		else if (value && ppe_parse_number(value, &setting.value))
			return ppe_sprintf(arena, "gives '%s' a value that is not a 64-bit number",
					   ppe_clipped(arena, setting.name));
		PPE_PUSH(arena, settings, setting);
	}
	return NULL;
}
