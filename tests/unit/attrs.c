#include "tests/unit/attrs.h"

#include "driver/registry.h"
#include "pmu/load.h"

#define CODE_NAME(id, name, severity) name,
static const char *const code_names[] = { PPE_CODES(CODE_NAME) };

struct ppe_judge judge;
struct ppe_objections objections;
static struct ppe_call call;
static struct ppe_target target;

void use_machine(struct ppe_machine *machine)
{
	call = (struct ppe_call){ machine, scratch };
	judge = (struct ppe_judge){ .call = &call, .target = &target };
	target = (struct ppe_target){ 0 };
}

struct ppe_pmu *loaded_pmu(const char *name)
{
	struct ppe_pmu *pmu = ppe_pmu_named(call.machine, name);

	CU_ASSERT_PTR_NOT_NULL_FATAL(pmu);
	ppe_pmu_load(&call, pmu);
	return pmu;
}

const struct ppe_driver *driver_of(const char *pmu)
{
	return ppe_driver_of(&call, loaded_pmu(pmu));
}

static const char *objection_text(const struct ppe_objection *objection)
{
	const struct ppe_refusal *refusal = objection->refusal;
	static const char *const misfits[] = {
		[PPE_TOO_MANY] = "does not fit",
		[PPE_BY_WATCHDOG] = "needs the watchdog's counter",
		[PPE_BY_ERRATUM] = "has half of the counters",
		[PPE_BY_PINNED] = "is starved",
		[PPE_BY_EXCLUSIVE] = "is shut out",
	};

	if (objection->misfit)
		return ppe_sprintf(scratch, "%s%s", misfits[objection->misfit->cause],
				   objection->doubts ? "?" : "");
	return ppe_sprintf(scratch, "%zu %s %s%s", objection->member,
			   refusal->error ? ppe_errno_name(refusal->error) : "opens",
			   code_names[refusal->code], objection->doubts ? "?" : "");
}

const char *answer_to(const struct attempt *attempts, size_t count)
{
	struct ppe_member *members = PPE_NEW_ARRAY(scratch, struct ppe_member, count);

	for (size_t i = 0; i < count; i++) {
		struct ppe_pmu *pmu = loaded_pmu(attempts[i].pmu);

		members[i] = (struct ppe_member){ .attr = attempts[i].attr,
						  .pmu = pmu,
						  .cpus = pmu->cpus,
						  .tracepoint = attempts[i].tracepoint };
		if (!attempts[i].generic)
			members[i].attr.type = pmu->type;
	}
	judge.in_use = (struct ppe_in_use){ 0 };
	objections = ppe_judge_group(&judge, members, count);
	return objections.count ? objection_text(objections.items) : "opens";
}

const char *answer_to_copies(struct attempt attempt, size_t count)
{
	struct attempt *copies = PPE_NEW_ARRAY(scratch, struct attempt, count);

	for (size_t i = 0; i < count; i++)
		copies[i] = attempt;
	return answer_to(copies, count);
}

bool remedy_is(enum ppe_remedy_kind kind, unsigned int value)
{
	const struct ppe_refusal *refusal = objections.count ? objections.items[0].refusal : NULL;

	return refusal && refusal->remedy.kind == kind && refusal->remedy.value == value;
}
