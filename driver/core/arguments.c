/*
 * What perf_event_open refuses in an attr or a call that a program made for itself. Of these
 * mistakes, an event string can make only that of `inherit`.
 */
#include "driver/core/simulate.h"

#include <errno.h>

enum { SAMPLE_TYPES = (1 << 25) - 1, READ_FORMATS = (1 << 5) - 1, BRANCH_TYPES = (1 << 20) - 1 };
enum { OPEN_FLAGS = 15, LARGEST_STACK = 65528 };

static struct ppe_refusal *refuse(const struct ppe_opening *opening, int error, const char *reason)
{
	return ppe_refuse(opening, PPE_CODE_CALL_REFUSED, error, "%s", reason);
}

static struct ppe_refusal *refuse_field(const struct ppe_opening *opening, const char *reason,
					enum ppe_attr_field_id field, uint64_t better)
{
	return ppe_with_field(refuse(opening, EINVAL, reason), field, better);
}

/* perf_copy_attr() */
static struct ppe_refusal *check_known_bits(const struct ppe_opening *opening)
{
	const struct ppe_attr *attr = opening->attr;

	if (attr->size && (attr->size < PPE_FIRST_ATTR_SIZE || attr->size > PPE_LARGEST_ATTR_SIZE))
		return ppe_with_field(
			refuse(opening, E2BIG, "size is not that of a struct perf_event_attr"),
			PPE_ATTR_OWN_SIZE, sizeof(*attr));
	if (attr->reserved_1 || attr->reserved_2)
		return refuse_field(opening, "reserved bits are set; was the attr zeroed first?",
				    attr->reserved_1 ? PPE_ATTR_RESERVED_1 : PPE_ATTR_RESERVED_2,
				    0);
	if (attr->sample_type & ~(uint64_t)SAMPLE_TYPES)
		return refuse_field(opening, "sample_type has a bit that the kernel does not know",
				    PPE_ATTR_SAMPLE_TYPE, attr->sample_type & SAMPLE_TYPES);
	if (attr->read_format & ~(uint64_t)READ_FORMATS)
		return refuse_field(opening, "read_format has a bit that the kernel does not know",
				    PPE_ATTR_READ_FORMAT, attr->read_format & READ_FORMATS);
	return NULL;
}

/* perf_copy_attr() */
static struct ppe_refusal *check_sample_contents(const struct ppe_opening *opening)
{
	const struct ppe_attr *attr = opening->attr;
	uint64_t type = attr->sample_type, branches = attr->branch_sample_type;

	if (ppe_has_branch_stack(attr) && branches & ~(uint64_t)BRANCH_TYPES)
		return refuse_field(opening,
				    "branch_sample_type has a bit that the kernel does not know",
				    PPE_ATTR_BRANCH_SAMPLE_TYPE, branches & BRANCH_TYPES);
	if (ppe_has_branch_stack(attr) && !(branches & ~(uint64_t)PPE_BRANCH_LEVELS))
		return refuse_field(
			opening,
			"branches are sampled, and branch_sample_type names no kind of branch",
			PPE_ATTR_BRANCH_SAMPLE_TYPE, branches | PPE_BRANCH_ANY);
	if (type & PPE_SAMPLE_REGS_USER && !attr->sample_regs_user)
		return refuse_field(opening,
				    "registers are sampled, and sample_regs_user names none",
				    PPE_ATTR_SAMPLE_TYPE, type & ~(uint64_t)PPE_SAMPLE_REGS_USER);
	if (type & PPE_SAMPLE_STACK_USER && attr->sample_stack_user & ~(uint32_t)LARGEST_STACK)
		return refuse_field(opening,
				    "sample_stack_user must be a multiple of 8, and below 65535",
				    PPE_ATTR_SAMPLE_STACK_USER,
				    attr->sample_stack_user > LARGEST_STACK ?
					    LARGEST_STACK :
					    attr->sample_stack_user & LARGEST_STACK);
	if (type & PPE_SAMPLE_REGS_INTR && !attr->sample_regs_intr)
		return refuse_field(opening,
				    "registers are sampled, and sample_regs_intr names none",
				    PPE_ATTR_SAMPLE_TYPE, type & ~(uint64_t)PPE_SAMPLE_REGS_INTR);
	if (type & PPE_SAMPLE_WEIGHT && type & PPE_SAMPLE_WEIGHT_STRUCT)
		return refuse_field(
			opening,
			"sample_type has both WEIGHT and WEIGHT_STRUCT, which share their place in a sample",
			PPE_ATTR_SAMPLE_TYPE, type & ~(uint64_t)PPE_SAMPLE_WEIGHT);
	return NULL;
}

