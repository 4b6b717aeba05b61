/* A plan from its requests to its summary. */
#include "plan/plan.h"

#include "base/limits.h"
#include "group/group.h"

struct ppe_plan *ppe_start_plan(struct ppe_evlist *evlist, const struct ppe_string *string)
{
	struct ppe_plan *plan = PPE_NEW(evlist->call.arena, struct ppe_plan);

	*plan = (struct ppe_plan){ .evlist = evlist, .text.arena = evlist->call.arena };
	ppe_append_bytes(&plan->text, string->text, string->span.end);
	/* Copies of a software event would need names of their own, and adding up again. */
	evlist->options.flags |= PPE_NO_SOFTWARE_COPIES;
	evlist->is_for_plan = true;
	return plan;
}

struct ppe_span ppe_add_line(struct ppe_plan *plan, const char *line)
{
	struct ppe_buffer *text = &plan->text;
	size_t length = strnlen(line, PPE_MAX_TEXT_BYTES);

	if (text->length + length >= PPE_MAX_TEXT_BYTES) {
		ppe_report_limit(plan->evlist->report, ppe_span_at(0), "bytes of event text",
				 PPE_MAX_TEXT_BYTES);
		return ppe_span_at(0);
	}
	ppe_append_item(text, "\n", line);
	return (struct ppe_span){ text->length - length, text->length };
}

struct ppe_request *ppe_add_request(struct ppe_plan *plan, enum ppe_request_kind kind,
				    struct ppe_span span)
{
	struct ppe_request *request = PPE_NEW(plan->evlist->call.arena, struct ppe_request);

	request->kind = kind;
	request->span = span;
	PPE_PUSH(plan->evlist->call.arena, &plan->requests, request);
	return request;
}

/* The rewriter has made a group on each uncore instance, and they are one request again. */
static bool continues(const struct ppe_request *request, const struct ppe_event *leader)
{
	return request && request->span.start == ppe_group_span(leader).start &&
	       leader->pmu->kind == PPE_PMU_UNCORE &&
	       request->events.items[0]->pmu->kind == PPE_PMU_UNCORE;
}

void ppe_request_groups(struct ppe_plan *plan, enum ppe_request_kind kind)
{
	const struct ppe_events events = plan->evlist->events;
	struct ppe_request *request = NULL;

	plan->evlist->events = (struct ppe_events){ 0 };
	for (struct ppe_group group = { 0 }; ppe_next_group(&events, &group);) {
		if (!continues(request, group.events[0]))
			request = ppe_add_request(plan, kind, ppe_group_span(group.events[0]));
		for (size_t i = 0; i < group.count; i++)
			PPE_PUSH(plan->evlist->call.arena, &request->events, group.events[i]);
	}
}

void ppe_make_plan(struct ppe_plan *plan)
{
	static const struct ppe_fill_rules rules = { .packs = true, .worst_fit = PPE_FITS };

	ppe_make_contexts(plan);
	ppe_fill_contexts(plan, &rules);
	if (plan->evlist->is_for_region)
		ppe_join_software_events(plan);
	ppe_add_planned_events(plan, !plan->evlist->is_for_region);
	ppe_pin_leaders(plan->evlist);
}

/* The groups that open, as the scheduler takes them. */
struct open_groups {
	struct ppe_event *const *events; /* the evlist's */
	PPE_VECTOR(struct ppe_sched_group) groups;
	PPE_VECTOR(struct ppe_range) ranges; /* by group: its events */
	PPE_VECTOR(struct ppe_member) members;
	PPE_VECTOR(size_t) indexes; /* by member: its event */
};

bool ppe_is_opened_one_by_one(struct ppe_group group)
{
	bool is_too_large = false;

	for (size_t i = 0; i < group.count; i++) {
		if (ppe_is_refused_alone(group.events[i]))
			return false;
		is_too_large |= !!group.events[i]->verdict;
	}
	return is_too_large && group.events[0]->modifiers.letters & PPE_MOD_WEAK;
}

static bool is_refused(struct ppe_group group)
{
	for (size_t i = 0; i < group.count; i++) {
		const struct ppe_diag *verdict = group.events[i]->verdict;

		if (verdict && verdict->public.error_number &&
		    verdict->code != PPE_CODE_PERMISSION &&
		    !(i && group.events[i]->flags & PPE_EVENT_LEFT_OUT))
			return true;
	}
	return false;
}

/*
 * The group as it is opened for one hardware PMU, or for none. Each `member` becomes an event's
 * index.
 */
static void add_open_group(const struct ppe_call *call, struct open_groups *open,
			   struct ppe_group group, const struct ppe_pmu *pmu)
{
	const size_t leader = group.events - open->events;
	struct ppe_sched_group sched = { .cpus = group.events[0]->cpus };
	struct ppe_member member;

	open->members.count = open->indexes.count = 0;
	for (size_t i = 0; pmu && i < group.count; i++) {
		const struct ppe_event *event = group.events[i];

		if (ppe_is_uncounted(event) || event->flags & PPE_EVENT_LEFT_OUT ||
		    (event->pmu != pmu && !ppe_is_software_context(event->pmu)))
			continue;
		ppe_describe_member(event, &member);
		PPE_PUSH(call->arena, &open->members, member);
		PPE_PUSH(call->arena, &open->indexes, leader + i);
	}
	if (open->members.count)
		sched = ppe_sched_group_of(call, open->members.items, open->members.count);
	for (size_t i = 0; i < sched.constraints.count; i++)
		sched.constraints.items[i].member =
			open->indexes.items[sched.constraints.items[i].member];
	PPE_PUSH(call->arena, &open->groups, sched);
	PPE_PUSH(call->arena, &open->ranges, ((struct ppe_range){ leader, leader + group.count }));
}

