/* Divides the members of a written group among groups that fit, as the packer does. */
#include "plan/plan.h"

/* A text may have many groups to cut, so the effort for each is in proportion to its length. */
enum { EFFORT_FOR_EACH_EVENT = 50, MOST_EFFORT = 2000 };

/* One of the groups that the braces became. */
struct copy {
	struct ppe_pmu_context ctx;
	struct ppe_capacity capacity;
	struct ppe_event_set *events_of; /* by written event: a pattern may give it several */
};

/* The packer is given one event for each written one, whatever that became on the PMUs. */
struct cutting {
	struct ppe_arena *arena;
	const struct ppe_group_node *written;
	uint32_t repeated_end;
	PPE_VECTOR(const struct ppe_event_node *) nodes;
	struct ppe_map numbers; /* by node: one more than its index */
	PPE_VECTOR(struct copy *) copies;
	struct ppe_event_set asked;
};

/* Topdown events stay together in the first part, where they take no one else's counter. */
static bool competes(const struct cutting *cutting, const struct ppe_event *event)
{
	return ppe_written_group(event) == cutting->written &&
	       !ppe_is_software_context(event->pmu) &&
	       !(event->flags & (PPE_EVENT_TOPDOWN_SLOTS | PPE_EVENT_TOPDOWN_METRIC));
}

static size_t first_event_from(const struct ppe_evlist *evlist, const struct ppe_event *event)
{
	size_t first = event->leader;

	while (first &&
	       ppe_written_group(evlist->events.items[evlist->events.items[first - 1]->leader]) ==
		       ppe_written_group(event))
		first = evlist->events.items[first - 1]->leader;
	return first;
}

static size_t *number_of(struct cutting *cutting, const struct ppe_event *event)
{
	return ppe_map_entry(cutting->arena, &cutting->numbers,
			     (struct ppe_key){ .a = (uintptr_t)event->written->node },
			     sizeof(size_t));
}

static void add_event(struct cutting *cutting, struct ppe_pmu_context *ctx,
		      struct ppe_event **event)
{
	const bool is_repeated = ppe_event_span(*event).start < cutting->repeated_end;
	size_t *number = number_of(cutting, *event);

	ctx->pmu = (*event)->pmu;
	ctx->cpus = (*event)->cpus;
	PPE_PUSH(cutting->arena, &ctx->events,
		 ((struct ppe_plan_event){ .instances = { event, 1, 1 },
					   .in_every_group = is_repeated }));
	if (!*number && !is_repeated) {
		PPE_PUSH(cutting->arena, &cutting->nodes, (*event)->written->node);
		*number = cutting->nodes.count;
	}
}

static void gather(struct cutting *cutting, const struct ppe_events *events, size_t first)
{
	struct copy *copy = NULL;

	for (size_t i = first; i < events->count; i++) {
		const struct ppe_event *event = events->items[i];

		if (i != first && event->flags & PPE_EVENT_LEADS) {
			if (ppe_written_group(event) != cutting->written)
				break;
			copy = NULL;
		}
		if (!competes(cutting, event))
			continue;
		if (!copy) {
			copy = PPE_NEW(cutting->arena, struct copy);
			copy->ctx.kind = PPE_CONTEXT_SAMPLED; /* the parts keep the written order */
			PPE_PUSH(cutting->arena, &cutting->copies, copy);
		}
		add_event(cutting, &copy->ctx, &events->items[i]);
	}
}

static void survey(struct cutting *cutting, const struct ppe_simulation *sim, struct copy *copy)
{
	ppe_init_capacity(&copy->capacity, sim, &copy->ctx);
	copy->events_of = PPE_NEW_ARRAY(cutting->arena, struct ppe_event_set, cutting->nodes.count);
	for (uint32_t i = 0; i < copy->ctx.events.count; i++) {
		size_t number = *number_of(cutting, copy->ctx.events.items[i].instances.items[0]);

		if (number)
			PPE_PUSH(cutting->arena, &copy->events_of[number - 1], i);
	}
}

static bool fits_on_each_pmu(void *context, const uint32_t *nodes, size_t count)
{
	struct cutting *cutting = context;

	for (size_t i = 0; i < cutting->copies.count; i++) {
		struct copy *copy = cutting->copies.items[i];

		cutting->asked.count = 0;
		for (size_t j = 0; j < count; j++)
			ppe_event_set_add(cutting->arena, &cutting->asked,
					  &copy->events_of[nodes[j]]);
		if (!ppe_events_fit(&copy->capacity, cutting->asked.items, cutting->asked.count))
			return false;
	}
	return true;
}

/* Sizes and bounds are those of `failed`, the PMU on which the group does not fit. */
static struct ppe_pack_problem pose_problem(struct cutting *cutting, const struct copy *failed)
{
	const size_t count = cutting->nodes.count;
	struct ppe_pack_problem there = { .sets = { failed->events_of, count, count },
					  .event_count = failed->ctx.events.count };
	struct ppe_pack_problem problem = { .event_count = count,
					    .fits = fits_on_each_pmu,
					    .context = cutting,
					    .effort = EFFORT_FOR_EACH_EVENT * count };
	struct ppe_event_size *sizes = PPE_NEW_ARRAY(cutting->arena, struct ppe_event_size, count);
	uint32_t *nodes = PPE_NEW_ARRAY(cutting->arena, uint32_t, count);

	if (problem.effort > MOST_EFFORT)
		problem.effort = MOST_EFFORT;
	ppe_measure_problem(&failed->capacity, &there);
	for (uint32_t i = 0; i < count; i++) {
		nodes[i] = i;
		PPE_PUSH(cutting->arena, &problem.sets,
			 ((struct ppe_event_set){ &nodes[i], 1, 1 }));
		if (failed->events_of[i].count)
			sizes[i] = there.sizes[failed->events_of[i].items[0]];
		/* A short group is searched exactly anyway, so keep the written order. */
		if (count <= PPE_MOST_PACKED_EXACTLY)
			sizes[i].weight = 0;
	}
	problem.sizes = sizes;
	problem.capacity = there.capacity;
	problem.lower_bound = there.lower_bound;
	return problem;
}

size_t ppe_cut_group(struct ppe_evlist *evlist, const struct ppe_simulation *sim,
		     const struct ppe_event *member, uint32_t repeated_end, struct ppe_map *parts)
{
	struct cutting cutting = { .arena = evlist->call.arena,
				   .written = ppe_written_group(member),
				   .repeated_end = repeated_end };
	const struct copy *failed = NULL;
	struct ppe_pack_problem problem;
	struct ppe_packing packing;

	gather(&cutting, &evlist->events, first_event_from(evlist, member));
	for (size_t i = 0; i < cutting.copies.count; i++) {
		survey(&cutting, sim, cutting.copies.items[i]);
		if (!failed || cutting.copies.items[i]->ctx.pmu == member->pmu)
			failed = cutting.copies.items[i];
	}
	if (!failed || !cutting.nodes.count)
		return 1;
	problem = pose_problem(&cutting, failed);
	packing = ppe_pack(cutting.arena, &problem);
	for (size_t i = 0; i < cutting.nodes.count; i++)
		*(size_t *)ppe_map_entry(cutting.arena, parts,
					 (struct ppe_key){ .a = (uintptr_t)cutting.nodes.items[i] },
					 sizeof(size_t)) = packing.group_of[i];
	return packing.group_count;
}
