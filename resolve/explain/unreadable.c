#include "resolve/explain/unreadable.h"

#include "pmu/cores.h"
#include "pmu/load.h"
#include "pmu/sysfs-events.h"

#include <errno.h>

static bool has_unreadable_events(const struct ppe_call *call, struct ppe_pmu *pmu)
{
	return !ppe_sysfs_event_count(call, pmu) && pmu->events_error &&
	       pmu->events_error != ENOENT;
}

static const void *list_unreadable(const struct ppe_call *call, void *unused)
{
	struct ppe_pmus *found = PPE_NEW(call->arena, struct ppe_pmus);

	(void)unused;
	for (size_t i = 0; i < call->machine->pmus.count; i++)
		if (has_unreadable_events(call, call->machine->pmus.items[i]))
			PPE_PUSH(call->arena, found, call->machine->pmus.items[i]);
	return found;
}

void ppe_warn_of_unreadable_pmu(struct ppe_job *job, struct ppe_span span, struct ppe_pmu *pmu)
{
	struct ppe_arena *arena = job->call.arena;

	ppe_pmu_load(&job->call, pmu);
	if (pmu->problem)
		ppe_report(job->report, PPE_CODE_PMU_UNREADABLE, span, "%s is left out: %s",
			   pmu->name, pmu->problem);
	else if (has_unreadable_events(&job->call, pmu))
		ppe_report(job->report, PPE_CODE_PMU_UNREADABLE, span,
			   "the events of %s may be left out: %s", pmu->name,
			   ppe_file_problem(arena, PPE_AREA_PMUS,
					    ppe_path(arena, pmu->name, "events", NULL),
					    pmu->events_error));
}

static bool reaches(const struct ppe_job *job, size_t first, const struct ppe_pmu *pmu)
{
	for (size_t i = first; i < job->evlist->events.count; i++)
		if (job->evlist->events.items[i]->pmu == pmu)
			return true;
	return false;
}

void ppe_warn_of_unsearched_pmus(struct ppe_job *job, size_t first)
{
	const struct ppe_call *call = &job->call;
	const struct ppe_event *event = job->evlist->events.items[first];
	/* A generic or vendor name needs no events folder, but may be for every core PMU. */
	const struct ppe_pmus *pmus =
		event->definition->source == PPE_SOURCE_SYSFS ?
			ppe_cached(call, &call->machine->cache, list_unreadable, NULL) :
			ppe_pmus_that_may_be_cores(call);

	for (size_t i = 0; i < pmus->count; i++)
		if (!reaches(job, first, pmus->items[i]))
			ppe_warn_of_unreadable_pmu(job, ppe_event_span(event), pmus->items[i]);
}
