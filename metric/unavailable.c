/* Says which of the chosen metrics the machine cannot have or give a value, and why. */
#include "metric/metric.h"

static const char *reason_for(struct ppe_arena *arena, const struct ppe_metric_instance *instance)
{
	if (instance->at_fault == instance->known)
		return instance->fault->public.message;
	return ppe_sprintf(arena, "it needs '%s', and %s",
			   ppe_clipped(arena, instance->at_fault->row.name),
			   instance->fault->public.message);
}

void ppe_mark_unavailable(struct ppe_metrics *metrics)
{
	for (size_t i = 0; i < metrics->chosen.count; i++) {
		struct ppe_metric_instance *instance = metrics->chosen.items[i];

		if (instance->fault)
			instance->public.unavailable = reason_for(metrics->arena, instance);
		else if (!instance->is_named && metrics->rules->skips_refused)
			instance->public.unavailable = instance->refusal;
	}
}

static bool can_have_one_of(struct ppe_metrics *metrics, const ppe_known_metrics *some,
			    bool by_name)
{
	for (size_t i = 0; i < some->count; i++) {
		const struct ppe_metric_instance *instance =
			ppe_metric_instance(metrics, some->items[i], "", 0);

		if (instance && !instance->is_foreign && !instance->fault &&
		    (by_name || !instance->refusal))
			return true;
	}
	return false;
}

bool ppe_can_have_any(struct ppe_metrics *metrics, const char *name)
{
	for (size_t i = 0; i < metrics->scopes.count; i++) {
		const struct ppe_metric_name *named =
			ppe_metrics_named(metrics->scopes.items[i], name);

		if (can_have_one_of(metrics, &named->metrics, true) ||
		    can_have_one_of(metrics, &named->members, false))
			return true;
	}
	return false;
}

static const char *shown(const struct ppe_metrics *metrics,
			 const struct ppe_metric_instance *instance)
{
	const bool says_pmu = metrics->scopes.count > 1;

	return ppe_sprintf(metrics->arena, "'%s'%s%s",
			   ppe_clipped(metrics->arena, instance->public.name),
			   says_pmu ? " on " : "", says_pmu ? instance->public.pmu : "");
}

const char *ppe_name_some_metrics(const struct ppe_metrics *metrics,
				  const ppe_metric_instances *some)
{
	enum { MOST_NAMED = 4 };
	const size_t named = some->count <= MOST_NAMED ? some->count : MOST_NAMED - 1;
	struct ppe_buffer names = { .arena = metrics->arena };

	for (size_t i = 0; i < named; i++)
		ppe_append_item(&names, i + 1 == some->count ? " and " : ", ",
				shown(metrics, some->items[i]));
	if (named < some->count)
		ppe_appendf(&names, " and %zu more", some->count - named);
	return ppe_buffer_text(&names);
}

static struct ppe_span moved(size_t start, size_t end, struct ppe_span formula)
{
	return (struct ppe_span){ formula.start + start, formula.start + end };
}

/* Moves the diagnostics of one of the caller's formulas into the result's report. */
static void report_in_formula(struct ppe_plan *plan, struct ppe_folded_formula *folded,
			      struct ppe_own_metric *own, const struct ppe_span *formula)
{
	struct ppe_report *report = plan->evlist->report;

	if (folded->is_reported || !folded->report.errors)
		return;
	folded->is_reported = true;
	ppe_put_in_text(plan, own);
	for (size_t i = 0; i < folded->report.diags.count; i++) {
		const struct ppe_diag *found = folded->report.diags.items[i];
		struct ppe_diag *diag = ppe_report_again(
			report, found, moved(found->public.start, found->public.end, *formula));

		if (!diag)
			continue;
		diag->has_tried_fixes = true;
		for (const struct ppe_fix_link *link = found->fixes; link; link = link->next)
			(link->fix.certain ? ppe_report_certain_fix : ppe_report_fix)(
				report, diag, moved(link->fix.start, link->fix.end, *formula),
				link->fix.text, link->fix.reason);
	}
}

static void report_own_mistakes(struct ppe_plan *plan, const struct ppe_metric_instance *instance)
{
	struct ppe_own_metric *own = instance->known->own;

	for (size_t i = 0; i < instance->closure.count; i++) {
		struct ppe_known_metric *known = instance->closure.items[i];

		if (known->own)
			report_in_formula(plan, known->value, known->own, &known->own->formula);
	}
	if (own && *own->row.threshold)
		report_in_formula(plan, ppe_fold_threshold(instance->known), own, &own->threshold);
}

static void report_lost(struct ppe_metrics *metrics, struct ppe_span span,
			const ppe_metric_instances *lost, bool is_error)
{
	const struct ppe_metric_instance *first = lost->items[0];
	struct ppe_report *report = metrics->plan->evlist->report;
	const enum ppe_code code = !is_error			   ? PPE_CODE_METRIC_SKIPPED :
				   ppe_lacks_only_a_literal(first) ? PPE_CODE_LITERAL_NEEDED :
								     PPE_CODE_METRIC_UNAVAILABLE;
	struct ppe_diag *diag = ppe_report(
		report, code, span, "%s %s%s%s", is_error ? "this machine cannot have" : "left out",
		ppe_name_some_metrics(metrics, lost), lost->count > 1 ? "; for the first, " : ": ",
		first->public.unavailable);

	if (diag && first->fault) {
		diag->public.help = first->fault->public.help;
		diag->need = first->fault->need;
	}
}

