/* Which event a name in perf's output stands for. Events that count the same have one key. */
#include "decode/counts/counts.h"
#include "print/print.h"
#include "resolve/resolve.h"

/* perf lets no one rename these, so several of a plan's events may have one name. */
static bool has_fixed_name(const struct ppe_event *event)
{
	return event->pmu->kind == PPE_PMU_TOOL ||
	       event->definition->source == PPE_SOURCE_TRACEPOINT;
}

struct ppe_count_names ppe_start_count_names(struct ppe_call call,
					     const struct ppe_counted_plan *plan)
{
	struct ppe_count_names names = { .call = call, .plan = plan };

	for (size_t i = 0; i < plan->evlist->events.count; i++) {
		struct ppe_event *event = plan->evlist->events.items[i];
		void **named;

		if (has_fixed_name(event))
			continue;
		named = ppe_map_at_text(call.arena, &names.plan_names, ppe_name_of(event));
		if (!*named)
			*named = PPE_NEW(call.arena, struct ppe_events);
		PPE_PUSH(call.arena, (struct ppe_events *)*named, event);
	}
	return names;
}

const struct ppe_events *ppe_instances_of(struct ppe_count_names *names, size_t event)
{
	struct ppe_event **own = &names->plan->evlist->events.items[event];
	struct ppe_events *alone;

	if (!has_fixed_name(*own))
		return ppe_map_find_text(&names->plan_names, ppe_name_of(*own));
	alone = PPE_NEW(names->call.arena, struct ppe_events);
	*alone = (struct ppe_events){ own, 1, 1 };
	return alone;
}

static uint64_t intern_text(struct ppe_count_names *names, const char *text)
{
	return ppe_intern(names->call.arena, &names->keys, text, strlen(text) + 1);
}

/* perf may call one count `instructions`, `cpu/instructions/` or INST_RETIRED.ANY. */
static void replace_generic(const struct ppe_call *call, const struct ppe_event *event,
			    uint64_t *type, uint64_t *config)
{
	const char *name = event->definition->source == PPE_SOURCE_GENERIC ?
				   ppe_own_equivalent(call, event->pmu, event->definition) :
				   NULL;
	const struct ppe_match own = { event->pmu,
				       name ? ppe_find_on_pmu(call, event->pmu, name) : NULL };
	struct ppe_encoding encoding;

	if (own.definition && ppe_encode(call, own, &ppe_no_terms, &encoding, NULL)) {
		*type = encoding.type;
		*config = encoding.config.words[0];
	}
}

static uint64_t key_of(struct ppe_count_names *names, const struct ppe_event *event, bool as_user)
{
	const struct ppe_cpuset *cpus = event->written->terms->cpus;
	struct {
		uint64_t pmu, type, config[PPE_CONFIG_WORDS], modifiers, cpus;
	} identity = { .pmu = (uintptr_t)event->pmu, .type = event->type };

	memcpy(identity.config, event->config, sizeof(identity.config));
	replace_generic(&names->call, event, &identity.type, &identity.config[0]);
	/* A plan that assumes tracepoints has no ids for them. */
	if (event->definition->source == PPE_SOURCE_TRACEPOINT)
		identity.config[0] = intern_text(names, event->definition->name);
	/* perf's versions differ in whether they exclude hypervisors and guests unasked. */
	if (event->pmu->kind != PPE_PMU_TOOL)
		identity.modifiers =
			(ppe_excluded(event->modifiers, PPE_MOD_LEVELS) & ~PPE_MOD_HYPERVISOR) |
			(ppe_excluded(event->modifiers, PPE_MOD_SIDES) & PPE_MOD_HOST) |
			(event->modifiers.letters & (PPE_MOD_NOT_IDLE | PPE_MOD_RETIRE_LATENCY)) |
			(as_user ? PPE_MOD_KERNEL : 0);
	identity.cpus = cpus ? intern_text(names, cpus->text) : 0;
	return ppe_intern(names->call.arena, &names->keys, &identity, sizeof(identity));
}

uint64_t ppe_count_key(struct ppe_count_names *names, struct ppe_event *const *events, size_t count,
		       bool as_user)
{
	uint64_t key = key_of(names, events[0], as_user);

	for (size_t i = 1; i < count; i++) {
		const uint64_t pair[] = { key, key_of(names, events[i], as_user) };

		key = ppe_intern(names->call.arena, &names->keys, pair, sizeof(pair));
	}
	return key;
}

struct lookup {
	struct ppe_count_names *names;
	struct ppe_arena scratch;
	const char *name, *pmu;
	struct ppe_count_name found;
};

static enum ppe_sum_kind sum_kind_of(const struct ppe_event *event)
{
	if (event->pmu->kind == PPE_PMU_TOOL)
		return event->config[0] == PPE_DURATION_TIME ? PPE_SUM_DURATION : PPE_SUM_CPU_TIME;
	if (event->modifiers.letters & PPE_MOD_RETIRE_LATENCY)
		return PPE_SUM_LATENCY;
	return event->flags & PPE_EVENT_SNAPSHOT ? PPE_SUM_LEVEL : PPE_SUM_ALL;
}

