/* The kernel's own counts: perf_swevent_init() in kernel/events/core.c. */
#include "driver/driver.h"

#include <errno.h>

static struct ppe_refusal *check_number(const struct ppe_opening *opening)
{
	/* The others are older than Linux 3.0. */
	static const struct {
		uint8_t major, minor;
	} since[PPE_SW_COUNT] = { [PPE_SW_DUMMY] = { 3, 12 },
				  [PPE_SW_BPF_OUTPUT] = { 4, 4 },
				  [PPE_SW_CGROUP_SWITCHES] = { 5, 13 } };
	const uint64_t number = opening->attr->config;

	if (number >= PPE_SW_COUNT)
		return ppe_refuse(opening, PPE_CODE_NO_SUCH_COUNTER, ENOENT,
				  "the software events are numbered from 0 to %d",
				  PPE_SW_COUNT - 1);
	if (ppe_has_linux(opening, since[number].major, since[number].minor))
		return NULL;
	return ppe_refuse(opening, PPE_CODE_NO_SUCH_COUNTER, ENOENT,
			  "this event came with Linux %d.%d, and this kernel is older",
			  since[number].major, since[number].minor);
}

static bool is_clock(const struct ppe_attr *attr)
{
	return attr->config == PPE_SW_CPU_CLOCK || attr->config == PPE_SW_TASK_CLOCK;
}

/* cpu_clock_event_update(), task_clock_event_update(). Only their samples are filtered. */
static struct ppe_refusal *check_counting_clock(const struct ppe_opening *opening)
{
	bool has_idle_time = opening->target->system_wide;
	struct ppe_refusal *refusal =
		ppe_ignores_excludes(opening,
				     PPE_EXCLUDE_USER | PPE_EXCLUDE_KERNEL | PPE_EXCLUDE_HOST |
					     (has_idle_time ? PPE_EXCLUDE_IDLE : 0),
				     "the clocks ignore the mode when counting");

	if (!refusal)
		return NULL;
	refusal->help = "user_time and system_time give the time in each mode";
	if (!opening->attr->exclude_user && !opening->attr->exclude_host &&
	    !ppe_may_count_kernel(opening)) {
		refusal->is_unavoidable = true;
		refusal->remedy.kind = PPE_NO_REMEDY;
	}
	return refusal;
}

/* Where the kernel calls perf_sw_event(), and perf_exclude_event() with the registers there. */
static struct ppe_refusal *check_ever_raised(const struct ppe_opening *opening)
{
	const struct ppe_attr *attr = opening->attr;
	enum ppe_arch arch;

	switch (attr->config) {
	case PPE_SW_CONTEXT_SWITCHES:
	case PPE_SW_CGROUP_SWITCHES:
		return ppe_needs_kernel_mode(
			opening, "a switch happens only in the kernel, which is left out");
	case PPE_SW_CPU_MIGRATIONS:
		return ppe_needs_kernel_mode(
			opening, "a migration happens only in the kernel, which is left out");
	case PPE_SW_ALIGNMENT_FAULTS:
	case PPE_SW_EMULATION_FAULTS:
		arch = ppe_identity(opening->call)->arch;
		if (arch == PPE_ARCH_X86 || arch == PPE_ARCH_S390)
			return ppe_counts_nothing(
				opening, "the kernel never raises this event on this architecture");
		break;
	case PPE_SW_BPF_OUTPUT:
		if (!attr->sample_period && !attr->sample_type)
			return ppe_counts_nothing(
				opening, "BPF programs write samples to it, and it has no count");
		return NULL;
	default:
		break;
	}
	return ppe_check_some_level(opening);
}

static struct ppe_refusal *check_modes(const struct ppe_opening *opening)
{
	const struct ppe_attr *attr = opening->attr;
	struct ppe_refusal *refusal;

	if (attr->config == PPE_SW_DUMMY)
		return NULL;
	if (is_clock(attr) && !attr->sample_period)
		return check_counting_clock(opening);
	refusal = check_ever_raised(opening);
	return refusal ? refusal :
			 ppe_ignores_excludes(opening, PPE_EXCLUDE_HOST,
					      "software events do not tell guests from the host");
}

const struct ppe_driver ppe_software_driver = {
	.names = PPE_NAMES("software"),
	.kind = PPE_PMU_SOFTWARE,
	.checks = PPE_CHECKS(ppe_check_no_branch_stack, check_number, check_modes),
};
