#include "verdict/verdict.h"

/* The events of a group that reach the kernel, and their attrs. */
struct kernel_group {
	struct ppe_group events;
	struct ppe_member *members;
	size_t capacity;
};

void ppe_warn_of_one_core_type(struct ppe_evlist *evlist, const struct ppe_event *event)
{
	struct ppe_diag *diag =
		ppe_report_event(evlist, PPE_CODE_ONE_CORE_TYPE, event,
				 "'%s' names no PMU, so it counts on one core type only (%s)",
				 ppe_event_shown(evlist, event), event->pmu->name);

	if (event->definition->source == PPE_SOURCE_RAW)
		ppe_offer_core_pmus(evlist, diag, event);
}

/* With `cpus`, the group as it is opened on those CPUs alone. */
static void describe(struct ppe_arena *arena, struct ppe_group group, const struct ppe_cpuset *cpus,
		     struct kernel_group *out)
{
	if (group.count > out->capacity) {
		out->capacity = group.count;
		out->members = ppe_alloc(arena, group.count * sizeof(*out->members));
		out->events.events = PPE_NEW_ARRAY(arena, struct ppe_event *, group.count);
	}
	out->events.count = 0;
	for (size_t i = 0; i < group.count; i++) {
		if (group.events[i]->pmu->kind == PPE_PMU_TOOL ||
		    group.events[i]->flags & PPE_EVENT_LEFT_OUT ||
		    (cpus && !ppe_cpuset_overlaps(cpus, group.events[i]->cpus)))
			continue;
		ppe_describe_member(group.events[i], &out->members[out->events.count]);
		if (cpus)
			out->members[out->events.count].cpus = cpus;
		out->events.events[out->events.count++] = group.events[i];
	}
}

static void simulate_on(struct ppe_evlist *evlist, struct ppe_simulation *sim,
			struct ppe_group group, const struct ppe_cpuset *cpus,
			struct kernel_group *opened)
{
	struct ppe_open_errors open_errors;

	describe(evlist->call.arena, group, cpus, opened);
	if (!opened->events.count)
		return;
	open_errors = ppe_simulate_and_keep(sim, opened->members, opened->events.count);
	for (size_t i = 0; i < open_errors.count; i++) {
		ppe_report_open_error(evlist, sim, opened->events, &open_errors.items[i]);
		/* Even if the failure is certain, its fix takes the usual counters to be there. */
		if (open_errors.items[i].failure &&
		    sim->latest.group.counters.source == PPE_FACT_ASSUMED)
			open_errors.assumptions |= PPE_ASSUMPTION_FEWEST_COUNTERS;
	}
	if (open_errors.assumptions)
		ppe_state_assumptions(evlist, sim->latest.group.pmu, open_errors.assumptions);
}

/* Whether it is one AUX PMU over several kinds of core, which is a group on each of them. */
static bool spans_core_pmus(const struct ppe_evlist *evlist, struct ppe_group group)
{
	return evlist->options.flags & PPE_NO_SOFTWARE_COPIES && group.count > 1 &&
	       group.events[0]->pmu->kind == PPE_PMU_AUX && ppe_core_pmus(&evlist->call)->count > 1;
}

/* Some precise-only events count anyway, such as Goldmont's branches, so this is only a note. */
static void note_precise_only(struct ppe_evlist *evlist, const struct ppe_event *event)
{
	bool is_precise =
		event->flags & PPE_EVENT_SAMPLES &&
		(event->modifiers.precise || event->modifiers.letters & PPE_MOD_PRECISE_MAX ||
		 (event->attr_template && event->attr_template->attr.precise_ip));

	if (!is_precise && !event->verdict && !(event->flags & PPE_EVENT_STAYS_ZERO))
		ppe_report_event(
			evlist, PPE_CODE_PRECISE_ONLY, event,
			"the vendor defines '%s' only for precise sampling, so it may count nothing here",
			event->definition->name);
}

static void simulate_group(struct ppe_evlist *evlist, struct ppe_simulation *sim,
			   struct ppe_group group, struct kernel_group *opened)
{
	if (spans_core_pmus(evlist, group)) {
		const struct ppe_pmus *cores = ppe_core_pmus(&evlist->call);

		for (size_t i = 0; i < cores->count; i++)
			if (ppe_cpuset_overlaps(cores->items[i]->cpus, group.events[0]->cpus))
				simulate_on(evlist, sim, group, cores->items[i]->cpus, opened);
	} else {
		simulate_on(evlist, sim, group, NULL, opened);
	}
	for (size_t i = 0; i < group.count; i++) {
		const struct ppe_event *event = group.events[i];

		if (event->flags & PPE_EVENT_CORE_UNSAID && !ppe_is_refused_alone(event))
			ppe_warn_of_one_core_type(evlist, event);
		if (event->definition->precise_only)
			note_precise_only(evlist, event);
	}
}

/*
 * The kernel runs as many groups at once as fit, and fills the lowest counters first. So those of
 * `zero_without_kernel` come into use once the events together need more than the others.
 */
