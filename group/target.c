#include "group/target.h"

#include "base/text.h"
#include "group/group.h"
#include "pmu/cores.h"
#include "pmu/kernel.h"

#include <errno.h>

void ppe_impose_mode(struct ppe_evlist *evlist)
{
	unsigned int mode = evlist->options.flags & PPE_ALL_USER ? PPE_MOD_USER : PPE_MOD_KERNEL;

	for (size_t i = 0; i < evlist->events.count; i++) {
		uint16_t *letters = &evlist->events.items[i]->modifiers.letters;

		/* perf leaves exclude_hv as it was. */
		if (!(*letters & PPE_MOD_LEVELS))
			*letters |= PPE_MOD_HYPERVISOR;
		*letters = (*letters & ~(PPE_MOD_USER | PPE_MOD_KERNEL)) | mode;
	}
}

void ppe_throttle_frequency(struct ppe_evlist *evlist)
{
	enum { USUAL_HIGHEST_RATE = 100000 };
	int setting = ppe_kernel(&evlist->call)->max_sample_rate,
	    highest = setting > 0 ? setting : USUAL_HIGHEST_RATE;

	struct ppe_attr *attr = evlist->attr_template ? &evlist->attr_template->attr : NULL;

	if (!attr || !attr->freq || attr->sample_period <= (uint64_t)highest)
		return;
	attr->sample_period = highest;
	ppe_report(evlist->report, PPE_CODE_THROTTLED, ppe_span_at(0),
		   "the frequency becomes %d, which is %s kernel.perf_event_max_sample_rate",
		   highest, setting > 0 ? "this machine's" : "the usual");
}

static const struct ppe_cpuset *read_cpus(struct ppe_evlist *evlist)
{
	const struct ppe_cpuset *online = ppe_online_cpus(&evlist->call), *cpus;
	const char *problem = "empty",
		   *shown = ppe_clipped(evlist->call.arena, evlist->options.cpus);

	cpus = ppe_cpuset_parse(evlist->call.arena, evlist->options.cpus, &problem);
	if (!cpus || !cpus->count)
		ppe_throw(evlist->call.arena->error_context, EINVAL, "the list of CPUs '%s' is %s",
			  ppe_escaped(evlist->call.arena, shown), problem);
	if (!online->unknown && !ppe_cpuset_within(cpus, online))
		ppe_report(evlist->report, PPE_CODE_OUTSIDE_CPUS, ppe_span_at(0),
			   "CPUs %s are asked for, and this machine has only %s online", shown,
			   online->text);
	return cpus;
}

static void **place_of(struct ppe_evlist *evlist, struct ppe_map *counted,
		       const struct ppe_event *event)
{
	return ppe_map_at(evlist->call.arena, counted,
			  (struct ppe_key){ .a = ppe_event_span(event).start });
}

static void drop_or_warn(struct ppe_evlist *evlist, struct ppe_map *counted, struct ppe_group group)
{
	bool has_copies = true;

	for (size_t i = 0; i < group.count; i++) {
		const struct ppe_event *event = group.events[i];

		if (*place_of(evlist, counted, event))
			continue;
		has_copies = false;
		if (!ppe_is_software_context(event->pmu) || group.count == 1)
			ppe_report(
				evlist->report, PPE_CODE_OUTSIDE_CPUS, ppe_event_span(event),
				"'%s' will not count: it is for CPUs %s, and only %s are asked for",
				ppe_event_shown(evlist, event), event->cpus->text,
				ppe_clipped(evlist->call.arena, evlist->options.cpus));
	}
	for (size_t i = 0; has_copies && i < group.count; i++)
		group.events[i]->flags |= PPE_EVENT_DROPPED;
}

void ppe_impose_cpus(struct ppe_evlist *evlist)
{
	const struct ppe_cpuset *cpus = read_cpus(evlist);
	struct ppe_map counted = { 0 };

	for (size_t i = 0; i < evlist->events.count; i++) {
		struct ppe_event *event = evlist->events.items[i];
		/* Such a driver moves an event to the CPU that reads its package. */
		const struct ppe_cpuset *left =
			event->pmu->kind == PPE_PMU_UNCORE ?
				cpus :
				ppe_cpuset_intersect(evlist->call.arena, event->cpus, cpus);

		if (ppe_cpuset_is_empty(left))
			continue;
		event->flags |= ppe_cpuset_equal(left, event->cpus) ? 0 : PPE_EVENT_OWN_CPUS;
		event->cpus = left;
		*place_of(evlist, &counted, event) = event;
	}
	for (struct ppe_group group = { 0 }; ppe_next_group(&evlist->events, &group);)
		if (!ppe_cpuset_overlaps(group.events[0]->cpus, cpus))
			drop_or_warn(evlist, &counted, group);
}
