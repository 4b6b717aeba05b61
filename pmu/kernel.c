#include "pmu/kernel.h"

#include "base/text.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

static char *read_text(const struct ppe_call *call, enum ppe_area area, const char *path)
{
	return ppe_read(call->arena, &call->machine->reader, area, path).text;
}

static int read_setting(const struct ppe_call *call, enum ppe_area area, const char *path)
{
	const char *text = read_text(call, area, path);
	uint64_t value;

	if (!text || ppe_parse_number(text + (*text == '-'), &value) || value > INT_MAX)
		return PPE_UNKNOWN_SETTING;
	return *text == '-' ? -(int)value : (int)value;
}

int ppe_version_of_release(const char *release)
{
	char major[4], minor[4];

	if (!release || sscanf(release, "%3[0-9].%3[0-9]", major, minor) != 2)
		return PPE_UNKNOWN_SETTING;
	return (int)PPE_KERNEL_VERSION(strtol(major, NULL, 10), strtol(minor, NULL, 10));
}

static int read_smt_support(const struct ppe_call *call)
{
	const char *control = read_text(call, PPE_AREA_CPUS, "smt/control");

	if (!control || ppe_equal(control, "notimplemented"))
		return PPE_UNKNOWN_SETTING;
	return !ppe_equal(control, "notsupported");
}

static const void *read_settings(const struct ppe_call *call, void *unused)
{
	struct ppe_kernel *kernel = PPE_NEW(call->arena, struct ppe_kernel);

	(void)unused;
	kernel->version =
		ppe_version_of_release(read_text(call, PPE_AREA_PROC, "sys/kernel/osrelease"));
	kernel->paranoid = read_setting(call, PPE_AREA_PROC, "sys/kernel/perf_event_paranoid");
	kernel->nmi_watchdog = read_setting(call, PPE_AREA_PROC, "sys/kernel/nmi_watchdog");
	kernel->max_sample_rate =
		read_setting(call, PPE_AREA_PROC, "sys/kernel/perf_event_max_sample_rate");
	kernel->smt_active = read_setting(call, PPE_AREA_CPUS, "smt/active");
	kernel->smt_supported = kernel->smt_active == 1 ? 1 : read_smt_support(call);
	kernel->max_stack = read_setting(call, PPE_AREA_PROC, "sys/kernel/perf_event_max_stack");
	return kernel;
}

const struct ppe_kernel *ppe_kernel(const struct ppe_call *call)
{
	return ppe_cached(call, &call->machine->cache, read_settings, NULL);
}

bool ppe_kernel_is_at_least(const struct ppe_call *call, int major, int minor)
{
	return ppe_kernel(call)->version >= PPE_KERNEL_VERSION(major, minor);
}

bool ppe_kernel_is_at_most(const struct ppe_call *call, int major, int minor)
{
	int version = ppe_kernel(call)->version;

	return version != PPE_UNKNOWN_SETTING && version <= PPE_KERNEL_VERSION(major, minor);
}
