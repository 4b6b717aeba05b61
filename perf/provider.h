/* Gives the library perf's own PMUs and its built-in vendor tables. */
#ifndef PPE_PERF_PROVIDER_H
#define PPE_PERF_PROVIDER_H

#include "perf-parse-event.h"
#include "ppe-version.h"
#include "util/pmu.h"

/* What perf knows of one of a PMU's named events. */
struct ppe_perf_event {
	char terms[512];
	struct perf_pmu_info info;
	u64 alternate_hw_config;
};

/* False if the PMU has no such event of its own: perf's generic aliases do not count. */
bool ppe_perf_look_up(struct perf_pmu *pmu, const char *name, struct ppe_perf_event *event);
struct ppe_provider ppe_perf_provider(bool with_fake_pmu);

#endif
