#include "driver/perf-core.h"

#include "driver/driver.h"
#include "driver/permission.h"
#include "pmu/kernel.h"
#include "pmu/load.h"
#include "pmu/match.h"

#include <errno.h>

/* perf_init_event(). In Linux 6.1 the software PMU's number was passed over. */
static struct ppe_refusal *check_named_pmu(const struct ppe_opening *opening)
{
	const struct ppe_call *call = opening->call;
	uint32_t named = ppe_extended_type(opening->attr);
	const struct ppe_pmu *other =
		named && named != opening->pmu->type ? ppe_pmu_of_type(call, named) : NULL;

	/* That there is no core PMU at all is the more useful thing to say. */
	if (!other || !ppe_pmu_exists(opening->pmu) ||
	    (other == call->machine->software && !ppe_kernel_is_at_least(call, 6, 6)))
		return NULL;
	return ppe_refuse(opening, PPE_CODE_NO_PMU, ENOENT,
			  "config bits 32-63 name %s, which counts no generic event", other->name);
}

/* perf_try_init_event() */
static struct ppe_refusal *check_no_exclude(const struct ppe_opening *opening)
{
	if (!(opening->driver->capabilities & PPE_CAP_NO_EXCLUDE))
		return NULL;
	return ppe_refuse_excludes(opening, PPE_EXCLUDE_ANY, EINVAL);
}

/* perf_event_open() gives EOPNOTSUPP for a PMU with no interrupt; some drivers refuse sooner. */
static struct ppe_refusal *check_sampling(const struct ppe_opening *opening)
{
	struct ppe_refusal *refusal;

	if (!opening->attr->sample_period || !opening->driver->sampling_error)
		return NULL;
	refusal = ppe_refuse(opening, PPE_CODE_SAMPLING_REFUSED, opening->driver->sampling_error,
			     "%s counts, but cannot sample",
			     ppe_family_name(opening->call, opening->pmu));
	refusal->help =
		"count it, as perf stat does; msr events can also be read by a sampling leader: "
		"{cycles,msr/tsc/}:S";
	return refusal;
}

/* perf_event_open() */
static struct ppe_refusal *check_leader_only(const struct ppe_opening *opening)
{
	if (!opening->siblings.leader || !(opening->attr->pinned || opening->attr->exclusive))
		return NULL;
	return ppe_with_remedy(
		ppe_refuse_for(opening, PPE_CODE_MEMBER_PINNED, EINVAL, PPE_CAUSE_MEMBER_PINNED),
		PPE_UNPIN, 0);
}

/* perf_event_open(), exclusive_event_installable() */
static struct ppe_refusal *check_one_pmu(const struct ppe_opening *opening)
{
	const struct ppe_pmu *pmu = opening->pmu;
	const struct ppe_pmu *earlier =
		pmu->kind == PPE_PMU_AUX ? opening->siblings.tracer : opening->siblings.hardware;
	struct ppe_refusal *refusal;

	if (earlier == pmu && opening->driver->second_event_error)
		return ppe_refuse(opening, PPE_CODE_GROUP_REFUSED,
				  opening->driver->second_event_error,
				  "%s runs one event at a time", pmu->name);
	if (!earlier || earlier == pmu || ppe_is_software_context(pmu))
		return NULL;
	refusal = ppe_refuse_for(opening, PPE_CODE_GROUP_REFUSED, EINVAL, PPE_CAUSE_SECOND_PMU);
	refusal->other_pmu = earlier;
	return ppe_with_remedy(refusal, PPE_REGROUP, 0);
}

/* perf_get_aux_event() */
static struct ppe_refusal *check_aux_leader(const struct ppe_opening *opening)
{
	enum { START_PAUSED = 1 };
	const struct ppe_siblings *siblings = &opening->siblings;
	const struct ppe_member *leader = siblings->leader ? siblings->leader : opening->member;
	const struct ppe_attr *attr = opening->attr;

	if (attr->aux_output &&
	    (!siblings->leader || !(siblings->leader_driver->capabilities & PPE_CAP_AUX_OUTPUT) ||
	     !(attr->precise_ip || opening->member->seeks_precision)))
		return ppe_refuse(
			opening, PPE_CODE_GROUP_REFUSED, EINVAL,
			"aux-output needs a precise event in a group that intel_pt leads");
	if ((attr->aux_sample_size || attr->aux_action > START_PAUSED) &&
	    leader->pmu->kind != PPE_PMU_AUX)
		return ppe_refuse(
			opening, PPE_CODE_GROUP_REFUSED, EINVAL,
			"sampling, pausing or resuming a trace needs a tracer as the group's leader");
	return NULL;
}

struct ppe_refusal *ppe_check_before_driver(const struct ppe_opening *opening)
{
	struct ppe_refusal *refusal = NULL;

	if (opening->target->checks_permissions)
		refusal = ppe_check_paranoid(opening);
	if (!refusal && opening->target->checks_permissions)
		refusal = ppe_check_sample_rate(opening);
	return refusal ? refusal : check_named_pmu(opening);
}

struct ppe_refusal *ppe_check_after_driver(const struct ppe_opening *opening)
{
	struct ppe_refusal *refusal = check_no_exclude(opening);

	if (!refusal)
		refusal = check_sampling(opening);
	if (!refusal && opening->target->checks_permissions)
		refusal = ppe_check_cpu_permission(opening);
	if (!refusal)
		refusal = check_leader_only(opening);
	if (!refusal)
		refusal = check_one_pmu(opening);
	return refusal ? refusal : check_aux_leader(opening);
}