/* perf_copy_attr() */
static struct ppe_refusal *check_flags_agree(const struct ppe_opening *opening)
{
	const struct ppe_attr *attr = opening->attr;

	if (attr->inherit_thread && !attr->inherit)
		return refuse_field(opening, "inherit_thread needs inherit", PPE_ATTR_INHERIT, 1);
	if (attr->remove_on_exec && attr->enable_on_exec)
		return refuse_field(opening, "an exec cannot both enable an event and remove it",
				    PPE_ATTR_ENABLE_ON_EXEC, 0);
	if (attr->sigtrap && !attr->remove_on_exec)
		return refuse_field(opening, "sigtrap needs remove_on_exec",
				    PPE_ATTR_REMOVE_ON_EXEC, 1);
	return NULL;
}

/* perf_event_open() */
struct ppe_refusal *ppe_check_inherit_agrees(const struct ppe_opening *opening)
{
	const struct ppe_member *leader = opening->siblings.leader;

	if (!leader || leader->attr.inherit == opening->attr->inherit)
		return NULL;
	return refuse_field(opening, "a member's inherit must be the same as its leader's",
			    PPE_ATTR_INHERIT, leader->attr.inherit);
}

/* perf_event_open(), perf_event_alloc() */
static struct ppe_refusal *check_target(const struct ppe_opening *opening)
{
	const struct ppe_arguments usual = { .pid = opening->target->system_wide ? -1 : 0 };
	const struct ppe_arguments *arguments =
		opening->member->arguments ? opening->member->arguments : &usual;
	bool cgroup = arguments->flags & PPE_FLAG_PID_CGROUP, task = ppe_is_for_task(arguments);

	if (arguments->flags & ~(uint64_t)OPEN_FLAGS)
		return refuse(opening, EINVAL,
			      "the flags argument has a bit that the kernel does not know");
	if (cgroup && (arguments->pid == -1 || arguments->cpu == -1))
		return refuse(
			opening, EINVAL,
			"a cgroup's event needs the cgroup's descriptor as its pid, and a CPU");
	if (task && ppe_check_inherit_agrees(opening))
		return ppe_check_inherit_agrees(opening);
	if (arguments->cpu < -1 || (arguments->cpu == -1 && !task))
		return refuse(
			opening, EINVAL,
			arguments->cpu == -1 ?
				"pid and cpu are both -1; to count every task, open the event once for each CPU" :
				"cpu is negative, and not -1");
	if (opening->attr->sigtrap && !task)
		return refuse(opening, EINVAL, "sigtrap needs a task to send the signal to");
	return NULL;
}

/* perf_event_alloc() */
static struct ppe_refusal *check_inherited_reads(const struct ppe_opening *opening)
{
	const struct ppe_attr *attr = opening->attr;

	if (!attr->inherit || !(attr->sample_type & PPE_SAMPLE_READ))
		return NULL;
	if (!ppe_has_linux(opening, 6, 12))
		return refuse_field(opening,
				    "before Linux 6.12, an inherited event cannot sample READ",
				    PPE_ATTR_INHERIT, 0);
	if (attr->sample_type & PPE_SAMPLE_TID)
		return NULL;
	return refuse_field(opening, "an inherited event that samples READ must sample TID too",
			    PPE_ATTR_SAMPLE_TYPE, attr->sample_type | PPE_SAMPLE_TID);
}

/* perf_event_set_clock() */
static struct ppe_refusal *check_clock(const struct ppe_opening *opening)
{
	enum { REALTIME = 0, MONOTONIC = 1, RAW = 4, BOOTTIME = 7, TAI = 11 };
	int clock = opening->attr->clockid;

