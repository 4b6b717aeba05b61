#include "group/plan/lanes.h"

#include "base/text.h"

struct sorting {
	struct ppe_plan *plan;
	struct ppe_arena *arena;
	struct ppe_map families; /* has those that some event reaches on several instances */
	struct ppe_map lanes, items;
	struct ppe_map family_names, cpusets, attrs, names; /* for ppe_intern() */
	struct ppe_buffer scratch;
};

/* One written event of a wish, on all the instances of one PMU that it reaches. */
struct wanted {
	struct ppe_events instances;
	struct ppe_items indexes; /* among the wish's events */
};

/* Equal for the instances of an uncore PMU. */
static uint64_t family_of(struct sorting *sorting, const struct ppe_pmu *pmu)
{
	if (pmu->kind != PPE_PMU_UNCORE)
		return (uintptr_t)pmu;
	return ppe_intern(sorting->arena, &sorting->family_names, pmu->name, pmu->family_length);
}

static void **family_entry(struct sorting *sorting, const struct ppe_pmu *pmu)
{
	return ppe_map_at(sorting->arena, &sorting->families,
			  (struct ppe_key){ .a = family_of(sorting, pmu) });
}

struct wanted_list {
	struct wanted **items;
	size_t count, capacity;
};

static struct wanted_list gather_instances(struct sorting *sorting, const struct ppe_wish *wish)
{
	struct wanted_list list = { 0 };
	struct ppe_map families = { 0 };

	for (uint32_t i = 0; i < wish->events.count; i++) {
		struct ppe_event *event = wish->events.items[i];
		const struct ppe_key key = { (uintptr_t)event->written,
					     family_of(sorting, event->pmu), 0 };
		struct wanted *wanted =
			event->pmu->kind == PPE_PMU_UNCORE ?
				ppe_map_entry(sorting->arena, &families, key, sizeof(*wanted)) :
				PPE_NEW(sorting->arena, struct wanted);

		if (wanted->instances.count)
			*family_entry(sorting, event->pmu) = event->pmu;
		else
			PPE_PUSH(sorting->arena, &list, wanted);
		PPE_PUSH(sorting->arena, &wanted->instances, event);
		PPE_PUSH(sorting->arena, &wanted->indexes, i);
	}
	return list;
}

/* Whether the event depends on its place in its group, or says something of the whole group. */
static bool binds_its_group(const struct ppe_event *event)
{
	const struct ppe_terms *terms = event->written->terms;

	/* On a core PMU, config2 refers to other members by their positions. */
	return event->modifiers.letters & (PPE_MOD_LEADER_ONLY | PPE_MOD_NO_REGROUP) ||
	       event->pmu->kind == PPE_PMU_AUX ||
	       (event->pmu->kind == PPE_PMU_CORE && event->config[2]) ||
	       ppe_find_term(terms, PPE_TERM_RATIO_TO_PREV) ||
	       ppe_find_term(terms, PPE_TERM_INHERIT) || ppe_find_term(terms, PPE_TERM_NO_INHERIT);
}

static enum ppe_lane_kind kind_of_written(const struct ppe_plan *plan, const struct ppe_wish *wish)
{
	enum ppe_lane_kind kind = PPE_LANE_SHARED;

	for (size_t i = 0; i < wish->events.count; i++) {
		if (plan->as_perf || binds_its_group(wish->events.items[i]))
			return PPE_LANE_AS_WRITTEN;
		if (wish->events.items[i]->modifiers.letters & PPE_MOD_SAMPLE_READ)
			kind = PPE_LANE_SAMPLED;
	}
	return kind;
}

static bool is_uncounted(const struct ppe_event *event)
{
	return event->pmu->kind == PPE_PMU_TOOL ||
	       event->modifiers.letters & PPE_MOD_RETIRE_LATENCY;
}

