#include "metric/doubts.h"

#include "metric/unavailable.h"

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

			if (literal->is_assumed != unknown_literals->assumed)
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

void ppe_report_literals(struct ppe_metrics *metrics)
{
	report_literals(metrics, true);
	if (metrics->rules->needs_literals)
		report_literals(metrics, false);
}
