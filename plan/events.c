#include "plan/events.h"

#include "base/limits.h"
#include "plan/names.h"

struct layout {
	struct ppe_plan *plan;
	struct ppe_arena *arena;
	struct ppe_namer *namer; /* NULL if the events keep their names */
	const struct ppe_pmu_context *ctx;
};

/* An instance of a member, on its way into the job's events. */
struct entry {
	size_t pmu; /* its index, if the lane has a group for each */
	uint32_t member, instance;
	const struct ppe_written_event *written;
};

static int compare_entries(const void *left, const void *right)
{
	const struct entry *a = left, *b = right;

	if (a->pmu != b->pmu)
		return a->pmu < b->pmu ? -1 : 1;
	return (a->member > b->member) - (a->member < b->member);
}

static const struct ppe_written_event *copy_written(struct layout *layout,
						    const struct ppe_event *event)
{
	struct ppe_written_event *written = PPE_NEW(layout->arena, struct ppe_written_event);

	*written = *event->written;
	/* It is no longer in the braces that it was written in. */
	if (layout->ctx->kind != PPE_CONTEXT_AS_WRITTEN) {
		struct ppe_event_node *node = PPE_NEW(layout->arena, struct ppe_event_node);

		*node = *written->node;
		node->group = NULL;
		written->node = node;
	}
	if (layout->namer)
		ppe_give_name(layout->namer, event, written);
	return written;
}

static void add_event(struct layout *layout, struct ppe_plan_group *group,
		      const struct entry *entry, bool leads)
{
	const struct ppe_plan_event *index =
		&layout->ctx->events.items[group->members.items[entry->member]];
	struct ppe_events *events = &layout->plan->evlist->events;
	struct ppe_event *event = PPE_NEW(layout->arena, struct ppe_event);

	*event = *index->instances.items[entry->instance];
	event->written = entry->written;
	event->flags &= ~PPE_EVENT_LEADS;
	event->flags |= PPE_EVENT_PLANNED | (leads ? PPE_EVENT_LEADS : 0);
	event->leader = leads ? events->count : events->items[events->count - 1]->leader;
	if (layout->ctx->kind != PPE_CONTEXT_AS_WRITTEN)
		event->modifiers.letters &= ~PPE_MOD_WEAK;
	if (group->is_weak)
		event->modifiers.letters |= PPE_MOD_WEAK;
	group->placed[entry->member][entry->instance] = events->count;
	PPE_PUSH(layout->arena, events, event);
}

static void add_group(struct layout *layout, struct ppe_plan_group *group)
{
	struct ppe_evlist *evlist = layout->plan->evlist;
	PPE_VECTOR(struct entry) entries = { 0 };

	group->placed = PPE_NEW_ARRAY(layout->arena, size_t *, group->members.count);
	for (uint32_t member = 0; member < group->members.count; member++) {
		const struct ppe_events *instances =
			&layout->ctx->events.items[group->members.items[member]].instances;
		const struct ppe_written_event *written = copy_written(layout, instances->items[0]);

		group->placed[member] = PPE_NEW_ARRAY(layout->arena, size_t, instances->count);
		for (uint32_t i = 0; i < instances->count; i++)
			PPE_PUSH(layout->arena, &entries,
				 ((struct entry){ layout->ctx->is_family ?
							  instances->items[i]->pmu->index :
							  0,
						  member, i, written }));
	}
	PPE_SORT(&entries, compare_entries);
	for (size_t i = 0; i < entries.count; i++)
		add_event(layout, group, &entries.items[i],
			  !i || entries.items[i].pmu != entries.items[i - 1].pmu);
	if (evlist->events.count > PPE_MAX_EVENTS)
		ppe_report_limit(evlist->report,
				 ppe_event_span(evlist->events.items[PPE_MAX_EVENTS]), "events",
				 PPE_MAX_EVENTS);
}

static int compare_numbers(const void *left, const void *right)
{
	uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;

	return (a > b) - (a < b);
}

/* The item's copy in the first of the share's own groups that has one. */
static size_t find_copy(const struct ppe_pmu_context *ctx, const struct ppe_request_part *part,
			struct ppe_requested_event requested)
{
	const struct ppe_event_set *containing = &ctx->events.items[requested.index].groups;
	const struct ppe_event_set *few =
		containing->count < part->groups.count ? containing : &part->groups;
	const struct ppe_event_set *many = few == containing ? &part->groups : containing;
	const struct ppe_plan_group *group = &ctx->groups.items[containing->items[0]];
	size_t member = 0;

	for (size_t i = few->count; i--;)
		if (PPE_SEARCH(&few->items[i], many, compare_numbers))
			group = &ctx->groups.items[few->items[i]];
	while (group->members.items[member] != requested.index)
		member++;
	return group->placed[member][requested.instance];
}

static void tell_requests(struct ppe_arena *arena, struct ppe_pmu_context *ctx)
{
	for (uint32_t i = 0; i < ctx->groups.count; i++)
		for (size_t j = 0; j < ctx->groups.items[i].members.count; j++)
			PPE_PUSH(arena,
				 &ctx->events.items[ctx->groups.items[i].members.items[j]].groups,
				 i);
	for (size_t i = 0; i < ctx->parts.count; i++) {
		const struct ppe_request_part *part = &ctx->parts.items[i];
		struct ppe_request *request = part->request;

		if (request->kind != PPE_REQUEST_METRIC)
			continue;
		if (!request->placed)
			request->placed = PPE_NEW_ARRAY(arena, size_t, request->events.count);
		for (size_t j = 0; j < part->events.count; j++)
			request->placed[part->events.items[j].event] =
				find_copy(ctx, part, part->events.items[j]);
	}
}

void ppe_add_planned_events(struct ppe_plan *plan, bool renames)
{
	struct ppe_namer namer = ppe_start_naming(plan);
	struct layout layout = { plan, plan->evlist->call.arena, renames ? &namer : NULL, NULL };

	for (size_t i = 0; i < plan->contexts.count; i++) {
		struct ppe_pmu_context *ctx = plan->contexts.items[i];

		layout.ctx = ctx;
		for (size_t j = 0; j < ctx->groups.count; j++) {
			add_group(&layout, &ctx->groups.items[j]);
			if (plan->evlist->report->stopped)
				return;
		}
		tell_requests(layout.arena, ctx);
	}
}