void ppe_report_unavailable(struct ppe_metrics *metrics, struct ppe_span span,
			    const ppe_metric_instances *found)
{
	ppe_metric_instances lost = { 0 }, fatal = { 0 };
	bool has_any = false;

	for (size_t i = 0; i < found->count; i++)
		has_any |= !found->items[i]->public.unavailable;
	for (size_t i = 0; i < found->count; i++) {
		struct ppe_metric_instance *instance = found->items[i];
		/* A formula that works on another type of core has no mistake. */
		bool is_mistake = instance->fault && instance->at_fault->own &&
				  (!has_any || instance->fault->code != PPE_CODE_FILTERED_OUT);

		if (is_mistake || !instance->fault)
			report_own_mistakes(metrics->plan, instance);
		if (is_mistake || !instance->public.unavailable)
			continue;
		if (metrics->rules->is_fatal ? metrics->rules->is_fatal(instance, found) : !has_any)
			PPE_PUSH(metrics->arena, &fatal, instance);
		else
			PPE_PUSH(metrics->arena, &lost, instance);
	}
	if (fatal.count)
		report_lost(metrics, span, &fatal, true);
	if (lost.count)
		report_lost(metrics, span, &lost, false);
}

/* The literals of one kind that chosen metrics depend on. */
struct unknown_literals {
	bool assumed;
	ppe_metric_instances metrics;
	struct ppe_map seen;
	struct ppe_buffer literals;
};

static void gather_literals(struct unknown_literals *unknown_literals,
			    struct ppe_metric_instance *instance)
{
	struct ppe_arena *arena = unknown_literals->literals.arena;
	bool has_any = false;

	for (size_t i = 0; i < instance->closure.count; i++) {
		const struct ppe_folded_formula *folded = instance->closure.items[i]->value;

		for (size_t j = 0; j < folded->unknown_literals.count; j++) {
			const struct ppe_literal *literal = folded->unknown_literals.items[j];
			void **seen;

			if (literal->is_of_entry ||
			    literal->is_assumed != unknown_literals->assumed)
				continue;
			has_any = true;
			seen = ppe_map_at_text(arena, &unknown_literals->seen, literal->name);
			if (!*seen)
				ppe_append_item(&unknown_literals->literals, " or ",
						ppe_sprintf(arena, "#%s (from %s)", literal->name,
							    literal->source));
			*seen = unknown_literals;
		}
	}
	if (has_any)
		PPE_PUSH(arena, &unknown_literals->metrics, instance);
}

static void report_literals(struct ppe_metrics *metrics, bool assumed)
{
	struct unknown_literals unknown_literals = { .assumed = assumed,
						     .literals.arena = metrics->arena };
	struct ppe_diag *diag;

	for (size_t i = 0; i < metrics->chosen.count; i++)
		if (!metrics->chosen.items[i]->public.unavailable)
			gather_literals(&unknown_literals, metrics->chosen.items[i]);
	if (!unknown_literals.metrics.count)
		return;
	diag = ppe_report(metrics->plan->evlist->report,
			  assumed ? PPE_CODE_LITERAL_ASSUMED : PPE_CODE_LITERAL_MISSING,
			  unknown_literals.metrics.items[0]->span,
			  "the machine does not give %s, so %s for %s",
			  unknown_literals.literals.data,
			  assumed ? "0 is assumed" : "there will be no value",
			  ppe_name_some_metrics(metrics, &unknown_literals.metrics));
	if (diag)
		diag->need = PPE_NEEDS_LITERAL;
}

static void report_assumed(struct ppe_metrics *metrics, const struct ppe_metric_instance *instance,
			   const struct ppe_known_metric *known)
{
	struct ppe_report *report = metrics->plan->evlist->report;

	if (known->is_substitute)
		ppe_report(
			report, PPE_CODE_TOPDOWN_FROM_EVENTS, instance->span,
			"%s has no slots counter, as in many guests, so topdown is computed from events of the general counters",
			known->scope->core->name);
	for (size_t i = 0; i < known->value->unknown_literals.count; i++) {
		const struct ppe_literal *literal = known->value->unknown_literals.items[i];
		const char *value = ppe_sprintf(metrics->arena, "%.0f", literal->value);

		if (literal->is_assumed || literal->is_of_entry)
			ppe_report_fact(report, (struct ppe_fact){
							literal->name, NULL, value,
							ppe_sprintf(metrics->arena, "#%s is %s",
								    literal->name, value),
							"a capture of the real machine settles it",
							PPE_FACT_ASSUMED });
	}
}

void ppe_report_literals(struct ppe_metrics *metrics)
{
	for (size_t i = 0; i < metrics->chosen.count; i++) {
		const struct ppe_metric_instance *instance = metrics->chosen.items[i];

		for (size_t j = 0; !instance->public.unavailable && j < instance->closure.count;
		     j++)
			report_assumed(metrics, instance, instance->closure.items[j]);
	}
	report_literals(metrics, true);
	if (metrics->rules->needs_literals)
		report_literals(metrics, false);
}
