/* A metric as someone has asked for it, and its place in the topdown tree. */
#include "base/limits.h"
#include "metric/metric.h"

#include <math.h>

static void report_cycle(struct ppe_arena *arena, const ppe_known_metrics *path,
			 const struct ppe_folded_step *step)
{
	enum { MOST_NAMED = 8 };
	struct ppe_buffer names = { .arena = arena };
	size_t first = path->count - 1;

	while (path->items[first] != step->metric)
		first--;
	/* A walk that started elsewhere on the cycle may have reported it. */
	for (size_t i = first; i < path->count; i++)
		if (path->items[i]->value->report.errors)
			return;
	for (size_t i = first; i < path->count && i <= first + MOST_NAMED; i++)
		ppe_append_item(&names, " needs ",
				i < first + MOST_NAMED ?
					ppe_clipped(arena, path->items[i]->row.name) :
					"...");
	ppe_report(&path->items[path->count - 1]->value->report, PPE_CODE_METRIC_CYCLE, step->span,
		   "a metric cannot be computed from itself: %s needs %s", names.data,
		   ppe_clipped(arena, step->metric->row.name));
}

static void enter(struct ppe_metrics *metrics, ppe_known_metrics *path,
		  struct ppe_known_metric *known)
{
	known->walk = metrics->walks;
	known->next_step = 0;
	known->is_on_path = true;
	metrics->steps += 1 + ppe_fold_value(known)->steps.count;
	PPE_PUSH(metrics->arena, path, known);
}

/* Fills `closure`, depth first. It goes on past a faulty formula, to find any further ones. */
static void find_closure(struct ppe_metrics *metrics, struct ppe_metric_instance *instance)
{
	ppe_known_metrics path = { 0 };

	metrics->walks++;
	enter(metrics, &path, instance->known);
	while (path.count) {
		struct ppe_known_metric *known = path.items[path.count - 1];
		const struct ppe_folded_step *step;

		if (known->next_step == known->value->steps.count) {
			known->is_on_path = false;
			PPE_PUSH(metrics->arena, &instance->closure, known);
			path.count--;
			continue;
		}
		step = &known->value->steps.items[known->next_step++];
		if (step->metric && step->metric->walk != metrics->walks)
			enter(metrics, &path, step->metric);
		else if (step->metric && step->metric->is_on_path)
			report_cycle(metrics->arena, &path, step);
	}
}

/* What an instance's events are, to compare it with the same metric on another type of core. */
struct survey {
	struct ppe_buffer events; /* the PMU and the config of each */
	const struct ppe_pmu *pmu;
	bool names_own_core, names_other_core;
};

static int rank_of(const struct ppe_pmu *pmu, const struct ppe_scope *scope)
{
	if (!pmu || pmu->kind == PPE_PMU_TOOL)
		return pmu != NULL;
	if (pmu->kind == PPE_PMU_CORE)
		return pmu == scope->core ? 5 : 4;
	return pmu->kind == PPE_PMU_SOFTWARE ? 2 : 3;
}

static void survey_operand(struct ppe_metric_instance *instance, const struct ppe_operand *operand,
			   struct survey *survey)
{
	const struct ppe_scope *scope = instance->known->scope;
	const struct ppe_event *event =
		operand->trial.events.count ? *operand->trial.events.items : NULL;

	instance->has_parameter |= operand->has_parameter;
	if (!instance->refusal)
		instance->refusal = operand->refusal;
	if (!event)
		return;
	ppe_appendf(&survey->events, " %zu:%llx", event->pmu->index,
		    (unsigned long long)event->config[0]);
	if (scope->core && event->pmu->kind == PPE_PMU_CORE &&
	    !(event->flags & (PPE_EVENT_WILDCARD | PPE_EVENT_ADDED)))
		*(event->pmu == scope->core ? &survey->names_own_core : &survey->names_other_core) =
			true;
	if (rank_of(event->pmu, scope) > rank_of(survey->pmu, scope))
		survey->pmu = event->pmu;
}

