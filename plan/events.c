/* Turns the filled PMU contexts into the plan's events, each with a name of its own. */
#include "base/limits.h"
#include "plan/plan.h"

struct ppe_namer {
	const struct ppe_call *call;

	struct ppe_map contexts; /* by written event: its first PMU, and whether it has another */
	struct ppe_map uses;	 /* by name */
};

struct reach {
	const struct ppe_pmu *first;
	bool has_several;
};

static struct reach *reach_of(struct ppe_namer *namer, const struct ppe_event *event)
{
	return ppe_map_entry(namer->call->arena, &namer->contexts,
			     (struct ppe_key){ .a = (uintptr_t)event->written },
			     sizeof(struct reach));
}

static struct ppe_namer start_naming(const struct ppe_plan *plan)
{
	struct ppe_namer namer = { .call = &plan->evlist->call };

	for (size_t i = 0; i < plan->contexts.count; i++) {
		for (size_t j = 0; j < plan->contexts.items[i]->events.count; j++) {
			const struct ppe_event *event =
				plan->contexts.items[i]->events.items[j].instances.items[0];
			struct reach *reach = reach_of(&namer, event);

			reach->has_several |= reach->first && reach->first != event->pmu;
			reach->first = event->pmu;
		}
	}
	return namer;
}

/* perf's name= takes no slash, and a comma would end a field of its CSV. */
static void append_plainly(struct ppe_buffer *out, const char *name)
{
	for (const char *c = name; *c; c++) {
		bool is_letter = ppe_lower(*c) >= 'a' && ppe_lower(*c) <= 'z';

		if (!is_letter && *c != '_' && !out->length)
			ppe_append(out, "_");
		if (is_letter || ppe_is_digit(*c) || strchr("_.-:=", *c))
			ppe_append_bytes(out, c, 1);
		else if (*c == '/' && c[1] && c[1] != '/' && c[1] != ':')
			ppe_append(out, strchr(c + 1, '/') ? "." : ":");
		else if (*c == ',')
			ppe_append(out, ".");
	}
}

static const char *plain_name(struct ppe_namer *namer, const struct ppe_event *event)
{
	const char *name = ppe_name_of(event), *pmu = ppe_family_name(namer->call, event->pmu);
	const struct ppe_modifiers modes = { .letters = event->written->group_letters &
							(PPE_MOD_LEVELS | PPE_MOD_SIDES) };
	struct ppe_buffer out = { .arena = namer->call->arena };
	bool is_ambiguous =
		reach_of(namer, event)->has_several ||
		(event->pmu->kind == PPE_PMU_CORE && ppe_core_pmus(namer->call)->count > 1 &&
		 !ppe_find_term(event->written->terms, PPE_TERM_NAME));

	if (is_ambiguous && !ppe_after(name, event->pmu->name))
		name = ppe_sprintf(out.arena, "%s.%s",
				   event->pmu->kind == PPE_PMU_CORE ? event->pmu->name : pmu, name);
	append_plainly(&out, name);
	/*
	 * Without the metric's modifiers, the name would be the one that perf gives a count of all
	 * modes.
	 */
	if (modes.letters && event->written->is_of_metric &&
	    !ppe_find_term(event->written->terms, PPE_TERM_NAME)) {
		ppe_append(&out, strchr(ppe_buffer_text(&out), ':') ? "" : ":");
		ppe_append_modifiers(&out, modes);
	}
	return out.data ? out.data : "_";
}

static size_t *uses_of(struct ppe_namer *namer, const char *name)
{
	struct ppe_arena *arena = namer->call->arena;
	void **uses = ppe_map_at_text(arena, &namer->uses, ppe_lowercase(arena, name));

	return *uses ? *uses : (*uses = PPE_NEW(arena, size_t));
}

static const char *unused_name(struct ppe_namer *namer, const char *name)
{
	size_t *uses = uses_of(namer, name);
	const char *numbered;

	if (!(*uses)++)
		return name;
	while ((*uses_of(namer,
			 numbered = ppe_sprintf(namer->call->arena, "%s.copy%zu", name, *uses)))++)
		++*uses;
	return numbered;
}

/* Adds a `name=` term, unless perf would ignore it. `written` is the event's own copy. */
static void give_name(struct ppe_namer *namer, const struct ppe_event *event,
		      struct ppe_written_event *written)
{
	const struct ppe_terms *given = event->written->terms;
	enum ppe_source source = event->definition->source;
	struct ppe_arena *arena = namer->call->arena;
	struct ppe_terms *terms;

