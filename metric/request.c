/* What a caller asks for: the list that perf's -M takes, and metrics of the caller's own. */
#include "metric/metric.h"

#include <errno.h>

void ppe_put_in_text(struct ppe_plan *plan, struct ppe_own_metric *own)
{
	const struct ppe_metric_row *row = &own->row;
	struct ppe_arena *arena = plan->evlist->call.arena;
	struct ppe_span line;

	if (own->is_in_text)
		return;
	own->is_in_text = true;
	line = ppe_add_line(plan, ppe_sprintf(arena, "%s = %s", row->name, row->formula));
	if (plan->evlist->report->stopped)
		return;
	own->name = (struct ppe_span){ line.start, line.start + strlen(row->name) };
	own->formula = (struct ppe_span){ line.end - strlen(row->formula), line.end };
	if (!*row->threshold)
		return;
	line = ppe_add_line(plan,
			    ppe_sprintf(arena, "threshold of %s: %s", row->name, row->threshold));
	own->threshold = (struct ppe_span){ line.end - strlen(row->threshold), line.end };
}

static const char *copied(struct ppe_arena *arena, const char *text)
{
	return text ? ppe_strdup(arena, text) : "";
}

static struct ppe_own_metric *copy_definition(struct ppe_arena *arena,
					      const struct ppe_metric_definition *given)
{
	struct ppe_own_metric *own = PPE_NEW(arena, struct ppe_own_metric);

	*own = (struct ppe_own_metric){
		.row = { .name = copied(arena, given->name),
			 .formula = copied(arena, given->formula),
			 .groups = copied(arena, given->groups),
			 .threshold = copied(arena, given->threshold),
			 .scale_unit = copied(arena, given->scale_unit),
			 .constraint = copied(arena, given->constraint),
			 .compat = "",
			 .aggregation = "",
			 .summary = copied(arena, given->description),
			 .details = copied(arena, given->long_description) },
		.pmu = copied(arena, given->pmu),
		.is_wanted = given->flags & PPE_METRIC_WANTED,
	};
	return own;
}

static struct ppe_own_metric *take_definition(struct ppe_arena *arena,
					      const struct ppe_metric_definition *given)
{
	struct ppe_metric_definition definition;
	int status = ppe_copy_sized(&definition, sizeof(definition), given, NULL);

	if (!status && ppe_check_flags(definition.flags, PPE_FLAGS_OF_METRIC_DEFINITION,
				       arena->error_context->error))
		ppe_rethrow(arena, EINVAL);
	if (status)
		ppe_throw(arena, -status,
			  "a metric's definition has no size, or is newer than this library");
	if (!definition.name || !*definition.name || !definition.formula)
		ppe_throw(arena, EINVAL, "a metric's definition lacks its name or its formula");
	return copy_definition(arena, &definition);
}

/* The plan's text moves as it grows. */
static const char *copy_of(const struct ppe_plan *plan, struct ppe_span span)
{
	return ppe_strndup(plan->text.arena, plan->text.data + span.start, span.end - span.start);
}

static struct ppe_span trimmed(const char *text, struct ppe_span span)
{
	while (span.start < span.end && ppe_is_space(text[span.start]))
		span.start++;
	while (span.start < span.end && ppe_is_space(text[span.end - 1]))
		span.end--;
	return span;
}

/* A comma is the formula's own after a backslash, in parentheses, and between at signs. */
static uint32_t end_of_formula(const char *text, uint32_t at)
{
	bool in_terms = false;

	for (size_t depth = 0; text[at] && (text[at] != ',' || depth || in_terms); at++) {
		in_terms = (in_terms != (text[at] == '@')) && !ppe_is_space(text[at]);
		depth += text[at] == '(';
		depth -= depth && text[at] == ')';
		at += text[at] == '\\' && text[at + 1] == ',';
	}
	return at;
}

/* Returns where the item ends. */
static uint32_t read_item(struct ppe_plan *plan, struct ppe_metric_request *request, uint32_t start,
			  bool takes_formulas)
{
	struct ppe_evlist *evlist = plan->evlist;
	const char *text = plan->text.data;
	uint32_t end = start + strcspn(text + start, takes_formulas ? ",=\n" : ",\n");
	struct ppe_metric_request_item item = { .span = trimmed(text,
								(struct ppe_span){ start, end }) };

	item.name = copy_of(plan, item.span);
	if (text[end] == '=') {
		struct ppe_span formula = { end + 1, end_of_formula(text, end + 1) };

		end = formula.end;
		item.own = copy_definition(
			evlist->call.arena,
			&(struct ppe_metric_definition){
				.name = item.name,
				.formula = copy_of(plan, formula = trimmed(text, formula)) });
		item.own->is_in_text = true;
		item.own->name = item.span;
		item.own->formula = formula;
	}
	if (item.own && !*item.name) {
		ppe_report(evlist->report, PPE_CODE_BAD_METRIC, item.span,
			   "a name is missing before this '='");
	} else if (*item.name) {
		PPE_PUSH(evlist->call.arena, &request->items, item);
		if (item.own)
			PPE_PUSH(evlist->call.arena, &request->own, item.own);
	}
	return end;
}

static void check_definitions(struct ppe_plan *plan, const ppe_own_metrics *metrics)
{
	struct ppe_evlist *evlist = plan->evlist;
	struct ppe_arena *arena = evlist->call.arena;
	struct ppe_map firsts = { 0 };

	for (size_t i = 0; i < metrics->count; i++) {
		struct ppe_own_metric *own = metrics->items[i];
		void **first = ppe_map_at_text(
			arena, &firsts, ppe_sprintf(arena, "%s\n%s", own->row.name, own->pmu));

		if (!*first)
			*first = own;
		if (ppe_equal(((const struct ppe_own_metric *)*first)->row.formula,
			      own->row.formula))
			continue;
		ppe_put_in_text(plan, own);
		ppe_report(evlist->report, PPE_CODE_BAD_METRIC, own->name,
			   "'%s' is defined twice, with different formulas",
			   ppe_clipped(arena, own->row.name));
	}
}

struct ppe_metric_request ppe_read_metric_request(struct ppe_plan *plan,
						  const struct ppe_plan_options *options,
						  bool takes_formulas)
{
	struct ppe_evlist *evlist = plan->evlist;
	struct ppe_metric_request request = { 0 };

	if (options->metrics) {
		const struct ppe_span list = ppe_add_line(plan, options->metrics);
		const size_t errors = evlist->report->errors;

		for (uint32_t at = list.start; at < list.end; at++)
			at = read_item(plan, &request, at, takes_formulas);
		if (!request.items.count && evlist->report->errors == errors)
			ppe_report(evlist->report, PPE_CODE_UNKNOWN_METRIC, list,
				   "no metric is named");
	}
	for (size_t i = 0; options->definitions && options->definitions[i]; i++) {
		struct ppe_own_metric *own =
			take_definition(evlist->call.arena, options->definitions[i]);

		PPE_PUSH(evlist->call.arena, &request.own, own);
		if (!own->is_wanted)
			continue;
		ppe_put_in_text(plan, own);
		PPE_PUSH(evlist->call.arena, &request.items,
			 ((struct ppe_metric_request_item){ own->name, own->row.name, own }));
	}
	check_definitions(plan, &request.own);
	return request;
}
