#include "decode/facts.h"

#include "base/limits.h"
#include "base/text.h"
#include "pmu/cpuid.h"

#include <limits.h>

/* Each is compared with all the others. */
enum { MOST_PMUS = 4096 };

static bool can_name_file(const char *name)
{
	return *name && *name != '.' && !strchr(name, '/') && strlen(name) <= NAME_MAX;
}

void ppe_log_name_pmu(struct ppe_log *log, const char *name, uint32_t type, enum ppe_naming naming)
{
	/* These numbers are the same on every machine. */
	if ((type <= PPE_TYPE_BREAKPOINT && type != PPE_TYPE_RAW) || type == PPE_TYPE_TOOL ||
	    !can_name_file(name))
		return;
	for (size_t i = 0; i < log->pmus.count; i++)
		if (log->pmus.items[i].type == type && log->pmus.items[i].naming == naming &&
		    ppe_equal(log->pmus.items[i].name, name))
			return;
	if (log->pmus.count == MOST_PMUS)
		ppe_report_limit(&log->report, ppe_span_at(0), "PMUs in a log", MOST_PMUS);
	else
		PPE_PUSH(&log->arena, &log->pmus,
			 ((struct ppe_logged_pmu){ ppe_strdup(&log->arena, name), type, naming }));
}

static const char *before_slash(struct ppe_arena *arena, const char *text)
{
	const char *slash = text ? strchr(text, '/') : NULL;

	return slash ? ppe_strndup(arena, text, slash - text) : NULL;
}

void ppe_log_take_pmu_names(struct ppe_log *log, const struct ppe_logged_attr *attr, bool opened)
{
	bool generic = ppe_is_generic_type(attr->attr.type);
	uint32_t type = generic ? ppe_extended_type(&attr->attr) : attr->attr.type;
	const char *head = before_slash(&log->arena, attr->name);
	const char *label =
		generic ? before_slash(&log->arena, attr->config_label) : attr->type_label;

	if (head)
		ppe_log_name_pmu(log, head, type, PPE_BY_EVENT_NAME);
	/* perf makes up a PMU called cpu on a machine that has none. */
	if (label && !ppe_after(label, "PERF_TYPE_") && (opened || !ppe_equal(label, "cpu")))
		ppe_log_name_pmu(log, label, type, PPE_BY_LABEL);
}

void ppe_log_set_cpuid(struct ppe_log *log, const char *cpuid, struct ppe_span span)
{
	cpuid = ppe_usual_cpuid(&log->arena, ppe_strdup(&log->arena, cpuid));
	if (!log->cpuid)
		log->cpuid = cpuid;
	else if (cpuid && !ppe_equal(cpuid, log->cpuid))
		ppe_report(
			&log->report, PPE_CODE_LOG_DAMAGED, span,
			"this text is from more than one machine, and all of it is read as from the first, %s",
			ppe_clipped(&log->arena, log->cpuid));
}

static void add_file(struct ppe_log *log, enum ppe_area area, const char *path, const char *text)
{
	ppe_snapshot_add(&log->arena, &log->files, area, path, ppe_strdup(&log->arena, text));
}

void ppe_log_set_kernel_file(struct ppe_log *log, const char *name, const char *text)
{
	add_file(log, PPE_AREA_PROC, ppe_path(&log->arena, "sys/kernel", name, NULL), text);
}

void ppe_log_set_pmu_file(struct ppe_log *log, const char *pmu, const char *folder,
			  const char *name, const char *text)
{
	if (can_name_file(pmu) && can_name_file(name))
		add_file(log, PPE_AREA_PMUS, ppe_pmu_path(&log->arena, pmu, folder, name), text);
}

void ppe_log_set_cpu_counts(struct ppe_log *log, uint64_t present, uint64_t online)
{
	/* Otherwise there is no telling which are offline. */
	if (online && online == present && online <= PPE_MAX_CPUS)
		add_file(log, PPE_AREA_CPUS, "online",
			 ppe_sprintf(&log->arena, "0-%d", (int)online - 1));
}
