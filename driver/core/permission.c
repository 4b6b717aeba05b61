/* What perf_event_paranoid and the caller's capabilities forbid. For the live machine only. */
#include "driver/driver.h"

#include <errno.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { CAPABILITY_VERSION_3 = 0x20080522, CAP_SYS_ADMIN = 21, CAP_PERFMON = 38 };

static unsigned int read_capabilities(void)
{
	struct {
		uint32_t version;
		int pid;
	} header = { CAPABILITY_VERSION_3, 0 };
	struct {
		uint32_t effective, permitted, inheritable;
	} data[2] = { 0 };

	if (syscall(SYS_capget, &header, data) || data[0].effective >> CAP_SYS_ADMIN & 1)
		return PPE_SYS_ADMIN | PPE_PERFMON;
	return data[1].effective >> (CAP_PERFMON - 32) & 1 ? PPE_PERFMON : 0;
}

bool ppe_has_privilege(const struct ppe_opening *opening, enum ppe_privilege privilege)
{
	struct ppe_target *target = opening->target;

	if (!target->checks_permissions)
		return true;
	if (!target->capabilities_read)
		target->capabilities = read_capabilities();
	target->capabilities_read = true;
	return target->capabilities & privilege;
}

bool ppe_may_count_kernel(const struct ppe_opening *opening)
{
	return !opening->target->checks_permissions || ppe_kernel(opening->call)->paranoid <= 1 ||
	       ppe_has_privilege(opening, PPE_PERFMON);
}

/* NULL if the level is at most `allowed`, or the caller is above the setting. */
static struct ppe_refusal *forbid_above(const struct ppe_opening *opening, int allowed,
					const char *what)
{
	int level = ppe_kernel(opening->call)->paranoid;
	struct ppe_refusal *refusal;

	if (level <= allowed || ppe_has_privilege(opening, PPE_PERFMON))
		return NULL;
	refusal = ppe_refuse(opening, PPE_CODE_PERMISSION, EACCES, "perf_event_paranoid is %d, %s",
			     level, what);
	refusal->help = ppe_sprintf(
		opening->call->arena,
		"run as root or with CAP_PERFMON, or: sysctl kernel.perf_event_paranoid=%d",
		allowed);
	return refusal;
}

/* perf_event_open(), perf_copy_attr(), perf_allow_kernel() */
struct ppe_refusal *ppe_check_paranoid(const struct ppe_opening *opening)
{
	const struct ppe_attr *attr = opening->attr;
	struct ppe_refusal *refusal;

	refusal = forbid_above(opening, 2,
			       "at which Debian's and Android's kernels refuse every event");
	if (refusal) {
		refusal->of_any_event = true;
		return refusal;
	}
	if (!attr->exclude_kernel)
		refusal = forbid_above(opening, 1, "which forbids counting in the kernel");
	if (refusal && !ppe_has_capability(opening, PPE_CAP_NO_EXCLUDE))
		ppe_with_remedy(refusal, PPE_SET_EXCLUDES, PPE_EXCLUDE_KERNEL);
	if (!refusal && attr->namespaces && !ppe_has_privilege(opening, PPE_PERFMON))
		refusal = ppe_refuse(opening, PPE_CODE_PERMISSION, EACCES,
				     "records of namespaces need CAP_PERFMON");
	if (!refusal && attr->sample_type & PPE_SAMPLE_PHYS_ADDR)
		refusal = forbid_above(opening, 1, "which forbids sampling physical addresses");
	if (!refusal && ppe_has_branch_stack(attr) &&
	    attr->branch_sample_type & PPE_BRANCH_LEVELS & ~PPE_BRANCH_USER)
		refusal = forbid_above(opening, 1, "which forbids sampling the kernel's branches");
	return refusal;
}

/* perf_allow_cpu() */
struct ppe_refusal *ppe_check_cpu_permission(const struct ppe_opening *opening)
{
	if (!opening->target->system_wide && opening->pmu->kind != PPE_PMU_UNCORE)
		return NULL;
	return ppe_check_whole_cpu_permission(opening);
}

struct ppe_refusal *ppe_check_whole_cpu_permission(const struct ppe_opening *opening)
{
	return forbid_above(opening, 0, "which forbids counting whole CPUs");
}
