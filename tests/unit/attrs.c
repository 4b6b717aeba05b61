#include "tests/unit/attrs.h"

#include "driver/driver.h"
#include "pmu/pmu.h"

#define CODE_NAME(id, name, severity) name,
static const char *const code_names[] = { PPE_CODES(CODE_NAME) };

struct ppe_simulation sim;
struct ppe_open_errors open_errors;
static struct ppe_call call;
static struct ppe_target target;

void use_machine(struct ppe_machine *machine)
{
	call = (struct ppe_call){ machine, scratch };
	sim = ppe_start_simulation(&call, &target);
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

static const char *open_error_text(const struct ppe_open_error *open_error)
{
	const struct ppe_refusal *refusal = open_error->refusal;
	static const char *const failures[] = {
		[PPE_TOO_MANY] = "does not fit",
		[PPE_BY_WATCHDOG] = "needs the watchdog's counter",
		[PPE_BY_ERRATUM] = "has half of the counters",
		[PPE_BY_PINNED] = "is starved",
		[PPE_BY_EXCLUSIVE] = "is shut out",
	};

	if (open_error->failure)
		return ppe_sprintf(scratch, "%s%s", failures[open_error->failure->cause],
				   open_error->assumptions ? "?" : "");
	return ppe_sprintf(scratch, "%zu %s %s%s", open_error->member,
			   refusal->error ? ppe_errno_name(refusal->error) : "opens",
			   code_names[refusal->code], open_error->assumptions ? "?" : "");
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
	sim.in_use = (struct ppe_in_use){ 0 };
	open_errors = ppe_simulate_and_keep(&sim, members, count);
	return open_errors.count ? open_error_text(open_errors.items) : "opens";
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
	const struct ppe_refusal *refusal = open_errors.count ? open_errors.items[0].refusal : NULL;

	return refusal && refusal->remedy.kind == kind && refusal->remedy.value == value;
}
