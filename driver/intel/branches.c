/* Events that record branches, in the LBR or the BTS: arch/x86/events/intel/lbr.c and core.c. */
#include "driver/intel/intel.h"

#include <errno.h>

enum { USER_AND_KERNEL = PPE_BRANCH_USER | PPE_BRANCH_KERNEL };

/* The bits of the LBR's filter, above those for the two levels. */
enum {
	CONDITIONAL = 1 << 2,
	DIRECT_CALL = 1 << 3,
	INDIRECT_CALL = 1 << 4,
	RETURN = 1 << 5,
	INDIRECT_JUMP = 1 << 6,
	DIRECT_JUMP = 1 << 7,
	FAR = 1 << 8,
	EVERY_BRANCH = 0x1fc,
	CALL_STACK = 1 << 9,
	NO_INFO = 1 << 10,
};

static unsigned int counted_levels(const struct ppe_attr *attr)
{
	return (attr->exclude_user ? 0 : PPE_BRANCH_USER) |
	       (attr->exclude_kernel ? 0 : PPE_BRANCH_KERNEL);
}

static bool fixes_skid_with_lbr(const struct ppe_opening *opening)
{
	return opening->attr->precise_ip > 1 && ppe_intel_has(opening, PPE_SKID_NEEDS_LBR);
}

/* As perf_copy_attr() and x86_pmu_hw_config() complete it. */
static uint64_t branch_type(const struct ppe_opening *opening)
{
	const struct ppe_attr *attr = opening->attr;
	uint64_t type = attr->branch_sample_type;

	if (!ppe_has_branch_stack(attr))
		return fixes_skid_with_lbr(opening) ? PPE_BRANCH_ANY | counted_levels(attr) : type;
	return type & PPE_BRANCH_LEVELS ? type : type | counted_levels(attr);
}

/* intel_pmu_needs_branch_stack() */
static bool needs_lbr(const struct ppe_attr *attr, uint64_t type)
{
	return type & ~(uint64_t)(PPE_BRANCH_LEVELS | PPE_BRANCH_COUNTERS) &&
	       (attr->sample_period || !(attr->sample_type & PPE_SAMPLE_READ));
}

static bool uses_lbr(const struct ppe_opening *opening)
{
	return needs_lbr(opening->attr, branch_type(opening));
}

/* intel_pmu_has_bts() */
bool ppe_intel_uses_bts(const struct ppe_opening *opening)
{
	const struct ppe_attr *attr = opening->attr;

	return attr->sample_period == 1 && !attr->freq && !attr->exclude_host &&
	       (opening->raw.config & PPE_INTEL_EVENT_AND_UMASK) == PPE_INTEL_BRANCHES;
}

/* For x86_add_exclusive(), a core event that uses the BTS counts as one that uses the LBR. */
unsigned int ppe_intel_branch_role(const struct ppe_opening *opening)
{
	return uses_lbr(opening) || ppe_intel_uses_bts(opening) ? PPE_ROLE_LBR : 0;
}

/* precise_br_compat() */
struct ppe_refusal *ppe_intel_check_skid_branches(const struct ppe_opening *opening)
{
	if (!fixes_skid_with_lbr(opening) ||
	    (branch_type(opening) & (PPE_BRANCH_ANY | USER_AND_KERNEL)) ==
		    (PPE_BRANCH_ANY | counted_levels(opening->attr)))
		return NULL;
	return ppe_with_remedy(
		ppe_refuse(
			opening, PPE_CODE_BRANCH_STACK_REFUSED, EOPNOTSUPP,
			"above precision 1 this CPU reads the last branch, so it must record every branch"),
		PPE_SET_PRECISE_IP, 1);
}

/* intel_pmu_bts_config() */
struct ppe_refusal *ppe_intel_check_bts(const struct ppe_opening *opening)
{
	struct ppe_remedy remedy = { .kind = PPE_NO_REMEDY };
	struct ppe_refusal *refusal;
	const char *problem;

	if (!ppe_intel_uses_bts(opening))
		return NULL;
	if (!ppe_cpu_flag(opening->call, "bts")) {
		problem = "this CPU lacks";
	} else if (!opening->attr->exclude_kernel) {
		problem = "works only in user mode";
		remedy = (struct ppe_remedy){ .kind = PPE_SET_EXCLUDES,
					      .value = PPE_EXCLUDE_KERNEL };
	} else if (opening->attr->precise_ip) {
		problem = "takes no 'p'";
		remedy.kind = PPE_SET_PRECISE_IP;
	} else {
		return ppe_x86_check_exclusive(opening);
	}
	refusal = ppe_refuse(opening, PPE_CODE_SAMPLING_REFUSED, EOPNOTSUPP,
			     "branches with a period of 1 go to the branch trace store, which %s",
			     problem);
	refusal->remedy = remedy;
	return refusal;
}

static unsigned int logging_counters(const struct ppe_opening *opening)
{
	return ppe_pmu_capability(opening->call, opening->pmu, "branch_counter_nr", false, 0);
}

/*
 * intel_pmu_hw_config() reads any leader's hw.flags. In Linux 6.12, a clock leader's hrtimer
 * overlays them.
 */
static bool leader_records_branches(const struct ppe_opening *opening)
{
	enum { TASK_CLOCK = 1 };
	const struct ppe_attr *leader = &opening->group[0].attr;

	if (leader->type == PPE_TYPE_SOFTWARE)
		return leader->config <= TASK_CLOCK && leader->sample_period &&
		       !ppe_follows(opening, PPE_LINUX_7_3);
	return opening->group[0].pmu == opening->pmu &&
	       needs_lbr(leader, leader->branch_sample_type);
}