/* `owner` is NULL for a lane that wishes share. */
static struct ppe_lane *lane_for(struct sorting *sorting, const struct ppe_event *event,
				 enum ppe_lane_kind kind, const struct ppe_wish *owner)
{
	bool is_family = *family_entry(sorting, event->pmu);
	const struct ppe_key key = {
		is_family ? family_of(sorting, event->pmu) : (uintptr_t)event->pmu,
		is_family && !(event->flags & PPE_EVENT_OWN_CPUS) ?
			0 :
			ppe_cpuset_key(sorting->arena, &sorting->cpusets, event->cpus),
		owner ? (uintptr_t)owner : kind,
	};
	struct ppe_lane *lane = ppe_map_entry(sorting->arena, &sorting->lanes, key, sizeof(*lane));

	if (!lane->pmu) {
		*lane = (struct ppe_lane){
			.kind = kind, .pmu = event->pmu, .cpus = event->cpus, .is_family = is_family
		};
		PPE_PUSH(sorting->arena, &sorting->plan->lanes, lane);
	}
	return lane;
}

/* Equal for events that open the same attrs. */
static uint64_t attrs_key(struct sorting *sorting, const struct ppe_events *instances)
{
	const struct ppe_event *first = instances->items[0];
	const uint64_t letters = first->modifiers.letters & (PPE_MOD_PRECISE_MAX | PPE_MOD_BPF);
	struct ppe_buffer *bytes = &sorting->scratch;
	struct ppe_attr attr;

	bytes->length = 0;
	ppe_build_attr(first, &attr);
	ppe_append_bytes(bytes, (const char *)&attr, sizeof(attr));
	for (size_t i = 0; i < instances->count; i++) {
		const uint64_t words[] = { letters, instances->items[i]->pmu->index,
					   instances->items[i]->config[0] };

		ppe_append_bytes(bytes, (const char *)words, sizeof(words));
	}
	return ppe_intern(sorting->arena, &sorting->attrs, bytes->data, bytes->length);
}

/* Someone who writes one event under two names will look for both. A metric will not. */
static uint64_t name_key(struct sorting *sorting, const struct ppe_wish *wish,
			 const struct ppe_event *event)
{
	const char *name = ppe_name_of(event);
	bool is_named = ppe_find_term(event->written->terms, PPE_TERM_NAME);

	if (wish->kind == PPE_WISH_METRIC ||
	    (!is_named && (wish->kind == PPE_WISH_EVERY_GROUP ||
			   event->flags & (PPE_EVENT_TOPDOWN_SLOTS | PPE_EVENT_TOPDOWN_METRIC))))
		return 0;
	return (uintptr_t)ppe_map_at_text(sorting->arena, &sorting->names,
					  ppe_lowercase(sorting->arena, name));
}

static uint32_t item_for(struct sorting *sorting, struct ppe_lane *lane,
			 const struct ppe_wish *wish, const struct ppe_events *instances)
{
	struct ppe_key key = { (uintptr_t)lane, attrs_key(sorting, instances), 0 };
	/* Each is one more than the item's index. */
	uint32_t *under_any_name =
		ppe_map_entry(sorting->arena, &sorting->items, key, sizeof(uint32_t));
	uint32_t *number;

	key.c = name_key(sorting, wish, instances->items[0]);
	number = ppe_map_entry(sorting->arena, &sorting->items, key, sizeof(*number));
	if (!*number || lane->kind >= PPE_LANE_SAMPLED) {
		PPE_PUSH(sorting->arena, &lane->items,
			 ((struct ppe_item){ .instances = *instances }));
		*number = lane->items.count;
	}
	if (!*under_any_name)
		*under_any_name = *number;
	return *number - 1;
}

