/* Sorts a plan's requests into PMU contexts, and finds the events that they have in common. */
#include "plan/plan.h"

struct sorting {
	struct ppe_plan *plan;
	struct ppe_arena *arena;
	struct ppe_map families; /* the families that some event reaches on several instances */
	struct ppe_map contexts, events;
	struct ppe_map family_names, cpusets, attrs, names; /* for ppe_intern() */
	struct ppe_buffer scratch;
};

/* One written event of a request, on all the instances of one PMU that it reaches. */
struct wanted {
	struct ppe_events instances;
	struct ppe_event_set indexes; /* among the request's events */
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

static struct wanted_list gather_instances(struct sorting *sorting,
					   const struct ppe_request *request)
{
	struct wanted_list list = { 0 };
	struct ppe_map families = { 0 };

	for (uint32_t i = 0; i < request->events.count; i++) {
		struct ppe_event *event = request->events.items[i];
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

static enum ppe_context_kind kind_of_written(const struct ppe_request *request)
{
	enum ppe_context_kind kind = PPE_CONTEXT_SHARED;

	for (size_t i = 0; i < request->events.count; i++) {
		if (request->stays_as_written || binds_its_group(request->events.items[i]))
			return PPE_CONTEXT_AS_WRITTEN;
		if (request->events.items[i]->modifiers.letters & PPE_MOD_SAMPLE_READ)
			kind = PPE_CONTEXT_SAMPLED;
	}
	return kind;
}

/* `owner` is NULL for a PMU context that requests share. */
static struct ppe_pmu_context *context_for(struct sorting *sorting, const struct ppe_event *event,
					   enum ppe_context_kind kind,
					   const struct ppe_request *owner)
{
	bool is_family = *family_entry(sorting, event->pmu);
	const struct ppe_key key = {
		is_family ? family_of(sorting, event->pmu) : (uintptr_t)event->pmu,
		is_family && !(event->flags & PPE_EVENT_OWN_CPUS) ?
			0 :
			ppe_cpuset_key(sorting->arena, &sorting->cpusets, event->cpus),
		owner ? (uintptr_t)owner : kind,
	};
	struct ppe_pmu_context *ctx =
		ppe_map_entry(sorting->arena, &sorting->contexts, key, sizeof(*ctx));

	if (!ctx->pmu) {
		*ctx = (struct ppe_pmu_context){
			.kind = kind, .pmu = event->pmu, .cpus = event->cpus, .is_family = is_family
		};
		PPE_PUSH(sorting->arena, &sorting->plan->contexts, ctx);
	}
	return ctx;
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

/* An event that is written under two names is planned twice. A metric's event takes any name. */
static uint64_t name_key(struct sorting *sorting, const struct ppe_request *request,
			 const struct ppe_event *event)
{
	const char *name = ppe_name_of(event);
	bool is_named = ppe_find_term(event->written->terms, PPE_TERM_NAME);

	if (request->kind == PPE_REQUEST_METRIC ||
	    (!is_named && (request->kind == PPE_REQUEST_EVERY_GROUP ||
			   event->flags & (PPE_EVENT_TOPDOWN_SLOTS | PPE_EVENT_TOPDOWN_METRIC))))
		return 0;
	return (uintptr_t)ppe_map_at_text(sorting->arena, &sorting->names,
					  ppe_lowercase(sorting->arena, name));
}

static uint32_t index_for(struct sorting *sorting, struct ppe_pmu_context *ctx,
			  const struct ppe_request *request, const struct ppe_events *instances)
{
	struct ppe_key key = { (uintptr_t)ctx, attrs_key(sorting, instances), 0 };
	/* The map's values are one more than an index in the context's `events`. */
	uint32_t *under_any_name =
		ppe_map_entry(sorting->arena, &sorting->events, key, sizeof(uint32_t));
	uint32_t *number;

	key.c = name_key(sorting, request, instances->items[0]);
	number = ppe_map_entry(sorting->arena, &sorting->events, key, sizeof(*number));
	if (!*number || ctx->kind >= PPE_CONTEXT_SAMPLED) {
		PPE_PUSH(sorting->arena, &ctx->events,
			 ((struct ppe_plan_event){ .instances = *instances }));
		*number = ctx->events.count;
	}
	if (!*under_any_name)
		*under_any_name = *number;
	return *number - 1;
}

static void add_to_context(struct sorting *sorting, struct ppe_pmu_context *ctx,
			   struct ppe_request *request, const struct wanted *wanted)
{
	uint32_t index = index_for(sorting, ctx, request, &wanted->instances);
	struct ppe_request_part *part;

	ctx->events.items[index].in_every_group |=
		request->kind == PPE_REQUEST_EVERY_GROUP && ctx->kind == PPE_CONTEXT_SHARED;
	if (!ctx->parts.count || ctx->parts.items[ctx->parts.count - 1].request != request)
		PPE_PUSH(sorting->arena, &ctx->parts,
			 ((struct ppe_request_part){ .request = request }));
	part = &ctx->parts.items[ctx->parts.count - 1];
	if (!part->members.count || part->members.items[part->members.count - 1] < index)
		PPE_PUSH(sorting->arena, &part->members, index);
	else
		ppe_event_set_add(sorting->arena, &part->members,
				  &(struct ppe_event_set){ &index, 1, 1 });
	for (uint32_t i = 0; i < wanted->indexes.count; i++)
		PPE_PUSH(sorting->arena, &part->events,
			 ((struct ppe_requested_event){ wanted->indexes.items[i], index, i }));
}

/* A software event that is wanted in every group goes into those of the core PMUs. */
static bool joins_core_contexts(struct sorting *sorting, struct ppe_request *request,
				const struct wanted *wanted)
{
	const struct ppe_event *event = wanted->instances.items[0];
	bool joins = false;

	for (size_t i = 0; i < sorting->plan->contexts.count; i++) {
		struct ppe_pmu_context *ctx = sorting->plan->contexts.items[i];

		if (ctx->kind != PPE_CONTEXT_SHARED || ctx->pmu->kind != PPE_PMU_CORE ||
		    !ppe_cpuset_equal(ctx->cpus, event->cpus))
			continue;
		add_to_context(sorting, ctx, request, wanted);
		joins = true;
	}
	return joins;
}

/* The member whose PMU context the software members of a written group share. */
static const struct ppe_event *host_of(const struct ppe_request *request)
{
	for (size_t i = 0;
	     request->events.items[0]->pmu->kind != PPE_PMU_AUX && i < request->events.count; i++)
		if (!ppe_is_software_context(request->events.items[i]->pmu))
			return request->events.items[i];
	return request->events.items[0];
}

static void sort_request(struct sorting *sorting, struct ppe_request *request,
			 struct wanted_list list)
{
	const bool is_written = request->kind == PPE_REQUEST_WRITTEN;
	const enum ppe_context_kind kind =
		request->kind == PPE_REQUEST_METRIC ? PPE_CONTEXT_SHARED : kind_of_written(request);
	const struct ppe_event *host = list.count ? host_of(request) : NULL;

	for (size_t i = 0; i < list.count; i++) {
		const struct ppe_event *event = list.items[i]->instances.items[0];
		struct ppe_pmu_context *ctx;

		if (ppe_is_uncounted(event) && (!is_written || list.count == 1))
			ctx = context_for(sorting, event, PPE_CONTEXT_UNCOUNTED, NULL);
		else if (request->kind == PPE_REQUEST_EVERY_GROUP &&
			 ppe_is_software_context(event->pmu) &&
			 joins_core_contexts(sorting, request, list.items[i]))
			continue;
		else if (request->kind != PPE_REQUEST_METRIC && host->pmu->kind != PPE_PMU_UNCORE)
			ctx = context_for(sorting, host, kind, kind ? request : NULL);
		else
			ctx = context_for(sorting, event, kind, kind ? request : NULL);
		add_to_context(sorting, ctx, request, list.items[i]);
	}
}

void ppe_make_contexts(struct ppe_plan *plan)
{
	struct sorting sorting = { .plan = plan,
				   .arena = plan->evlist->call.arena,
				   .scratch.arena = plan->evlist->call.arena };
	struct wanted_list *lists =
		PPE_NEW_ARRAY(sorting.arena, struct wanted_list, plan->requests.count);

	for (size_t i = 0; i < plan->requests.count; i++)
		lists[i] = gather_instances(&sorting, plan->requests.items[i]);
	/* Written events go first, so that a metric shares them and they keep their names. */
	for (enum ppe_request_kind kind = 0; kind <= PPE_REQUEST_EVERY_GROUP; kind++)
		for (size_t i = 0; i < plan->requests.count; i++)
			if (plan->requests.items[i]->kind == kind)
				sort_request(&sorting, plan->requests.items[i], lists[i]);
}

/* Whether the context is one group that follows a task to every CPU of its PMU. */
static bool is_one_plain_group(const struct ppe_pmu_context *ctx)
{
	return ctx->kind == PPE_CONTEXT_SHARED && ctx->groups.count == 1 &&
	       ppe_cpuset_equal(ctx->cpus, ctx->pmu->cpus);
}

/* A copy of a breakpoint would take a debug register of its own. */
static bool may_join(const struct ppe_pmu_context *ctx)
{
	return ctx->pmu->kind == PPE_PMU_SOFTWARE && ctx->pmu->type != PPE_TYPE_BREAKPOINT &&
	       is_one_plain_group(ctx);
}

/* Adds a copy of each event of `software`, narrowed to the CPUs of `host`, to the group there. */
static void join(struct ppe_arena *arena, struct ppe_pmu_context *host,
		 const struct ppe_pmu_context *software)
{
	const uint32_t first = host->events.count;

	for (uint32_t i = 0; i < software->events.count; i++) {
		struct ppe_plan_event planned = { 0 };
		struct ppe_event *copy = PPE_NEW(arena, struct ppe_event);

		*copy = *software->events.items[i].instances.items[0];
		copy->cpus = host->cpus;
		PPE_PUSH(arena, &planned.instances, copy);
		PPE_PUSH(arena, &host->events, planned);
		PPE_PUSH(arena, &host->groups.items[0].members, first + i);
	}
	for (size_t i = 0; i < software->parts.count; i++) {
		const struct ppe_request_part *part = &software->parts.items[i];
		struct ppe_request_part copy = { .request = part->request, .groups = part->groups };

		for (size_t j = 0; j < part->events.count; j++) {
			PPE_PUSH(arena, &copy.events, part->events.items[j]);
			copy.events.items[j].in_context += first;
		}
		PPE_PUSH(arena, &host->parts, copy);
	}
}

void ppe_join_software_events(struct ppe_plan *plan)
{
	const struct ppe_call *call = &plan->evlist->call;
	PPE_VECTOR(struct ppe_pmu_context *) hosts = { 0 }, software = { 0 };
	const struct ppe_cpuset *covered = NULL;
	bool has_room = true;
	size_t kept = 0;

	for (size_t i = 0; i < plan->contexts.count; i++) {
		struct ppe_pmu_context *ctx = plan->contexts.items[i];

		if (ctx->pmu->kind == PPE_PMU_CORE) {
			has_room &= is_one_plain_group(ctx) &&
				    !(covered && ppe_cpuset_overlaps(covered, ctx->cpus));
			covered = covered ? ppe_cpuset_union(call->arena, covered, ctx->cpus) :
					    ctx->cpus;
			PPE_PUSH(call->arena, &hosts, ctx);
		}
		if (may_join(ctx))
			PPE_PUSH(call->arena, &software, ctx);
		else
			plan->contexts.items[kept++] = ctx;
	}
	plan->contexts.count = kept;
	/* The copies must count on each CPU exactly once. */
	if (software.count &&
	    !(has_room && covered && ppe_cpuset_within(software.items[0]->cpus, covered))) {
		hosts.count = 0;
		PPE_PUSH(call->arena, &hosts, software.items[0]);
		PPE_PUSH(call->arena, &plan->contexts, software.items[0]);
	}
	for (size_t i = 0; i < hosts.count; i++)
		for (size_t j = 0; j < software.count; j++)
			if (hosts.items[i] != software.items[j])
				join(call->arena, hosts.items[i], software.items[j]);
}