	if (!opening->attr->use_clockid || clock == REALTIME || clock == MONOTONIC ||
	    clock == RAW || clock == BOOTTIME || clock == TAI)
		return NULL;
	return refuse_field(opening, "clockid is not a clock that can time samples",
			    PPE_ATTR_CLOCKID, MONOTONIC);
}

struct ppe_refusal *ppe_check_call_as_made(const struct ppe_opening *opening)
{
	static ppe_check *const checks[] = { check_known_bits,	    check_sample_contents,
					     check_flags_agree,	    check_target,
					     check_inherited_reads, check_clock };
	struct ppe_refusal *refusal = NULL;

	for (size_t i = 0; !refusal && i < PPE_COUNT(checks); i++)
		refusal = checks[i](opening);
	return refusal;
}

/* perf_event_open() */
struct ppe_refusal *ppe_check_beside_leader(const struct ppe_opening *opening)
{
	const struct ppe_arguments *own = opening->member->arguments;
	const struct ppe_member *leader = opening->siblings.leader;
	const struct ppe_attr *attr = opening->attr;

	if (!leader || !leader->arguments)
		return NULL;
	if (own->joins_member)
		return refuse(opening, EINVAL,
			      "group_fd is that of a member; it must be the leader's");
	if (attr->use_clockid != leader->attr.use_clockid)
		return refuse_field(opening, "a member must use its leader's clock",
				    PPE_ATTR_USE_CLOCKID, leader->attr.use_clockid);
	if (attr->use_clockid && attr->clockid != leader->attr.clockid)
		return refuse_field(opening, "a member must use its leader's clock",
				    PPE_ATTR_CLOCKID, (uint32_t)leader->attr.clockid);
	if (own->cpu != leader->arguments->cpu)
		return ppe_refuse(opening, PPE_CODE_CALL_REFUSED, EINVAL,
				  "a member must have its leader's cpu, which is %d and not %d",
				  leader->arguments->cpu, own->cpu);
	/* A pid of 0 may be the same task as any other but -1. */
	if (own->pid != leader->arguments->pid && !(own->flags & PPE_FLAG_PID_CGROUP) &&
	    ((own->pid && leader->arguments->pid) || own->pid == -1 ||
	     leader->arguments->pid == -1))
		return ppe_refuse(opening, PPE_CODE_CALL_REFUSED, EINVAL,
				  "a member must have its leader's pid, which is %d and not %d",
				  leader->arguments->pid, own->pid);
	return NULL;
}

static bool lacks_cpu(const struct ppe_cpuset *cpus, int cpu)
{
	return cpus && !cpus->unknown && ppe_cpuset_next(cpus, cpu - 1) != cpu;
}

/* perf_event_alloc(), perf_event_open(), x86_pmu_event_init(), armpmu_event_init() */
struct ppe_refusal *ppe_check_cpu_argument(const struct ppe_opening *opening)
{
	const struct ppe_call *call = opening->call;
	const struct ppe_cpuset *online = ppe_online_cpus(call), *possible = online;
	const struct ppe_arguments *arguments = opening->member->arguments;
	const char *text, *problem;

	if (arguments->cpu < 0)
		return NULL;
	if (lacks_cpu(online, arguments->cpu)) {
		text = ppe_read(call->arena, &call->machine->reader, PPE_AREA_CPUS, "possible")
			       .text;
		if (text)
			possible = ppe_cpuset_parse(call->arena, text, &problem);
		if (possible && ppe_cpuset_next(possible, arguments->cpu - 1) < 0)
			return ppe_refuse(opening, PPE_CODE_CALL_REFUSED, EINVAL,
					  "there is no CPU %d: this machine has %s", arguments->cpu,
					  possible->text);
		return arguments->pid != -1 ? NULL :
					      ppe_refuse(opening, PPE_CODE_CALL_REFUSED, ENODEV,
							 "CPU %d is offline", arguments->cpu);
	}
	if (opening->pmu->kind != PPE_PMU_CORE || !lacks_cpu(opening->pmu->cpus, arguments->cpu))
		return NULL;
	return ppe_refuse(opening, PPE_CODE_CALL_REFUSED, ENOENT,
			  "%s counts on CPUs %s, and not on CPU %d", opening->pmu->name,
			  opening->pmu->cpus->text, arguments->cpu);
}
