#include "tests/unit/attrs.h"

#include "driver/registry.h"
#include "pmu/load.h"

#define CODE_NAME(id, name, severity) name,
static const char *const code_names[] = { PPE_CODES(CODE_NAME) };

struct ppe_judge judge;
static struct ppe_call call;

void use_machine(struct ppe_machine *machine)
{
	call = (struct ppe_call){ machine, scratch };
	judge = (struct ppe_judge){ .call = &call };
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

	return ppe_sprintf(scratch, "%zu %s %s%s", objection->member,
			   refusal->error ? ppe_errno_name(refusal->error) : "opens",
			   code_names[refusal->code], refusal->uncertain ? "?" : "");
}

const char *answer_to(const struct attempt *attempts, size_t count)
{
	static const char *const outcomes[] = {
		[PPE_FITS] = "opens",
		[PPE_DOES_NOT_FIT] = "does not fit",
		[PPE_FITS_WITHOUT_WATCHDOG] = "needs the watchdog's counter",
	};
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
	judge.breakpoints = 0;
	ppe_judge_group(&judge, members, count);
	return judge.objections.count ? objection_text(judge.objections.items) :
					outcomes[judge.fit.outcome];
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
	const struct ppe_refusal *refusal =
		judge.objections.count ? judge.objections.items[0].refusal : NULL;

	return refusal && refusal->remedy.kind == kind && refusal->remedy.value == value;
}