static void note_unreliable_counters(struct ppe_evlist *evlist)
{
	enum { FEWEST_RELIABLE = 4 };
	struct ppe_hw_counters counters = { 0 };
	const struct ppe_event *exposed = NULL;
	uint64_t fixed_taken = 0;
	int general = 0;

	for (size_t i = 0; evlist->events.count > FEWEST_RELIABLE && i < evlist->events.count;
	     i++) {
		const struct ppe_event *event = evlist->events.items[i];
		struct ppe_member member;
		uint64_t allowed;

		if (event->pmu->kind != PPE_PMU_CORE)
			continue;
		ppe_describe_member(event, &member);
		allowed = ppe_constraint_of(&evlist->call, &member, &counters).counters;
		if (counters.general && !counters.zero_without_kernel)
			return;
		if (allowed & counters.fixed & ~fixed_taken) {
			fixed_taken |= allowed & counters.fixed;
			continue;
		}
		general += !!(allowed & counters.general);
		if (member.attr.exclude_kernel && allowed & counters.zero_without_kernel)
			exposed = event;
	}
	if (!exposed ||
	    general <= __builtin_popcountll(counters.general & ~counters.zero_without_kernel))
		return;
	ppe_report_help(
		evlist->report,
		ppe_report_event(
			evlist, PPE_CODE_MAY_READ_ZERO, exposed,
			"these events need %s too, where LIKWID's users read 0 on this CPU for events that leave the kernel out",
			ppe_name_counters(evlist->call.arena, &counters,
					  counters.zero_without_kernel)),
		"count the kernel too, or count fewer events in one run");
}

/* KVM_SET_PMU_EVENT_FILTER lets an event open, and nothing in the guest shows the filter. */
static void note_event_filter(struct ppe_evlist *evlist)
{
	for (size_t i = 0; i < evlist->events.count; i++) {
		const struct ppe_event *event = evlist->events.items[i];

		if (event->pmu->kind != PPE_PMU_CORE || event->verdict)
			continue;
		if (ppe_platform(&evlist->call) == PPE_GUEST)
			ppe_report_help(
				evlist->report,
				ppe_report(
					evlist->report, PPE_CODE_MAY_BE_FILTERED,
					ppe_event_span(event),
					"this is a guest, and a hypervisor may filter hardware events so that they open and read 0"),
				"on AWS c7i, for one, the events of the L3 cache do");
		return;
	}
}

/*
 * Pinned groups are scheduled first. Breakpoints get their registers in opening order, pinned or
 * not.
 */
static bool goes_first(struct ppe_group group)
{
	const struct ppe_event *leader = ppe_kernel_group(group).events[0];

	return leader->modifiers.letters & PPE_MOD_PINNED && !leader->written->bp_type;
}

struct ppe_target ppe_target_of(const struct ppe_evlist *evlist)
{
	const uint64_t flags = evlist->options.flags;
	const bool is_caller = ppe_reader_is_live(&evlist->call.machine->reader) &&
			       !(flags & PPE_NO_PERMISSION_VERDICTS);

	return (struct ppe_target){ .system_wide = flags & PPE_SYSTEM_WIDE,
				    .task_only = flags & PPE_TASK_ONLY,
				    .opener = is_caller ? PPE_CALLER : PPE_ANYONE };
}

void ppe_add_verdicts(struct ppe_evlist *evlist, struct ppe_target target)
{
	struct ppe_simulation sim = ppe_start_simulation(&evlist->call, &target);
	struct ppe_member few_members[8];
	struct ppe_event *few_events[PPE_COUNT(few_members)];
	struct kernel_group opened = { { few_events, 0 }, few_members, PPE_COUNT(few_members) };

	for (int first = 1; first >= 0; first--)
		for (struct ppe_group group = { 0 }; ppe_next_group(&evlist->events, &group);)
			if (goes_first(group) == first)
				simulate_group(evlist, &sim, group, &opened);
	note_unreliable_counters(evlist);
	note_event_filter(evlist);
}

static bool is_refused(struct ppe_evlist *evlist, const struct ppe_event *event)
{
	struct ppe_target target = { 0 };
	const struct ppe_simulation sim = ppe_start_simulation(&evlist->call, &target);
	struct ppe_open_errors open_errors;
	struct ppe_member member;

	ppe_describe_member(event, &member);
	open_errors = ppe_simulate_open(&sim, &member, 1);
	for (size_t i = 0; i < open_errors.count; i++)
		if (open_errors.items[i].refusal->error && !open_errors.items[i].assumptions &&
		    open_errors.items[i].refusal->remedy.kind != PPE_REGROUP)
			return true;
	return false;
}

bool ppe_can_open(struct ppe_evlist *evlist, const struct ppe_event *event)
{
	struct ppe_event sampled = *event;

	sampled.flags |= PPE_EVENT_SAMPLES;
	return event->pmu->kind == PPE_PMU_TOOL || !is_refused(evlist, event) ||
	       !is_refused(evlist, &sampled);
}
