/* The metrics that each type of core knows: the caller's own, and the vendor table's. */
#include "metric/metric.h"
#include "resolve/job.h"

const char *ppe_next_group_name(struct ppe_arena *arena, const char **groups)
{
	const char *start = *groups + strspn(*groups, "; ");
	size_t length = strcspn(start, ";");

	*groups = start + length;
	return length ? ppe_trim(ppe_strndup(arena, start, length)) : NULL;
}

static struct ppe_metric_name *entry_for(struct ppe_scope *scope, const char *name)
{
	struct ppe_arena *arena = scope->evlist->call.arena;
	void **entry = ppe_map_at_text(arena, &scope->names, ppe_lowercase(arena, name));

	if (!*entry)
		*entry = PPE_NEW(arena, struct ppe_metric_name);
	return *entry;
}

const struct ppe_metric_name *ppe_metrics_named(struct ppe_scope *scope, const char *name)
{
	return entry_for(scope, name);
}

struct ppe_known_metric *ppe_referred_metric(const struct ppe_known_metric *referrer,
					     const char *name)
{
	const ppe_known_metrics *namesakes = &entry_for(referrer->scope, name)->metrics;

	for (size_t i = 0; i < namesakes->count; i++)
		if ((referrer->own || !namesakes->items[i]->own) &&
		    ppe_equal(namesakes->items[i]->row.name, name))
			return namesakes->items[i];
	return NULL;
}

static void join_groups(struct ppe_scope *scope, struct ppe_known_metric *metric)
{
	struct ppe_arena *arena = scope->evlist->call.arena;
	const char *groups = *metric->row.groups ? metric->row.groups : "No_group", *name;

	while ((name = ppe_next_group_name(arena, &groups))) {
		struct ppe_metric_name *group = entry_for(scope, name);

		if (!group->members.count ||
		    group->members.items[group->members.count - 1] != metric)
			PPE_PUSH(arena, &group->members, metric);
	}
}

/* Of two with one name, the first wins. */
static void add_metric(struct ppe_scope *scope, struct ppe_known_metric model)
{
	struct ppe_arena *arena = scope->evlist->call.arena;
	ppe_known_metrics *namesakes = &entry_for(scope, model.row.name)->metrics;
	struct ppe_known_metric *metric;

	for (size_t i = 0; i < namesakes->count; i++) {
		const struct ppe_known_metric *earlier = namesakes->items[i];

		if (!ppe_equal(earlier->row.name, model.row.name))
			continue;
		if (!earlier->own == !model.own)
			return;
		model.is_hidden = true;
	}
	metric = memcpy(PPE_NEW(arena, struct ppe_known_metric), &model, sizeof(model));
	metric->scope = scope;
	PPE_PUSH(arena, namesakes, metric);
	if (metric->is_hidden)
		return;
	PPE_PUSH(arena, &scope->metrics, metric);
	join_groups(scope, metric);
}

/* A metric of an uncore PMU is known to every type of core, if the machine has that PMU. */
static bool serves(const struct ppe_scope *scope, const struct ppe_pmus *pmus,
		   struct ppe_known_metric *metric)
{
	const struct ppe_call *call = &scope->evlist->call;

	for (size_t i = 0; i < pmus->count; i++) {
		metric->is_tied = pmus->items[i] == scope->core;
		if (metric->is_tied ||
		    (!ppe_pmu_is_core(call, pmus->items[i]) &&
		     (!*metric->row.compat ||
		      ppe_is_compatible(call, pmus->items[i], metric->row.compat))))
			return true;
	}
	return false;
}

static void add_vendor_metrics(struct ppe_scope *scope, uint32_t model)
{
	const struct ppe_call *call = &scope->evlist->call;
	struct ppe_metric_row row;

	for (uint32_t i = 0; ppe_table_metric(call, model, i, &row); i++) {
		struct ppe_known_metric metric = { .row = row };

		if (!row.has_unit || serves(scope, ppe_unit_pmus(call, row.unit), &metric))
			add_metric(scope, metric);
	}
}

