#include "metric/operand.h"

#include "group/rewrite.h"
#include "resolve/resolve.h"
#include "verdict/apply-fixes.h"
#include "verdict/conclude.h"

const char *ppe_unescaped(struct ppe_arena *arena, const char *written)
{
	char *text = ppe_strdup(arena, written), *end = text;

	for (const char *c = written; *c; c++)
		if (*c != '\\')
			*end++ = *c;
	*end = '\0';
	return text;
}

static const char *event_string(struct ppe_arena *arena, const char *written, size_t parameter)
{
	struct ppe_buffer text = { .arena = arena };

	for (const char *c = written; *c; c++) {
		if (*c == '?')
			ppe_appendf(&text, "%zu", parameter);
		else if (*c != '\\')
			ppe_append_bytes(&text, *c == '@' ? "/" : c, 1);
	}
	return ppe_buffer_text(&text);
}

const char *ppe_operand_text(struct ppe_arena *arena, const struct ppe_operand *operand,
			     size_t parameter)
{
	return operand->has_parameter ? event_string(arena, operand->written, parameter) :
					operand->string.text;
}

void ppe_filter_by_scope(struct ppe_options *options, const struct ppe_scope *scope)
{
	options->pmu_filter = scope->filter;
	options->flags |= PPE_FILTER_CORE_ONLY;
}

static void try_out(struct ppe_operand *operand)
{
	const struct ppe_event_node *tree;

	operand->string = ppe_resolve_text(&operand->trial, operand->string.text);
	tree = operand->string.tree;
	if (tree && tree->next)
		ppe_report(&operand->report, PPE_CODE_TWO_EVENTS, tree->next->span,
			   "a comma makes this a second event, where a formula needs one");
	ppe_rewrite_groups(&operand->trial);
	ppe_give_verdicts(&operand->trial, &operand->string, 1);
}

static const char *refusal_in(const struct ppe_evlist *trial)
{
	for (size_t i = 0; i < trial->events.count; i++) {
		const struct ppe_diag *verdict = trial->events.items[i]->verdict;

		if (verdict && verdict->public.error_number)
			return verdict->public.message;
	}
	return NULL;
}

const struct ppe_operand *ppe_try_operand(const struct ppe_known_metric *metric,
					  const char *written)
{
	enum { MOST_ROUNDS_OF_FIXES = 4 };
	const uint64_t kept_flags = PPE_SYSTEM_WIDE | PPE_ASSUME_TRACEPOINTS | PPE_NO_CPU_BINDING;
	struct ppe_scope *scope = metric->scope;
	const struct ppe_evlist *evlist = scope->evlist;
	struct ppe_arena *arena = evlist->call.arena;
	void **known =
		ppe_map_at_text(arena, &scope->operands,
				metric->own ? ppe_sprintf(arena, "own %s", written) : written);
	struct ppe_operand *operand = *known;
	ppe_changes changes = { 0 };
	struct ppe_evlist *trial;

	if (operand)
		return operand;
	*known = operand = PPE_NEW(arena, struct ppe_operand);
	operand->written = written;
	operand->has_parameter = strchr(written, '?');
	operand->report.arena = arena;
	trial = &operand->trial;
	*trial = (struct ppe_evlist){ .call = evlist->call,
				      .report = &operand->report,
				      .options.flags = (evlist->options.flags & kept_flags) |
						       PPE_NO_PERMISSION_VERDICTS };
	operand->string.text = event_string(arena, written, 0);
	ppe_filter_by_scope(&trial->options, scope);
	try_out(operand);
	for (int round = 0;
	     round < MOST_ROUNDS_OF_FIXES && !metric->own && operand->report.errors &&
	     ppe_apply_certain_fixes(trial, &operand->string, &changes);
	     round++)
		try_out(operand);
	operand->refusal = refusal_in(trial);
	return operand;
}