/* Takes the events that are on the PMU, or all if that is empty. Returns whether there was one. */
static bool take_events(struct lookup *lookup, const struct ppe_events *all, const char *pmu,
			bool as_user)
{
	struct ppe_events events = { 0 };
	const struct ppe_definition *definition;

	for (size_t i = 0; all && i < all->count; i++)
		if (!*pmu || ppe_equal(all->items[i]->pmu->name, pmu))
			PPE_PUSH(&lookup->scratch, &events, all->items[i]);
	if (!events.count)
		return false;
	definition = events.items[0]->definition;
	lookup->found = (struct ppe_count_name){
		.key = ppe_count_key(lookup->names, events.items, events.count, as_user),
		.instances = events.count,
		.pmu = events.items[0]->pmu,
		.unit = ppe_strdup(lookup->names->call.arena,
				   definition->unit ? definition->unit : ""),
		.scale = ppe_scale_of(definition),
		.sum_kind = sum_kind_of(events.items[0]),
		.keeps_scale = true,
		.has_own_cpus = events.items[0]->written->terms->cpus,
	};
	return true;
}

static bool is_plan_name(struct lookup *lookup, const char *name, const char *pmu, bool as_user)
{
	const struct ppe_events *events = ppe_map_find_text(&lookup->names->plan_names, name);

	if (!take_events(lookup, events, pmu, as_user))
		return false;
	lookup->found.plan_name = ppe_name_of(events->items[0]);
	lookup->found.keeps_scale = ppe_has_safe_sysfs_name(&lookup->names->call, events->items[0]);
	return true;
}

/* Where it may not count the kernel, perf adds a u to the name. */
static bool is_plan_name_for_user(struct lookup *lookup, const char *name, const char *pmu)
{
	size_t added =
		ppe_ends_with(name, ":u") ? 2 : strchr(name, ':') && ppe_ends_with(name, "u");

	return added &&
	       is_plan_name(lookup, ppe_strndup(&lookup->scratch, name, strlen(name) - added), pmu,
			    true);
}

static bool resolves(struct lookup *lookup, const char *text, const char *pmu)
{
	const struct ppe_options *options = &lookup->names->plan->evlist->options;
	struct ppe_report report = { .arena = &lookup->scratch, .quiet = true };
	struct ppe_evlist trial = { .call = { lookup->names->call.machine, &lookup->scratch },
				    .report = &report,
				    .options = { .flags = options->flags & (PPE_ASSUME_TRACEPOINTS |
									    PPE_FILTER_CORE_ONLY),
						 .pmu_filter =
							 *pmu ? NULL : options->pmu_filter } };
	const struct ppe_event_node *tree;

	/* perf prints the names that a pattern has matched. */
	if (ppe_is_glob(text))
		return false;
	tree = ppe_resolve_text(&trial, text).tree;
	return !report.errors && tree && !tree->next &&
	       take_events(lookup, &trial.events, pmu, false);
}

static bool try_name(struct lookup *lookup, const char *name, const char *pmu)
{
	return is_plan_name(lookup, name, pmu, false) || is_plan_name_for_user(lookup, name, pmu) ||
	       resolves(lookup, name, pmu);
}

/*
 * To keep PMUs apart, perf makes NAME/TERMS/u into PMU/NAME,TERMS/u, and NAME:u into PMU/NAME/u or
 * PMU/NAME:u/. It does so with generic names too, which no PMU of ours has between its slashes.
 */
static bool try_without_pmu(struct lookup *lookup, const char *text)
{
	char *rest = ppe_strdup(&lookup->scratch, text);
	const char *pmu = strsep(&rest, "/");
	char *terms = strsep(&rest, "/");
	const char *name = strsep(&terms, ",");

	if (!rest)
		return false;
	return try_name(
		lookup,
		terms ? ppe_sprintf(&lookup->scratch, "%s/%s/%s", name, terms, rest) :
			ppe_sprintf(&lookup->scratch, "%s%s%s", name, *rest ? ":" : "", rest),
		pmu);
}

static void look_up(void *argument)
{
	struct lookup *lookup = argument;
	char *name = ppe_strdup(&lookup->scratch, lookup->name), *bracket = strstr(name, " [");
	const char *pmu = lookup->pmu;

	/* perf 6.1 has "NAME [PMU]". */
	if (bracket && ppe_ends_with(name, "]")) {
		name[strlen(name) - 1] = '\0';
		*bracket = '\0';
		pmu = bracket + 2;
	}
	if (!try_without_pmu(lookup, name))
		try_name(lookup, name, pmu);
}

struct ppe_count_name ppe_look_up_count_name(struct ppe_count_names *names, const char *name,
					     const char *pmu)
{
	struct lookup lookup = { .names = names, .name = name, .pmu = pmu };

	ppe_arena_borrow(names->call.arena, &lookup.scratch, look_up, &lookup);
	return lookup.found;
}