/* intel_pmu_hw_config() */
struct ppe_refusal *ppe_intel_check_branch_counters(const struct ppe_opening *opening)
{
	const char *reason = NULL;
	uint64_t types = 0;

	if (!ppe_intel_logs_counts(opening->attr))
		return NULL;
	for (size_t i = 0; i <= opening->index; i++)
		types |= opening->group[i].attr.branch_sample_type;
	if (!logging_counters(opening))
		reason = "this CPU logs no counts with its branches";
	else if (opening->attr->config & ~PPE_INTEL_EVENT_AND_UMASK & UINT32_MAX ||
		 (!ppe_is_generic_type(opening->attr->type) && opening->attr->config >> 32))
		reason = "a count is logged with branches only for a plain event and umask";
	else if (types & PPE_BRANCH_CALL_STACK)
		reason = "counts are not logged with a call stack";
	else if (!leader_records_branches(opening))
		reason = "to log counts with branches, the group's leader must record branches";
	return reason ? ppe_refuse(opening, PPE_CODE_BRANCH_STACK_REFUSED, EINVAL, "%s", reason) :
			NULL;
}

/* intel_pmu_setup_lbr_filter() */
struct ppe_refusal *ppe_intel_check_lbr(const struct ppe_opening *opening)
{
	enum {
		NOT_WITH_CALL_STACK = PPE_BRANCH_ANY | PPE_BRANCH_ANY_CALL | PPE_BRANCH_ANY_RETURN |
				      PPE_BRANCH_IND_CALL | PPE_BRANCH_TRANSACTIONS |
				      PPE_BRANCH_COND
	};
	uint64_t type = branch_type(opening);
	struct ppe_refusal *refusal;

	if (!needs_lbr(opening->attr, type))
		return NULL;
	refusal = ppe_x86_refuse_without_lbr(opening);
	if (refusal)
		return refusal;
	if (type & PPE_BRANCH_CALL_STACK && !ppe_intel_has(opening, PPE_LBR_CALL_STACK))
		return ppe_refuse(opening, PPE_CODE_BRANCH_STACK_REFUSED, EOPNOTSUPP,
				  "the LBR keeps a call stack only from Haswell and Goldmont on");
	if (type & PPE_BRANCH_CALL_STACK && type & NOT_WITH_CALL_STACK)
		return ppe_refuse(opening, PPE_CODE_BRANCH_STACK_REFUSED, EINVAL,
				  "the LBR keeps either a call stack or other branches");
	return ppe_x86_check_exclusive(opening);
}

/* intel_pmu_setup_hw_lbr_filter() */
static uint64_t filter_of(const struct ppe_opening *opening)
{
	static const struct {
		uint16_t type, fine, coarse;
	} filters[] = {
		{ PPE_BRANCH_ANY, EVERY_BRANCH, EVERY_BRANCH },
		{ PPE_BRANCH_ANY_CALL, DIRECT_CALL | INDIRECT_CALL | FAR,
		  EVERY_BRANCH & ~(CONDITIONAL | RETURN) },
		{ PPE_BRANCH_ANY_RETURN, RETURN | FAR, RETURN | FAR | DIRECT_JUMP | INDIRECT_JUMP },
		{ PPE_BRANCH_IND_CALL, INDIRECT_CALL, INDIRECT_CALL | INDIRECT_JUMP },
		{ PPE_BRANCH_COND, CONDITIONAL, CONDITIONAL },
		{ PPE_BRANCH_CALL_STACK, DIRECT_CALL | INDIRECT_CALL | RETURN | CALL_STACK, 0 },
		{ PPE_BRANCH_IND_JUMP, INDIRECT_JUMP, INDIRECT_JUMP },
		{ PPE_BRANCH_CALL, DIRECT_CALL, 0 },
	};
	uint64_t type = branch_type(opening), filter = type & USER_AND_KERNEL;
	bool coarse = ppe_intel_has(opening, PPE_COARSE_LBR_FILTER);

	for (size_t i = 0; i < PPE_COUNT(filters); i++)
		if (type & filters[i].type)
			filter |= coarse ? filters[i].coarse : filters[i].fine;
	/* Without IA32_PERF_CAPABILITIES, as in some guests, the LBR has the oldest format. */
	if (type & PPE_BRANCH_NO_FLAGS && type & PPE_BRANCH_NO_CYCLES &&
	    ppe_cpu_flag(opening->call, "pdcm") &&
	    (ppe_intel_has(opening, PPE_LBR_INFO_IN_FILTER) ||
	     (ppe_intel_has(opening, PPE_LBR_INFO2_IN_FILTER) &&
	      ppe_follows(opening, PPE_LINUX_6_1))))
		filter |= NO_INFO;
	return filter;
}

struct ppe_register_need ppe_intel_branch_filter_need(const struct ppe_opening *opening)
{
	static const char kind[] = "branch filter";

	if (!uses_lbr(opening))
		return (struct ppe_register_need){ 0 };
	return (struct ppe_register_need){ kind, filter_of(opening), .count = 1, .tries = 1 };
}

void ppe_intel_constrain_branches(const struct ppe_opening *opening,
				  struct ppe_event_constraint *constraint)
{
	if (ppe_intel_logs_counts(opening->attr))
		constraint->counters &= ppe_general_counters(logging_counters(opening));
}