	if (source == PPE_SOURCE_TOOL || source == PPE_SOURCE_TRACEPOINT) {
		written->name = event->definition->name;
		++*uses_of(namer, written->name);
		return;
	}
	written->name = unused_name(namer, plain_name(namer, event));
	written->terms = terms = memcpy(PPE_NEW(arena, struct ppe_terms), given, sizeof(*given));
	memset(&terms->built_in, 0, sizeof(terms->built_in));
	for (size_t i = 0; i < given->built_in.count; i++)
		if (given->built_in.items[i].id != PPE_TERM_NAME)
			PPE_PUSH(arena, &terms->built_in, given->built_in.items[i]);
	PPE_PUSH(arena, &terms->built_in,
		 ((struct ppe_built_in){ .term = { .name = "name", .text = written->name },
					 .id = PPE_TERM_NAME,
					 .span = ppe_event_span(event) }));
}

struct layout {
	struct ppe_plan *plan;
	struct ppe_arena *arena;
	struct ppe_namer *namer; /* NULL if the events keep their names */
	const struct ppe_pmu_context *ctx;
};

/* An instance of a member, on its way into the evlist's events. */
struct entry {
	size_t pmu; /* its index, if the PMU context has a group for each */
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
	/* A packed event is no longer in the braces that it was written in. */
	if (layout->ctx->kind != PPE_CONTEXT_AS_WRITTEN) {
		struct ppe_event_node *node = PPE_NEW(layout->arena, struct ppe_event_node);

		*node = *written->node;
		node->group = NULL;
		written->node = node;
	}
	if (layout->namer)
		give_name(layout->namer, event, written);
	return written;
}

static void add_event(struct layout *layout, struct ppe_plan_group *group,
		      const struct entry *entry, bool leads)
{
	const struct ppe_plan_event *planned =
		&layout->ctx->events.items[group->members.items[entry->member]];
	struct ppe_events *events = &layout->plan->evlist->events;
	struct ppe_event *event = PPE_NEW(layout->arena, struct ppe_event);

	*event = *planned->instances.items[entry->instance];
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

/* The index of the event's copy, in the first of the part's own groups that has one. */
static size_t find_copy(const struct ppe_pmu_context *ctx, const struct ppe_request_part *part,
			struct ppe_requested_event requested)
{
	const struct ppe_event_set *containing = &ctx->events.items[requested.in_context].groups;
	const struct ppe_event_set *few =
		containing->count < part->groups.count ? containing : &part->groups;
	const struct ppe_event_set *many = few == containing ? &part->groups : containing;
	const struct ppe_plan_group *group = &ctx->groups.items[containing->items[0]];
	size_t member = 0;

	for (size_t i = few->count; i--;)
		if (PPE_SEARCH(&few->items[i], many, compare_numbers))
			group = &ctx->groups.items[few->items[i]];
	while (group->members.items[member] != requested.in_context)
		member++;
	return group->placed[member][requested.instance];
}

static void tell_requests(const struct ppe_plan *plan, struct ppe_pmu_context *ctx)
{
	struct ppe_arena *arena = plan->evlist->call.arena;

	for (uint32_t i = 0; i < ctx->groups.count; i++)
		for (size_t j = 0; j < ctx->groups.items[i].members.count; j++)
			PPE_PUSH(arena,
				 &ctx->events.items[ctx->groups.items[i].members.items[j]].groups,
				 i);
	for (size_t i = 0; i < ctx->parts.count; i++) {
		const struct ppe_request_part *part = &ctx->parts.items[i];
		struct ppe_request *request = part->request;

		for (size_t j = 0; plan->evlist->is_for_region && j < part->events.count; j++)
			if (!(request->events.items[part->events.items[j].in_request]->flags &
			      PPE_EVENT_ADDED))
				PPE_PUSH(arena, &request->copies,
					 find_copy(ctx, part, part->events.items[j]));
		if (request->kind != PPE_REQUEST_METRIC)
			continue;
		if (!request->placed)
			request->placed = PPE_NEW_ARRAY(arena, size_t, request->events.count);
		for (size_t j = 0; j < part->events.count; j++)
			request->placed[part->events.items[j].in_request] =
				find_copy(ctx, part, part->events.items[j]);
	}
}

void ppe_add_planned_events(struct ppe_plan *plan, bool renames)
{
	struct ppe_namer namer = start_naming(plan);
	struct layout layout = { plan, plan->evlist->call.arena, renames ? &namer : NULL, NULL };

	for (size_t i = 0; i < plan->contexts.count; i++) {
		struct ppe_pmu_context *ctx = plan->contexts.items[i];

		layout.ctx = ctx;
		for (size_t j = 0; j < ctx->groups.count; j++) {
			add_group(&layout, &ctx->groups.items[j]);
			if (plan->evlist->report->stopped)
				return;
		}
		tell_requests(plan, ctx);
	}
}
