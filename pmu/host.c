/* The kernel's version, settings and abilities. */
#include "base/text.h"
#include "pmu/machine.h"

#include <errno.h>
#include <limits.h>
#include <sys/syscall.h>
#include <unistd.h>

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

static int read_version(const struct ppe_call *call)
{
	char *rest = read_text(call, PPE_AREA_PROC, "sys/kernel/osrelease");
	const char *first = strsep(&rest, ".");
	uint64_t major, minor;

	if (!rest)
		return PPE_UNKNOWN_SETTING;
	rest[strspn(rest, "0123456789")] = '\0';
	if (ppe_parse_number(first, &major) || ppe_parse_number(rest, &minor) || major > 999 ||
	    minor > 999)
		return PPE_UNKNOWN_SETTING;
	return (int)PPE_KERNEL_VERSION(major, minor);
}

static void load_settings(const struct ppe_call *call, void *object)
{
	struct ppe_kernel *kernel = object;

	kernel->version = read_version(call);
	kernel->paranoid = read_setting(call, PPE_AREA_PROC, "sys/kernel/perf_event_paranoid");
	kernel->nmi_watchdog = read_setting(call, PPE_AREA_PROC, "sys/kernel/nmi_watchdog");
	kernel->max_sample_rate =
		read_setting(call, PPE_AREA_PROC, "sys/kernel/perf_event_max_sample_rate");
	kernel->smt_active = read_setting(call, PPE_AREA_CPUS, "smt/active");
}

const struct ppe_kernel *ppe_kernel(const struct ppe_call *call)
{
	struct ppe_machine *machine = call->machine;

	ppe_load(call, &machine->settings_loaded, load_settings, &machine->settings);
	return &machine->settings;
}

static const struct ppe_cpuset *parse_cpus(const struct ppe_call *call, const char *text)
{
	const char *problem;

	return text ? ppe_cpuset_parse(call->arena, text, &problem) : NULL;
}

/* Where the core PMUs list their CPUs, those lists together are the online CPUs. */
static const struct ppe_cpuset *cpus_of_cores(const struct ppe_call *call)
{
	const struct ppe_pmus *cores = ppe_core_pmus(call);
	const struct ppe_cpuset *all = NULL;

	for (size_t i = 0; i < cores->count; i++) {
		const struct ppe_cpuset *own =
			parse_cpus(call, ppe_pmu_read(call, cores->items[i], NULL, "cpus").text);

		if (!own)
			return NULL;
		all = all ? ppe_cpuset_union(call->arena, all, own) : own;
	}
	return all;
}

static void load_online(const struct ppe_call *call, void *unused)
{
	const struct ppe_cpuset *cpus = parse_cpus(call, read_text(call, PPE_AREA_CPUS, "online"));

	(void)unused;
	if (!cpus || !cpus->count)
		cpus = cpus_of_cores(call);
	call->machine->online = cpus && cpus->count ? cpus : &ppe_unknown_cpus;
}

const struct ppe_cpuset *ppe_online_cpus(const struct ppe_call *call)
{
	ppe_load(call, &call->machine->online_loaded, load_online, NULL);
	return call->machine->online;
}

/* Returns 0 or the errno. A vendor kernel may have the feature whatever its version says. */
static int probe_extended_type(const struct ppe_pmu *pmu)
{
	struct ppe_attr attr = {
		.type = PPE_TYPE_HARDWARE,
		.size = sizeof(attr),
		.config = (uint64_t)pmu->type << PPE_EXTENDED_TYPE_SHIFT | PPE_HW_CYCLES,
		.disabled = 1,
		.exclude_kernel = 1,
		.exclude_hv = 1,
		.exclude_guest = 1,
	};
	long fd = syscall(SYS_perf_event_open, &attr, 0, -1, -1, PPE_FLAG_FD_CLOEXEC);

	if (fd < 0)
		return errno;
	close((int)fd);
	return 0;
}

static void load_extended_type(const struct ppe_call *call, void *object)
{
	struct ppe_pmu *core = ppe_default_core(call);
	bool *supported = object;
	int version;

	/* Intel's hybrid PMUs and the extension came in the same release. */
	*supported = true;
	if (core->driver == PPE_DRIVER_INTEL)
		return;
	if (ppe_reader_is_live(&call->machine->reader)) {
		int error = probe_extended_type(core);

		*supported = !error;
		if (!error || error == ENOENT || error == EINVAL)
			return;
	}
	version = ppe_kernel(call)->version;
	*supported = version == PPE_UNKNOWN_SETTING || version >= PPE_KERNEL_VERSION(6, 6);
}

bool ppe_has_extended_type(const struct ppe_call *call)
{
	struct ppe_machine *machine = call->machine;

	ppe_load(call, &machine->extended_loaded, load_extended_type, &machine->has_extended_type);
	return machine->has_extended_type;
}