static struct survey survey_closure(struct ppe_arena *arena, struct ppe_metric_instance *instance)
{
	struct survey survey = { .events.arena = arena };

	for (size_t i = 0; i < instance->closure.count; i++) {
		const struct ppe_folded_formula *folded = instance->closure.items[i]->value;

		if (folded->report.errors && !instance->fault) {
			instance->at_fault = instance->closure.items[i];
			instance->fault = folded->report.diags.items[0];
		}
		for (size_t j = 0; j < folded->steps.count; j++)
			if (folded->steps.items[j].operand)
				survey_operand(instance, folded->steps.items[j].operand, &survey);
		for (size_t j = 0; j < folded->unknown_literals.count; j++)
			if (!folded->unknown_literals.items[j]->is_assumed &&
			    !instance->public.missing_literal)
				instance->public.missing_literal =
					folded->unknown_literals.items[j]->name;
	}
	return survey;
}

static const char *or_null(const char *text)
{
	return *text ? text : NULL;
}

static void describe(const struct ppe_call *call, struct ppe_metric_instance *instance,
		     const struct ppe_pmu *pmu, bool is_numbered)
{
	const struct ppe_known_metric *known = instance->known;
	const struct ppe_metric_row *row = &known->row;
	struct ppe_metric *metric = &instance->public;

	metric->name = is_numbered ?
			       ppe_sprintf(call->arena, "%s_%zu", row->name, instance->parameter) :
			       row->name;
	if (*instance->modifiers)
		metric->name = ppe_sprintf(call->arena, "%s:%s", metric->name, instance->modifiers);
	if (known->scope->core && (known->is_tied || !pmu || instance->fault))
		pmu = known->scope->core;
	metric->pmu = !pmu			? "" :
		      pmu->kind == PPE_PMU_CORE ? pmu->name :
						  ppe_family_name(call, pmu);
	metric->unit = ppe_scan_real(row->scale_unit, &metric->scale);
	if (!metric->unit) {
		metric->unit = row->scale_unit;
		metric->scale = 1;
	}
	metric->unit += strspn(metric->unit, " ");
	metric->formula = row->formula;
	metric->threshold = or_null(row->threshold);
	metric->groups = or_null(row->groups);
	metric->description = or_null(row->summary);
	metric->long_description = or_null(row->details);
}

/* The place of an instance in a map. */
static void **instance_entry(struct ppe_arena *arena, struct ppe_map *map,
			     const struct ppe_known_metric *known, const char *modifiers,
			     size_t parameter)
{
	return ppe_map_at_text(
		arena, map,
		ppe_sprintf(arena, "%p %zu %s", (const void *)known, parameter, modifiers));
}

struct ppe_metric_instance *ppe_metric_instance(struct ppe_metrics *metrics,
						struct ppe_known_metric *known,
						const char *modifiers, size_t parameter)
{
	struct ppe_arena *arena = metrics->arena;
	struct ppe_evlist *evlist = metrics->plan->evlist;
	void **made = instance_entry(arena, &metrics->instances, known, modifiers, parameter);
	struct ppe_metric_instance *instance;
	struct survey survey;
	void **alike;

	if (metrics->steps > PPE_MAX_METRIC_STEPS)
		ppe_report_limit(evlist->report, ppe_span_at(0), "steps in formulas",
				 PPE_MAX_METRIC_STEPS);
	if (*made || evlist->report->stopped)
		return *made;
	instance = PPE_NEW(arena, struct ppe_metric_instance);
	*instance = (struct ppe_metric_instance){ .known = known,
						  .modifiers = modifiers,
						  .parameter = parameter };
	find_closure(metrics, instance);
	survey = survey_closure(arena, instance);
	describe(&evlist->call, instance, survey.pmu,
		 instance->has_parameter && !instance->fault && !metrics->is_list);
	instance->is_foreign = survey.names_other_core && !survey.names_own_core &&
			       !known->is_tied && !evlist->options.pmu_filter;
	if (instance->is_foreign)
		return *made = instance;
	alike = ppe_map_at_text(
		arena, &metrics->alike,
		ppe_sprintf(arena, "%p %p%s %s\n%s", (const void *)known->row.formula,
			    known->is_tied ? (void *)known : NULL,
			    survey.events.data ? survey.events.data : "", instance->public.name,
			    instance->fault ? instance->fault->public.message : ""));
	if (!*alike)
		*alike = instance;
	return *made = *alike;
}

