/* Finds the metrics that a request names. */
#include "base/limits.h"
#include "metric/metric.h"
#include "resolve/explain/explain.h"

#include <math.h>

static size_t count_parameters(struct ppe_metrics *metrics, struct ppe_metric_instance *first)
{
	struct ppe_known_metric *known = first->known;
	const struct ppe_literal *literal = ppe_literal(
		&known->scope->literals,
		ppe_equal(known->row.aggregation, "PerCore") ? "coresperchip" : "sockets");
	struct ppe_diag *diag;

	if (literal->value >= 1 && literal->value <= PPE_MAX_CPUS)
		return metrics->is_list ? 1 : (size_t)literal->value;
	diag = ppe_report(
		&known->value->report, PPE_CODE_LITERAL_NEEDED, ppe_span_at(0),
		"#%s says how many values its '?' takes, and %s", literal->name,
		isnan(literal->value) ?
			ppe_sprintf(metrics->arena, "the machine lacks %s", literal->source) :
			"is out of range");
	if (diag)
		diag->need = PPE_NEEDS_LITERAL;
	first->public.name = known->row.name;
	first->at_fault = known;
	first->fault = known->value->report.diags.items[0];
	return 1;
}

void ppe_choose_metric(struct ppe_metrics *metrics, struct ppe_known_metric *known,
		       const char *modifiers, ppe_metric_instances *found)
{
	for (size_t parameter = 0, count = 1; parameter < count; parameter++) {
		struct ppe_metric_instance *instance =
			ppe_metric_instance(metrics, known, modifiers, parameter);

		if (!instance || instance->is_foreign)
			return;
		if (!parameter && instance->has_parameter && !instance->fault)
			count = count_parameters(metrics, instance);
		if (!instance->is_chosen)
			PPE_PUSH(metrics->arena, &metrics->chosen, instance);
		instance->is_chosen = true;
		/*
		 * Otherwise the instance is shared with another type of core, which has found it
		 * already.
		 */
		if (instance->known == known)
			PPE_PUSH(metrics->arena, found, instance);
	}
}

/* One name of a request. */
struct choice {
	const struct ppe_metric_request_item *item;
	const char *name, *modifiers;
	ppe_metric_instances found;
};

static void choose_on(struct ppe_metrics *metrics, struct ppe_scope *scope, struct choice *choice)
{
	const struct ppe_metric_name *named = ppe_metrics_named(scope, choice->name);
	const ppe_known_metrics *members =
		ppe_equal_nocase(choice->name, "all") ? &scope->metrics : &named->members;
	const bool is_defined = choice->item->own;
	size_t first = choice->found.count;

	for (size_t i = 0; i < named->metrics.count; i++) {
		struct ppe_known_metric *known = named->metrics.items[i];

		if (is_defined ? known->own && ppe_equal(known->row.name, choice->name) :
				 !known->is_hidden)
			ppe_choose_metric(metrics, known, choice->modifiers, &choice->found);
	}
	for (; first < choice->found.count; first++)
		choice->found.items[first]->is_named = true;
	for (size_t i = 0; i < members->count && !is_defined; i++)
		ppe_choose_metric(metrics, members->items[i], choice->modifiers, &choice->found);
}

static void choose_everywhere(struct ppe_metrics *metrics, struct choice *choice)
{
	for (size_t i = 0; i < metrics->scopes.count; i++)
		choose_on(metrics, metrics->scopes.items[i], choice);
}

/* Helps with a diagnostic that no metric has this name, if the table or the CPU is the cause. */
static void explain_metric_table(struct ppe_evlist *evlist, struct ppe_diag *diag, const char *name)
{
	const struct ppe_call *call = &evlist->call;

	if (diag && ppe_has_table(call) && !call->machine->table->metrics.count) {
		ppe_report_help(evlist->report, diag,
				"the vendor table is an old one, with no metrics");
		diag->need = PPE_NEEDS_TABLE;
		return;
	}
	if (ppe_has_table(call) && ppe_table_has_metric(call, name))
		ppe_report_help(
			evlist->report, diag,
			"the vendor table has it only for other CPUs or PMUs, and may be too old to have it for this one");
	ppe_help_with_table(evlist, diag);
}

void ppe_report_no_metric(struct ppe_evlist *evlist)
{
	explain_metric_table(evlist,
			     ppe_report(evlist->report, PPE_CODE_NOT_LISTED, ppe_span_at(0),
					"no metric matches"),
			     "");
}

/* Returns whether the machine has a metric for what the one of this name measures on others. */
static bool offer_equivalent(struct ppe_metrics *metrics, struct ppe_diag *diag,
			     struct ppe_span span, const struct ppe_measure *wanted)
{
	struct ppe_evlist *evlist = metrics->plan->evlist;

	for (const struct ppe_measure *row = ppe_quantity_of(wanted);
	     (row = ppe_next_measure(row));) {
		if (row->kind == PPE_BY_METRIC && ppe_measure_applies(&evlist->call, row) &&
		    ppe_can_have_any(metrics, row->name)) {
			ppe_report_fix(evlist->report, diag, span, row->name,
				       ppe_word_equivalence(metrics->arena, wanted, row));
			return true;
		}
	}
	return ppe_help_with_quantity(evlist, diag, ppe_quantity_of(wanted));
}

static void offer_similar(struct ppe_metrics *metrics, struct ppe_diag *diag, struct ppe_span span,
			  const char *name)
{
	struct ppe_evlist *evlist = metrics->plan->evlist;
	struct ppe_similar similar = ppe_similar_to(name);

	/* The name of a real metric is no slip: TopdownL2 is not meant for TopdownL1. */
	if (ppe_table_has_metric(&evlist->call, name))
		similar.distance = 0;
	for (size_t i = 0; i < metrics->scopes.count; i++)
		ppe_offer_metric_names(metrics->scopes.items[i], true, &similar);
	for (size_t i = 0; i < similar.count; i++)
		if (ppe_can_have_any(metrics, similar.best[i]))
			ppe_report_fix(evlist->report, diag, span, similar.best[i],
				       similar.distance ? "a similar spelling" : NULL);
}

