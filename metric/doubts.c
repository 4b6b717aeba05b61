#include "metric/doubts.h"

#include "metric/unavailable.h"

/* The literals of one kind that chosen metrics depend on. */
struct doubts {
	bool assumed;
	ppe_metric_instances metrics;
	struct ppe_map seen;
	struct ppe_buffer literals;
};

static void gather_doubts(struct doubts *doubts, struct ppe_metric_instance *instance)
{
	struct ppe_arena *arena = doubts->literals.arena;
	bool has_any = false;

	for (size_t i = 0; i < instance->closure.count; i++) {
		const struct ppe_decision *decision = instance->closure.items[i]->value;

		for (size_t j = 0; j < decision->doubts.count; j++) {
			const struct ppe_literal *literal = decision->doubts.items[j];
			void **seen;

			if (literal->is_assumed != doubts->assumed)
				continue;
			has_any = true;
			seen = ppe_map_at_text(arena, &doubts->seen, literal->name);
			if (!*seen)
				ppe_append_item(&doubts->literals, " or ",
						ppe_sprintf(arena, "#%s (from %s)", literal->name,
							    literal->source));
			*seen = doubts;
		}
	}
	if (has_any)
		PPE_PUSH(arena, &doubts->metrics, instance);
}

static void report_doubts(struct ppe_metrics *metrics, bool assumed)
{
	struct doubts doubts = { .assumed = assumed, .literals.arena = metrics->arena };
	struct ppe_finding *finding;

	for (size_t i = 0; i < metrics->chosen.count; i++)
		if (!metrics->chosen.items[i]->public.unavailable)
			gather_doubts(&doubts, metrics->chosen.items[i]);
	if (!doubts.metrics.count)
		return;
	finding = ppe_report(metrics->plan->job->report,
			     assumed ? PPE_CODE_LITERAL_ASSUMED : PPE_CODE_LITERAL_MISSING,
			     doubts.metrics.items[0]->span,
			     "the machine does not give %s, so %s for %s", doubts.literals.data,
			     assumed ? "0 is assumed" : "there will be no value",
			     ppe_name_some_metrics(metrics, &doubts.metrics));
	if (finding)
		finding->need = PPE_NEEDS_LITERAL;
}

void ppe_report_literals(struct ppe_metrics *metrics)
{
	report_doubts(metrics, true);
	/* perf will find them for itself. */
	if (!metrics->plan->as_perf)
		report_doubts(metrics, false);
}