static void add_own_metric(struct ppe_scope *scope, struct ppe_own_metric *own)
{
	struct ppe_known_metric metric = { .row = own->row, .own = own };
	struct ppe_pmus pmus = { 0 };

	/* Vendors' files say "cpu" or "core" for any core PMU, and write "iMC" for uncore_imc. */
	if (*own->pmu && !ppe_equal(own->pmu, "cpu") && !ppe_equal(own->pmu, "core")) {
		ppe_match_pmus(&scope->evlist->call,
			       ppe_lowercase(scope->evlist->call.arena, own->pmu), &pmus);
		if (!serves(scope, &pmus, &metric))
			return;
	}
	add_metric(scope, metric);
}

/* They are hidden metrics, which the formulas find before they look for an event of that name. */
static void add_substitutes(struct ppe_scope *scope)
{
	const struct ppe_call *call = &scope->evlist->call;
	const struct ppe_topdown *topdown = ppe_driver_of(call, scope->core)->topdown;

	if (!topdown || topdown->slots(call, scope->core) ||
	    !ppe_find_on_pmu(call, scope->core, topdown->substitutes->formula))
		return;
	for (const struct ppe_substitute *it = topdown->substitutes; it->name; it++)
		add_metric(scope,
			   (struct ppe_known_metric){ .row = { it->name, it->formula, "", "", "",
							       "", "", "", "", "", false, 0 },
						      .is_substitute = true,
						      .is_hidden = true });
}

static struct ppe_scope *make_scope(struct ppe_evlist *evlist, struct ppe_pmu *core,
				    const ppe_own_metrics *own, const char *const *literals)
{
	const struct ppe_call *call = &evlist->call;
	struct ppe_scope *scope = PPE_NEW(call->arena, struct ppe_scope);

	*scope = (struct ppe_scope){ .evlist = evlist,
				     .core = core,
				     .model = -1,
				     .filter = core && ppe_core_pmus(call)->count > 1 ? core->name :
											NULL,
				     .literals = ppe_start_literals(evlist, core, literals) };
	for (size_t i = 0; i < own->count; i++)
		add_own_metric(scope, own->items[i]);
	if (!call->machine->table->metrics.count)
		return scope;
	scope->model = core ? ppe_pmu_model(call, core) : ppe_machine_model(call);
	if (scope->model >= 0)
		add_vendor_metrics(scope, scope->model);
	add_vendor_metrics(scope, PPE_SYSTEM_MODEL);
	if (core && ppe_core_pmus(call)->count == 1)
		add_substitutes(scope);
	return scope;
}

ppe_scopes ppe_make_scopes(struct ppe_evlist *evlist, const ppe_own_metrics *own,
			   const char *const *literals)
{
	const struct ppe_pmus *cores = ppe_core_pmus(&evlist->call);
	ppe_scopes scopes = { 0 };

	for (size_t i = 0; i < cores->count; i++)
		if (!evlist->options.pmu_filter || ppe_passes_filter(evlist, cores->items[i]))
			PPE_PUSH(evlist->call.arena, &scopes,
				 make_scope(evlist, cores->items[i], own, literals));
	if (!scopes.count) {
		PPE_PUSH(evlist->call.arena, &scopes, make_scope(evlist, NULL, own, literals));
		scopes.items[0]->filter = evlist->options.pmu_filter;
	}
	return scopes;
}

void ppe_offer_metric_names(const struct ppe_scope *scope, bool groups, struct ppe_similar *search)
{
	for (size_t i = 0; i < scope->metrics.count; i++) {
		const char *list = groups ? scope->metrics.items[i]->row.groups : "", *name;

		ppe_similar_offer(search, scope->metrics.items[i]->row.name);
		while ((name = ppe_next_group_name(scope->evlist->call.arena, &list)))
			ppe_similar_offer(search, name);
	}
}