static void report_unknown(struct ppe_metrics *metrics, const struct choice *choice)
{
	struct ppe_evlist *evlist = metrics->plan->evlist;
	const struct ppe_metric_request_item *item = choice->item;
	const struct ppe_span span = { item->span.start, item->span.start + strlen(choice->name) };
	const struct ppe_measure *wanted = ppe_measure_named(choice->name, true);
	const char *shown = ppe_clipped(metrics->arena, choice->name);
	struct ppe_diag *diag;

	if (item->own) {
		ppe_report(evlist->report, PPE_CODE_METRIC_UNAVAILABLE, span,
			   "'%s' is for the PMU '%s', which %s", shown,
			   ppe_clipped(metrics->arena, item->own->pmu),
			   evlist->options.pmu_filter ?
				   "this machine lacks or the filter leaves out" :
				   "this machine lacks");
		return;
	}
	diag = ppe_report(evlist->report, PPE_CODE_UNKNOWN_METRIC, span,
			  "no metric or group of metrics on this machine is called '%s'", shown);
	if (!diag)
		return;
	diag->has_tried_fixes = true;
	if (wanted && offer_equivalent(metrics, diag, span, wanted))
		return;
	if (!wanted)
		offer_similar(metrics, diag, span, choice->name);
	if (strpbrk(choice->name, "/*+()") && metrics->rules->takes_formulas)
		ppe_report_help(evlist->report, diag, "a formula needs a name, as in NAME=FORMULA");
	else
		explain_metric_table(evlist, diag, choice->name);
}

/* Takes the modifiers off the choice's name. Returns false after reporting wrong ones. */
static bool split_off_modifiers(const struct ppe_metrics *metrics, struct choice *choice)
{
	struct ppe_evlist *evlist = metrics->plan->evlist;
	const char *colon = strrchr(choice->name, ':');
	const struct ppe_word word = {
		colon + 1, { choice->item->span.end - strlen(colon + 1), choice->item->span.end }
	};
	struct ppe_modifiers modifiers = { 0 };
	struct ppe_buffer kept = { .arena = evlist->call.arena };

	choice->name = ppe_strndup(evlist->call.arena, choice->name, colon - choice->name);
	if (*word.text && !ppe_parse_modifiers(evlist->report, word, true, &modifiers))
		return false;
	for (const char *c = word.text; *c; c++)
		if (!strchr("DeS", *c))
			ppe_append_bytes(&kept, c, 1);
	choice->modifiers = ppe_buffer_text(&kept);
	return kept.length == strlen(word.text) ||
	       metrics->rules->report_group_modifiers(evlist->report, word.span);
}

static struct choice choose_item(struct ppe_metrics *metrics,
				 const struct ppe_metric_request_item *item)
{
	struct choice choice = { item, item->name, "", { 0 } };
	size_t first = metrics->chosen.count;

	choose_everywhere(metrics, &choice);
	if (!choice.found.count && !item->own && strchr(item->name, ':')) {
		if (!split_off_modifiers(metrics, &choice))
			return choice;
		choose_everywhere(metrics, &choice);
	}
	for (; first < metrics->chosen.count; first++)
		metrics->chosen.items[first]->span = item->span;
	if (!choice.found.count)
		report_unknown(metrics, &choice);
	return choice;
}

/* Equal for items that ask for the same. Case matters in modifiers: h is not H. */
static const char *key_of(struct ppe_arena *arena, const struct ppe_metric_request_item *item)
{
	const char *modifiers = strrchr(item->name, ':');

	if (item->own)
		return ppe_sprintf(arena, "%s=%s", item->name, item->own->pmu);
	return ppe_sprintf(arena, "%s%s", ppe_lowercase(arena, item->name),
			   modifiers ? modifiers : "");
}

void ppe_choose_metrics(struct ppe_metrics *metrics, const struct ppe_metric_request *request)
{
	struct ppe_arena *arena = metrics->arena;
	PPE_VECTOR(struct choice) choices = { 0 };
	struct ppe_map seen = { 0 };

	for (size_t i = 0; i < request->items.count && !metrics->plan->evlist->report->stopped;
	     i++) {
		const struct ppe_metric_request_item *item = &request->items.items[i];
		void **earlier = ppe_map_at_text(arena, &seen, key_of(arena, item));

		if (!*earlier)
			PPE_PUSH(arena, &choices, choose_item(metrics, item));
		*earlier = arena;
	}
	ppe_mark_unavailable(metrics);
	for (size_t i = 0; i < choices.count; i++)
		ppe_report_unavailable(metrics, choices.items[i].item->span,
				       &choices.items[i].found);
	ppe_report_literals(metrics);
}

static bool refuse_group_modifiers(struct ppe_report *report, struct ppe_span span)
{
	ppe_report(report, PPE_CODE_BAD_MODIFIER, span,
		   "D, e and S are for a whole group, and in a plan metrics share their groups");
	return false;
}

static void pack_groups(struct ppe_plan *plan, const ppe_metric_instances *planned)
{
	(void)planned;
	ppe_make_plan(plan);
}

const struct ppe_metric_rules ppe_plan_rules = {
	.takes_formulas = true,
	.skips_refused = true,
	.needs_literals = true,
	.report_group_modifiers = refuse_group_modifiers,
	.make_groups = pack_groups,
};
