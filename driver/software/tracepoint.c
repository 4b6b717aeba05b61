/* Tracepoints: perf_tp_event_init() in kernel/events/core.c. */
#include "base/text.h"
#include "driver/driver.h"

/* perf_tp_event_match() */
static struct ppe_refusal *check_kernel_excluded(const struct ppe_opening *opening)
{
	/* These report the registers of user mode. */
	static const char *const from_user_mode[] = { "syscalls:*", "probe_*", "sdt_*", "uprobes:*",
						      "user_events:*" };
	const char *name = opening->member->tracepoint;

	if (!name || !opening->attr->exclude_kernel)
		return NULL;
	for (size_t i = 0; i < PPE_COUNT(from_user_mode); i++)
		if (ppe_glob_match(from_user_mode[i], name))
			return NULL;
	return ppe_with_remedy(ppe_refuse(opening, PPE_CODE_TRACEPOINT_EXCLUDED, 0,
					  "%s may count nothing: hits in the kernel are left out",
					  name),
			       PPE_CLEAR_EXCLUDES, PPE_EXCLUDE_KERNEL);
}

const struct ppe_driver ppe_tracepoint_driver = {
	.names = PPE_NAMES("tracepoint"),
	.kind = PPE_PMU_SOFTWARE,
	.default_period = 1,
	.checks = PPE_CHECKS(ppe_check_no_branch_stack, check_kernel_excluded),
};