/* Topdown has six levels. The limit also ends a walk through groups that hold each other. */
enum { MOST_LEVELS = 12 };

struct ranked {
	struct ppe_metric_instance *instance;
	struct ranked *parent;
	const char *pmu;
	bool is_core;
	size_t path[MOST_LEVELS]; /* from the root down, each one's place in `chosen`, from 1 */
};

static struct ppe_known_metric *parent_of(struct ppe_arena *arena,
					  const struct ppe_known_metric *known)
{
	const char *groups = known->row.groups, *group;

	while ((group = ppe_next_group_name(arena, &groups))) {
		struct ppe_known_metric *parent =
			ppe_ends_with(group, "_group") ?
				ppe_referred_metric(known,
						    ppe_strndup(arena, group,
								strlen(group) - strlen("_group"))) :
				NULL;

		if (parent && parent != known)
			return parent;
	}
	return NULL;
}

static struct ranked *nearest_above(struct ppe_arena *arena, struct ppe_map *available,
				    const struct ppe_metric_instance *instance)
{
	const struct ppe_known_metric *known = instance->known;
	struct ranked *nearest = NULL;

	for (int level = 1; (known = parent_of(arena, known)); level++) {
		if (level == MOST_LEVELS)
			return NULL;
		if (!nearest)
			nearest = *instance_entry(arena, available, known, instance->modifiers,
						  instance->parameter);
	}
	return nearest;
}

static void find_path(const struct ranked *all, struct ranked *ranked)
{
	struct ppe_metric *metric = &ranked->instance->public;
	const struct ranked *root = ranked;
	size_t level;

	for (; root->parent; root = root->parent)
		metric->depth++;
	metric->parent = ranked->parent ? &ranked->parent->instance->public : NULL;
	level = metric->depth;
	for (const struct ranked *above = ranked; above; above = above->parent)
		ranked->path[level--] = above - all + 1;
	ranked->pmu = root->instance->public.pmu;
	ranked->is_core = root->instance->known->scope->core &&
			  ranked->pmu == root->instance->known->scope->core->name;
}

static int compare_ranked(const void *left, const void *right)
{
	const struct ranked *a = left, *b = right;
	int order = a->is_core != b->is_core ? b->is_core - a->is_core : strcmp(a->pmu, b->pmu);

	for (size_t i = 0; !order && i < MOST_LEVELS; i++)
		order = (a->path[i] > b->path[i]) - (a->path[i] < b->path[i]);
	return order;
}

void ppe_arrange_metrics(struct ppe_metrics *metrics)
{
	const size_t count = metrics->chosen.count;
	struct ppe_arena *arena = metrics->arena;
	struct ranked *all = PPE_NEW_ARRAY(arena, struct ranked, count);
	struct ppe_map available = { 0 };

	for (size_t i = 0; i < count; i++) {
		struct ppe_metric_instance *instance = all[i].instance = metrics->chosen.items[i];

		if (!instance->public.unavailable)
			*instance_entry(arena, &available, instance->known, instance->modifiers,
					instance->parameter) = &all[i];
	}
	for (size_t i = 0; i < count; i++)
		all[i].parent = nearest_above(arena, &available, all[i].instance);
	for (size_t i = 0; i < count; i++)
		find_path(all, &all[i]);
	ppe_sort(all, count, sizeof(*all), compare_ranked);
	for (size_t i = 0; i < count; i++)
		metrics->chosen.items[i] = all[i].instance;
}
