/* The rewriter's passes in order, and the small ones: the caller's target, samplers and inherit. */
#include "base/limits.h"
#include "group/group.h"

#include <errno.h>

static void impose_mode(struct ppe_evlist *evlist)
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

static void throttle_frequency(struct ppe_evlist *evlist)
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
		ppe_throw(evlist->call.arena, EINVAL, "the list of CPUs '%s' is %s",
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

/*
 * Narrows each event to `options.cpus`. A group with no CPU left is dropped if a copy of it has
 * some.
 */
static void impose_cpus(struct ppe_evlist *evlist)
{
	const struct ppe_cpuset *cpus = read_cpus(evlist);
	struct ppe_map counted = { 0 };

	for (size_t i = 0; i < evlist->events.count; i++) {
		struct ppe_event *event = evlist->events.items[i];
		/*
		 * An uncore driver moves an event to the CPU that reads its package, so any CPU
		 * will do.
		 */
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

static void share_in_group(struct ppe_evlist *evlist, struct ppe_group group)
{
	const struct ppe_built_in *term = NULL;

	for (size_t i = 0; !term && i < group.count; i++)
		term = ppe_inherit_term(group.events[i]->written->terms);
	for (size_t i = 0; term && i < group.count; i++) {
		struct ppe_event *event = group.events[i];

		if (event->pmu->kind == PPE_PMU_TOOL || ppe_inherit_term(event->written->terms))
			continue;
		ppe_add_term(evlist->call.arena, event, *term);
		ppe_report(
			evlist->report, PPE_CODE_INHERIT_SHARED, term->span,
			"'%s' holds for the whole group: the kernel lets all of its members follow a task's children, or none",
			ppe_span_shown(evlist->call.arena, event->written->source, term->span));
	}
}

/* The kernel wants one `inherit` in a group, so a member's term goes to those that have none. */
static void share_inherit(struct ppe_evlist *evlist)
{
	for (struct ppe_group group = { 0 }; ppe_next_group(&evlist->events, &group);)
		if (group.count > 1)
			share_in_group(evlist, group);
}

struct ppe_event *ppe_sampler_of(const struct ppe_call *call, struct ppe_group written)
{
	struct ppe_group group = ppe_kernel_group(written);
	const struct ppe_event *leader = group.events[0];
	bool has_metrics = false;

	if (!((leader->modifiers.letters | written.events[0]->modifiers.letters) &
	      PPE_MOD_SAMPLE_READ))
		return NULL;
	for (size_t i = 0; i < group.count; i++)
		has_metrics |= group.events[i]->flags & PPE_EVENT_TOPDOWN_METRIC;
	/*
	 * slots above metrics, an AUX PMU and mem-loads-aux lead only to make the second member
	 * work.
	 */
	if (group.count > 1 &&
	    ((has_metrics && leader->flags & PPE_EVENT_TOPDOWN_SLOTS) ||
	     leader->pmu->kind == PPE_PMU_AUX || ppe_event_role(call, leader) & PPE_ROLE_AUXILIARY))
		return ppe_kernel_group((struct ppe_group){ group.events + 1, group.count - 1 })
			.events[0];
	return group.events[0];
}

static void set_period(struct ppe_evlist *evlist, struct ppe_event *event, double period)
{
	struct ppe_built_in term = { .term.name = "period", .id = PPE_TERM_PERIOD };

	term.term.number = period < 1 ? 1 : period < 0x1p63 ? (uint64_t)period : INT64_MAX;
	ppe_add_term(evlist->call.arena, event, term);
}

static uint64_t period_of(const struct ppe_event *event)
{
	struct ppe_attr attr;

	ppe_build_attr(event, &attr);
	return attr.freq ? 0 : attr.sample_period;
}

/* `ratio-to-prev` derives one period of a pair from the other. */
static void apply_ratio(struct ppe_evlist *evlist, struct ppe_event *previous,
			struct ppe_event *event)
{
	const struct ppe_built_in *term =
		ppe_find_term(event->written->terms, PPE_TERM_RATIO_TO_PREV);
	double ratio;

	if (!term || !ppe_parse_positive_real(term->term.text, &ratio) ||
	    !(previous->flags & event->flags & PPE_EVENT_SAMPLES))
		return;
	if (period_of(previous))
		set_period(evlist, event, (double)period_of(previous) * ratio);
	else if (period_of(event))
		set_period(evlist, previous, (double)period_of(event) / ratio);
}

static void choose_samplers(struct ppe_evlist *evlist)
{
	bool recording = evlist->options.flags & PPE_RECORD;
	struct ppe_group group = { 0 };

	while (ppe_next_group(&evlist->events, &group)) {
		struct ppe_event *sampler = ppe_sampler_of(&evlist->call, group);

		if (sampler)
			sampler->modifiers.letters |= PPE_MOD_SAMPLE_READ;
		for (size_t i = 0; (sampler || recording) && i < group.count; i++) {
			struct ppe_event *event = group.events[i];
			const struct ppe_built_in *rate = ppe_rate_term(event->written->terms);
			bool by_default =
				sampler ? event == sampler : !(event->flags & PPE_EVENT_ADDED);

			if ((rate ? rate->term.number != 0 : by_default) &&
			    event->pmu->kind != PPE_PMU_TOOL)
				event->flags |= PPE_EVENT_SAMPLES;
			if (i)
				apply_ratio(evlist, group.events[i - 1], event);
		}
	}
}

void ppe_finish_groups(struct ppe_evlist *evlist)
{
	struct ppe_events *events = &evlist->events;
	size_t kept = 0, leader = 0;

	for (size_t i = 0; i < events->count; i++) {
		struct ppe_event *event = events->items[i];

		if (event->flags & PPE_EVENT_DROPPED)
			continue;
		if (event->flags & PPE_EVENT_LEADS)
			leader = kept;
		event->leader = leader;
		events->items[kept++] = event;
	}
	events->count = kept;
	if (kept > PPE_MAX_EVENTS)
		ppe_report_limit(evlist->report, ppe_event_span(events->items[PPE_MAX_EVENTS]),
				 "events", PPE_MAX_EVENTS);
}

void ppe_pin_leaders(struct ppe_evlist *evlist)
{
	if (!evlist->attr_template || !evlist->attr_template->attr.pinned)
		return;
	for (struct ppe_group group = { 0 }; ppe_next_group(&evlist->events, &group);) {
		struct ppe_event *leader = ppe_kernel_group(group).events[0];

		if (leader->pmu->kind != PPE_PMU_TOOL)
			leader->modifiers.letters |= PPE_MOD_PINNED;
	}
}

void ppe_impose_options(struct ppe_evlist *evlist)
{
	if (evlist->options.flags & (PPE_ALL_USER | PPE_ALL_KERNEL))
		impose_mode(evlist);
	if (evlist->options.flags & PPE_THROTTLE)
		throttle_frequency(evlist);
}

void ppe_rewrite_groups(struct ppe_evlist *evlist)
{
	bool has_topdown;

	ppe_impose_options(evlist);
	if (!evlist->report->stopped)
		ppe_split_groups(evlist);
	if (evlist->report->stopped)
		return;
	has_topdown = ppe_rewrite_topdown(evlist);
	choose_samplers(evlist);
	share_inherit(evlist);
	if (has_topdown)
		ppe_check_topdown(evlist);
	if (evlist->options.cpus)
		impose_cpus(evlist);
	ppe_finish_groups(evlist);
	if (!evlist->is_for_plan)
		ppe_pin_leaders(evlist);
}
