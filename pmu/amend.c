#include "pmu/amend.h"

#include "pmu/cores.h"
#include "pmu/discover.h"
#include "pmu/load.h"

#include <errno.h>
#include <stdlib.h>

static void forget_cpus(const struct ppe_call *call, const struct ppe_amendments *amendments,
			struct ppe_pmu *pmu)
{
	const char *given = ppe_snapshot_read(call->arena, &amendments->files, PPE_AREA_PMUS,
					      ppe_path(call->arena, pmu->name, "cpus", NULL))
				    .text;

	ppe_pmu_load(call, pmu);
	if (given ? *given : !amendments->cpus_unknown)
		return;
	if (given || pmu->kind == PPE_PMU_UNCORE ||
	    (pmu->kind == PPE_PMU_CORE && ppe_core_pmus(call)->count > 1))
		pmu->cpus = &ppe_unknown_cpus;
	else
		pmu->cpus = ppe_online_cpus(call);
	pmu->cpus_problem = NULL;
}

void ppe_amend_machine(struct ppe_call *call, const struct ppe_amendments *amendments)
{
	struct ppe_machine *base = call->machine, *machine = calloc(1, sizeof(*machine));
	const struct ppe_call own = { machine, machine ? &machine->arena : NULL };

	if (!machine)
		ppe_throw(call->arena->error_context, ENOMEM, "out of memory");
	pthread_mutex_init(&machine->lock, NULL);
	atomic_init(&machine->references, 1);
	machine->base = base;
	call->machine = machine;

	machine->reader = base->reader;
	machine->reader.amendments = &amendments->files;
	machine->table = base->table;
	machine->drivers = base->drivers;
	machine->cpuid_override = amendments->cpuid ? amendments->cpuid : base->cpuid_override;
	machine->cpus_unknown = amendments->cpus_unknown;

	machine->arena.error_context = call->arena->error_context;
	ppe_machine_find_pmus(&own, "the log's machine");
	for (size_t i = 0; i < machine->pmus.count; i++)
		forget_cpus(&own, amendments, machine->pmus.items[i]);
	machine->arena.error_context = NULL;
}
