#include "driver/extended-type.h"

#include "base/attr.h"
#include "pmu/kernel.h"
#include "pmu/load.h"

#include <errno.h>
#include <sys/syscall.h>
#include <unistd.h>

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

static bool is_supported(const struct ppe_call *call, const struct ppe_pmu *core)
{
	int version;

	if (ppe_reader_is_live(&call->machine->reader)) {
		int error = probe_extended_type(core);

		if (!error || error == ENOENT || error == EINVAL)
			return !error;
	}
	version = ppe_kernel(call)->version;
	return version == PPE_UNKNOWN_SETTING || version >= PPE_KERNEL_VERSION(6, 6);
}

static const void *find_out(const struct ppe_call *call, void *unused)
{
	bool *supported = PPE_NEW(call->arena, bool);
	struct ppe_pmu *core = ppe_default_core(call);

	(void)unused;
	*supported = core->driver == PPE_DRIVER_INTEL || is_supported(call, core);
	return supported;
}

bool ppe_has_extended_type(const struct ppe_call *call)
{
	return *(const bool *)ppe_cached(call, &call->machine->cache, find_out, NULL);
}