/* An AUX PMU may lead the members of several core PMUs, and is then a group on each. */
static void add_open_groups(const struct ppe_call *call, struct open_groups *open,
			    struct ppe_group group)
{
	const size_t first = open->groups.count;

	for (size_t i = 0; i < group.count; i++) {
		const struct ppe_pmu *pmu = group.events[i]->pmu;
		bool is_new = !ppe_is_software_context(pmu) && !ppe_is_uncounted(group.events[i]);

		for (size_t j = 0; is_new && j < i; j++)
			is_new = group.events[j]->pmu != pmu || ppe_is_uncounted(group.events[j]);
		if (is_new)
			add_open_group(call, open, group, pmu);
	}
	if (open->groups.count == first)
		add_open_group(call, open, group, NULL);
}

void ppe_add_shares_and_counters(const struct ppe_evlist *evlist, struct ppe_placement *placements)
{
	struct ppe_arena *arena = evlist->call.arena;
	struct open_groups open = { .events = evlist->events.items };
	struct ppe_map names = { 0 };

	for (size_t i = 0; i < evlist->events.count; i++)
		placements[i].counter = "";
	for (struct ppe_group group = { 0 }; ppe_next_group(&evlist->events, &group);) {
		if (!is_refused(group))
			add_open_groups(&evlist->call, &open, group);
		else if (ppe_is_opened_one_by_one(group))
			for (size_t i = 0; i < group.count; i++)
				add_open_groups(&evlist->call, &open,
						(struct ppe_group){ group.events + i, 1 });
	}
	ppe_multiplex(arena, evlist->options.flags & PPE_SYSTEM_WIDE, open.groups.items,
		      open.groups.count);
	for (size_t i = 0; i < open.groups.count; i++) {
		const struct ppe_sched_group *group = &open.groups.items[i];

		for (size_t j = open.ranges.items[i].start; j < open.ranges.items[i].end; j++)
			placements[j].share = evlist->events.items[j]->flags & PPE_EVENT_LEFT_OUT ?
						      0 :
						      group->share;
		for (size_t j = 0; group->assigned && j < group->constraints.count; j++) {
			void **name = ppe_map_at(
				arena, &names,
				(struct ppe_key){ group->assigned[j],
						  (uintptr_t)group->counters.fixed_names, 0 });

			if (!*name)
				*name = (void *)ppe_name_counters(arena, &group->counters,
								  group->assigned[j]);
			placements[group->constraints.items[j].member].counter = *name;
		}
	}
}

static struct ppe_planned_pmu *pmu_of(const struct ppe_call *call, struct ppe_plan_summary *summary,
				      const struct ppe_pmu_context *ctx)
{
	const char *name = ctx->is_family ? ppe_family_name(call, ctx->pmu) : ctx->pmu->name;
	struct ppe_planned_pmu *pmu;

	/* perf samples a retirement latency separately, so the event takes no counter. */
	if (ctx->kind == PPE_CONTEXT_UNCOUNTED)
		name = call->machine->tool->name;
	for (size_t i = summary->pmus.count; i--;)
		if (!strcmp(summary->pmus.items[i]->name, name))
			return summary->pmus.items[i];
	pmu = PPE_NEW(call->arena, struct ppe_planned_pmu);
	pmu->name = name;
	pmu->first = ctx->kind == PPE_CONTEXT_UNCOUNTED ? call->machine->tool : ctx->pmu;
	PPE_PUSH(call->arena, &summary->pmus, pmu);
	return pmu;
}

static void add_group(struct ppe_plan_summary *summary, struct ppe_planned_pmu *pmu,
		      const struct ppe_pmu_context *ctx, const struct ppe_plan_group *group)
{
	for (size_t member = 0; member < group->members.count; member++) {
		size_t instances = ctx->events.items[group->members.items[member]].instances.count;

		for (size_t i = 0; i < instances; i++) {
			struct ppe_placement *placement =
				&summary->placements[group->placed[member][i]];

			placement->pmu = pmu;
			placement->group = pmu->groups;
			placement->instance = i;
			placement->instances = instances;
		}
		if (instances > pmu->instances)
			pmu->instances = instances;
	}
	pmu->groups++;
}

struct ppe_plan_summary ppe_sum_up_plan(const struct ppe_plan *plan)
{
	struct ppe_evlist *evlist = plan->evlist;
	struct ppe_plan_summary summary = {
		.placements = PPE_NEW_ARRAY(evlist->call.arena, struct ppe_placement,
					    evlist->events.count),
	};

	for (size_t i = 0; i < plan->contexts.count; i++) {
		const struct ppe_pmu_context *ctx = plan->contexts.items[i];
		struct ppe_planned_pmu *pmu = pmu_of(&evlist->call, &summary, ctx);

		for (size_t j = 0; j < ctx->groups.count; j++)
			add_group(&summary, pmu, ctx, &ctx->groups.items[j]);
		if (ctx->assumed_counters)
			pmu->assumed_counters = ctx->assumed_counters;
		pmu->lower_bound +=
			ctx->kind == PPE_CONTEXT_UNCOUNTED ? ctx->groups.count : ctx->lower_bound;
	}
	ppe_add_shares_and_counters(evlist, summary.placements);
	return summary;
}