static void add_to_lane(struct sorting *sorting, struct ppe_lane *lane, struct ppe_wish *wish,
			const struct wanted *wanted)
{
	uint32_t item = item_for(sorting, lane, wish, &wanted->instances);
	struct ppe_share *share;

	lane->items.items[item].in_every_group |=
		wish->kind == PPE_WISH_EVERY_GROUP && lane->kind == PPE_LANE_SHARED;
	if (!lane->shares.count || lane->shares.items[lane->shares.count - 1].wish != wish)
		PPE_PUSH(sorting->arena, &lane->shares, ((struct ppe_share){ .wish = wish }));
	share = &lane->shares.items[lane->shares.count - 1];
	if (!share->items.count || share->items.items[share->items.count - 1] < item)
		PPE_PUSH(sorting->arena, &share->items, item);
	else
		ppe_add_items(sorting->arena, &share->items, &(struct ppe_items){ &item, 1, 1 });
	for (uint32_t i = 0; i < wanted->indexes.count; i++)
		PPE_PUSH(sorting->arena, &share->events,
			 ((struct ppe_wished){ wanted->indexes.items[i], item, i }));
}

/* A software event that is wanted in every group goes into those of the core PMUs. */
static bool joins_core_lanes(struct sorting *sorting, struct ppe_wish *wish,
			     const struct wanted *wanted)
{
	const struct ppe_event *event = wanted->instances.items[0];
	bool joins = false;

	for (size_t i = 0; i < sorting->plan->lanes.count; i++) {
		struct ppe_lane *lane = sorting->plan->lanes.items[i];

		if (lane->kind != PPE_LANE_SHARED || lane->pmu->kind != PPE_PMU_CORE ||
		    !ppe_cpuset_equal(lane->cpus, event->cpus))
			continue;
		add_to_lane(sorting, lane, wish, wanted);
		joins = true;
	}
	return joins;
}

/* The member whose lane the software members of a written group share. */
static const struct ppe_event *host_of(const struct ppe_wish *wish)
{
	for (size_t i = 0;
	     wish->events.items[0]->pmu->kind != PPE_PMU_AUX && i < wish->events.count; i++)
		if (!ppe_is_software_context(wish->events.items[i]->pmu))
			return wish->events.items[i];
	return wish->events.items[0];
}

static void sort_wish(struct sorting *sorting, struct ppe_wish *wish, struct wanted_list list)
{
	const bool is_written = wish->kind == PPE_WISH_WRITTEN;
	const enum ppe_lane_kind kind = wish->kind == PPE_WISH_METRIC ?
						PPE_LANE_SHARED :
						kind_of_written(sorting->plan, wish);
	const struct ppe_event *host = list.count ? host_of(wish) : NULL;

	for (size_t i = 0; i < list.count; i++) {
		const struct ppe_event *event = list.items[i]->instances.items[0];
		struct ppe_lane *lane;

		if (is_uncounted(event) && (!is_written || list.count == 1))
			lane = lane_for(sorting, event, PPE_LANE_UNCOUNTED, NULL);
		else if (wish->kind == PPE_WISH_EVERY_GROUP &&
			 ppe_is_software_context(event->pmu) &&
			 joins_core_lanes(sorting, wish, list.items[i]))
			continue;
		else if (wish->kind != PPE_WISH_METRIC && host->pmu->kind != PPE_PMU_UNCORE)
			lane = lane_for(sorting, host, kind, kind ? wish : NULL);
		else
			lane = lane_for(sorting, event, kind, kind ? wish : NULL);
		add_to_lane(sorting, lane, wish, list.items[i]);
	}
}

void ppe_make_lanes(struct ppe_plan *plan)
{
	struct sorting sorting = { .plan = plan,
				   .arena = plan->job->call.arena,
				   .scratch.arena = plan->job->call.arena };
	struct wanted_list *lists =
		PPE_NEW_ARRAY(sorting.arena, struct wanted_list, plan->wishes.count);

	for (size_t i = 0; i < plan->wishes.count; i++)
		lists[i] = gather_instances(&sorting, plan->wishes.items[i]);
	/* An event that the user has written is an item before a metric asks for the same. */
	for (enum ppe_wish_kind kind = 0; kind <= PPE_WISH_EVERY_GROUP; kind++)
		for (size_t i = 0; i < plan->wishes.count; i++)
			if (plan->wishes.items[i]->kind == kind)
				sort_wish(&sorting, plan->wishes.items[i], lists[i]);
}
