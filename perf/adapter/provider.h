/* SPDX-License-Identifier: MIT */
/* Gives the library perf's own PMUs and its built-in vendor tables. */
#ifndef PERF_LIBPPE_PROVIDER_H
#define PERF_LIBPPE_PROVIDER_H

#include "util/pmu.h"

#include <perf-parse-event.h>

/* What a machine gets only when it is needed. */
struct libppe_extras {
	bool own_pmus;	  /* such as hwmon and drm, which are slow to find */
	bool fake_pmu;	  /* the one that perf's tests use for other machines' events */
	bool suggestions; /* every name, though listing them makes perf probe the kernel */
};

/* What perf knows of one of a PMU's named events. */
struct libppe_alias {
	char terms[512];
	struct perf_pmu_info info;
};

/* False if the PMU has no such event of its own: perf's generic aliases do not count. */
bool libppe__find_alias(struct perf_pmu *pmu, const char *name, struct libppe_alias *alias);
/* `extras` must outlive the machine. */
struct ppe_provider libppe__provider(struct libppe_extras *extras);

#endif
