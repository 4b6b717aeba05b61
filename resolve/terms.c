/*
 * Reads what follows an event's head: its terms, among them perf's built-in ones, and its
 * modifiers.
 */
#include "resolve/explain/explain.h"

#include <inttypes.h>

struct choice {
	const char *name;
	uint64_t meaning;
};

static const struct choice call_graphs[] = {
	{ "fp", PPE_GRAPH_FP },
	{ "dwarf", PPE_GRAPH_DWARF },
	{ "lbr", PPE_GRAPH_LBR },
	{ "no", PPE_GRAPH_NONE },
	{ 0 },
};

static const struct choice aux_actions[] = {
	{ "start-paused", 1 },
	{ "pause", 2 },
	{ "resume", 4 },
	{ 0 },
};

static const struct choice branch_types[] = {
	{ "u", 1 << 0 },
	{ "k", 1 << 1 },
	{ "hv", 1 << 2 },
	{ "any", 1 << 3 },
	{ "any_call", 1 << 4 },
	{ "any_ret", 1 << 5 },
	{ "ind_call", 1 << 6 },
	{ "abort_tx", 1 << 7 },
	{ "in_tx", 1 << 8 },
	{ "no_tx", 1 << 9 },
	{ "cond", 1 << 10 },
	{ "stack", 1 << 11 },
	{ "ind_jmp", 1 << 12 },
	{ "call", 1 << 13 },
	{ "no_flags", 1 << 14 },
	{ "no_cycles", 1 << 15 },
	{ "save_type", 1 << 16 },
	{ "hw_index", 1 << 17 },
	{ "priv", 1 << 18 },
	{ "counter", 1 << 19 },
	{ "no", 0 },
	{ 0 },
};

/* The kernel keeps a stack dump's size in 16 bits, in steps of eight. */
enum { LARGEST_STACK = 65528 };

static const struct rule {
	const char *name;
	uint64_t maximum; /* 0 if the value is text */
	const struct choice *choices;
	bool on_tracepoints;
} rules[] = {
	[PPE_TERM_NAME] = { "name", 0, NULL, false },
	[PPE_TERM_METRIC_ID] = { "metric-id", 0, NULL, false },
	[PPE_TERM_CPU] = { "cpu", 0, NULL, false },
	[PPE_TERM_PERIOD] = { "period", INT64_MAX, NULL, false },
	[PPE_TERM_FREQ] = { "freq", INT64_MAX, NULL, false },
	[PPE_TERM_TIME] = { "time", 1, NULL, false },
	[PPE_TERM_BRANCH_TYPE] = { "branch_type", 0, branch_types, false },
	[PPE_TERM_CALL_GRAPH] = { "call-graph", 0, call_graphs, true },
	[PPE_TERM_STACK_SIZE] = { "stack-size", LARGEST_STACK, NULL, true },
	[PPE_TERM_MAX_STACK] = { "max-stack", UINT16_MAX, NULL, true },
	[PPE_TERM_NR] = { "nr", UINT64_MAX, NULL, true },
	[PPE_TERM_INHERIT] = { "inherit", UINT64_MAX, NULL, true },
	[PPE_TERM_NO_INHERIT] = { "no-inherit", UINT64_MAX, NULL, true },
	[PPE_TERM_OVERWRITE] = { "overwrite", UINT64_MAX, NULL, true },
	[PPE_TERM_NO_OVERWRITE] = { "no-overwrite", UINT64_MAX, NULL, true },
	[PPE_TERM_PERCORE] = { "percore", 1, NULL, false },
	[PPE_TERM_AUX_OUTPUT] = { "aux-output", UINT64_MAX, NULL, true },
	[PPE_TERM_AUX_ACTION] = { "aux-action", 0, aux_actions, true },
	[PPE_TERM_AUX_SAMPLE_SIZE] = { "aux-sample-size", UINT32_MAX, NULL, true },
	[PPE_TERM_RATIO_TO_PREV] = { "ratio-to-prev", 0, NULL, false },
};

const char *ppe_built_in_term_name(size_t index)
{
	if (index < PPE_COUNT(rules))
		return rules[index].name;
	index -= PPE_COUNT(rules);
	return index < PPE_CONFIG_WORDS ? ppe_config_word_name(index) : NULL;
}

int ppe_built_in_term_named(const char *name)
{
	for (size_t i = 0; i < PPE_COUNT(rules); i++)
		if (ppe_equal(rules[i].name, name))
			return (int)i;
	return -1;
}

static bool tracepoints_take(enum ppe_term_id id)
{
	return rules[id].on_tracepoints;
}

void ppe_offer_term_names(struct ppe_similar *search)
{
	for (size_t i = 0; ppe_built_in_term_name(i); i++)
		ppe_similar_offer(search, ppe_built_in_term_name(i));
}

static void report_choices(struct ppe_job *job, const struct rule *rule, struct ppe_word value)
{
	struct ppe_buffer names = { .arena = job->call.arena };
	struct ppe_similar search = ppe_similar_to(value.text);
	struct ppe_diag *diag;

	for (const struct choice *choice = rule->choices; choice->name; choice++) {
		ppe_append_item(&names, ", ", choice->name);
		ppe_similar_offer(&search, choice->name);
	}
	diag = ppe_report(job->report, PPE_CODE_BAD_VALUE, value.span,
			  "'%s' is not a value of '%s'", ppe_clipped(job->call.arena, value.text),
			  rule->name);
	ppe_report_help(job->report, diag, "it takes %s", names.data);
	ppe_report_similar(job->report, diag, value.span, &search);
}

static const struct choice *choice_named(const struct choice *choices, const char *name)
{
	while (choices->name && !ppe_equal_nocase(choices->name, name))
		choices++;
	return choices->name ? choices : NULL;
}

/* Quotes let a value hold commas: branch_type='any_call,u' and call-graph='dwarf,4096'. */
static bool read_choices(struct ppe_job *job, struct ppe_terms *terms, struct ppe_built_in *term,
			 struct ppe_word value)
{
	const struct rule *rule = &rules[term->id];
	char *rest = ppe_strdup(job->call.arena, value.text);
	const struct choice *choice;
	uint64_t size;

	do {
		choice = choice_named(rule->choices, strsep(&rest, ","));
		term->meaning |= choice ? choice->meaning : 0;
	} while (choice && rest && term->id == PPE_TERM_BRANCH_TYPE);
	if (choice && rest && term->id == PPE_TERM_CALL_GRAPH && term->meaning == PPE_GRAPH_FP &&
	    ppe_equal(rest, "defer")) {
		term->meaning = PPE_GRAPH_FP_DEFERRED;
		rest = NULL;
	}
	if (choice && rest && term->id == PPE_TERM_CALL_GRAPH && !ppe_parse_number(rest, &size) &&
	    size <= LARGEST_STACK) {
		enum ppe_term_id id =
			term->meaning == PPE_GRAPH_DWARF ? PPE_TERM_STACK_SIZE : PPE_TERM_MAX_STACK;
		struct ppe_built_in implied = { { rules[id].name, NULL, size }, id, 0, term->span };

		PPE_PUSH(job->call.arena, &terms->built_in, implied);
		term->term.text = choice->name;
		rest = NULL;
	}
	if (!choice || rest) {
		report_choices(job, rule, value);
		return false;
	}
	if (term->id == PPE_TERM_BRANCH_TYPE && term->meaning &&
	    !(term->meaning & ~PPE_BRANCH_LEVELS))
		term->meaning |= PPE_BRANCH_ANY;
	return true;
}

const struct ppe_cpuset *ppe_cpus_named(const struct ppe_call *call, const char *value,
					const char **problem)
{
	struct ppe_pmu *pmu = ppe_pmu_named(call->machine, value);

	if (!pmu)
		return ppe_cpuset_parse(call->arena, value, problem);
	ppe_pmu_load(call, pmu);
	return pmu->cpus;
}

static bool read_cpus(struct ppe_job *job, struct ppe_terms *terms, const struct ppe_pair *pair)
{
	const char *problem = NULL;
	const struct ppe_cpuset *cpus = ppe_cpus_named(&job->call, pair->value.text, &problem);

	if (!cpus) {
		ppe_report(job->report, PPE_CODE_BAD_VALUE, pair->value.span,
			   "'cpu' takes CPUs or a PMU's name, and '%s' is %s",
			   ppe_clipped(job->call.arena, pair->value.text), problem);
		return false;
	}
	terms->cpus_span =
		ppe_span_join(terms->cpus ? terms->cpus_span : pair->name.span, pair->value.span);
	terms->cpus = terms->cpus ? ppe_cpuset_union(job->call.arena, terms->cpus, cpus) : cpus;
	return true;
}

static bool read_text_value(struct ppe_job *job, struct ppe_terms *terms, struct ppe_built_in *term,
			    const struct ppe_pair *pair)
{
	double ratio;

	if (!ppe_require_value(job, pair))
		return false;
	term->term.text = pair->value.text;
	if (rules[term->id].choices)
		return read_choices(job, terms, term, pair->value);
	if (term->id == PPE_TERM_CPU)
		return read_cpus(job, terms, pair);
	if (term->id == PPE_TERM_RATIO_TO_PREV &&
	    !ppe_parse_positive_real(pair->value.text, &ratio)) {
		ppe_report(job->report, PPE_CODE_BAD_VALUE, pair->value.span,
			   "'ratio-to-prev' needs a number above zero, such as 2.5");
		return false;
	}
	return true;
}

/* Adds the term to `terms`, or reports why not. */
static bool read_built_in(struct ppe_job *job, struct ppe_terms *terms, enum ppe_term_id id,
			  const struct ppe_pair *pair)
{
	struct ppe_built_in term = { .term.name = rules[id].name,
				     .id = id,
				     .span = ppe_pair_span(pair) };

	if (rules[id].maximum ? !ppe_read_bounded(job, pair, rules[id].maximum, &term.term.number) :
				!read_text_value(job, terms, &term, pair))
		return false;
	PPE_PUSH(job->call.arena, &terms->built_in, term);
	return true;
}

static void refuse_on_tracepoint(struct ppe_job *job, const struct ppe_pair *pair)
{
	struct ppe_similar search = ppe_similar_to(pair->name.text);
	struct ppe_buffer names = { .arena = job->call.arena };
	struct ppe_diag *diag = ppe_report(job->report, PPE_CODE_TERM_NOT_ALLOWED, pair->name.span,
					   "a tracepoint does not take '%s'",
					   ppe_clipped(job->call.arena, pair->name.text));

	for (size_t i = 0; i < PPE_COUNT(rules); i++) {
		if (rules[i].on_tracepoints) {
			ppe_append_item(&names, ", ", rules[i].name);
			ppe_similar_offer(&search, rules[i].name);
		}
	}
	ppe_report_help(job->report, diag, "it takes %s", names.data);
	ppe_report_similar(job->report, diag, pair->name.span, &search);
}

/* perf 7.3 writes a generic event by number: legacy-hardware-config=N, legacy-cache-config=N. */
static bool read_generic_number(struct ppe_job *job, uint32_t type, struct ppe_config_term *term)
{
	struct ppe_definition *unnamed;
	uint64_t config;

	if (!ppe_require_value(job, term->pair) ||
	    !ppe_read_bounded(job, term->pair,
			      type == PPE_TYPE_HARDWARE ? PPE_HW_COUNT - 1 : 0x10206, &config))
		return false;
	term->kind = PPE_CONFIG_GENERIC;
	term->generic = ppe_generic_numbered(job->call.arena, type, config);
	if (term->generic)
		return true;
	if (!ppe_is_generic_in_range(type, config)) {
		ppe_report(job->report, PPE_CODE_BAD_VALUE, term->pair->value.span,
			   "%#" PRIx64 " names no cache and operation", config);
		return false;
	}
	term->generic = unnamed = PPE_NEW(job->call.arena, struct ppe_definition);
	*unnamed = (struct ppe_definition){ .source = PPE_SOURCE_GENERIC,
					    .type = type,
					    .config = config };
	return true;
}

/* Takes the modifiers off `name:u`, which is how perf prints an event. */
static bool take_modifiers(struct ppe_job *job, struct ppe_written_event *written,
			   struct ppe_word *name)
{
	const char *colon = strrchr(name->text, ':');
	struct ppe_word letters;

	if (!colon || !colon[1] || !ppe_looks_like_modifiers(colon + 1) ||
	    ppe_after(name->text, "hw") == colon)
		return true;
	letters = (struct ppe_word){ colon + 1,
				     { name->span.end - strlen(colon + 1), name->span.end } };
	name->text = ppe_strndup(job->call.arena, name->text, colon - name->text);
	name->span.end = letters.span.start - 1;
	return ppe_parse_modifiers(job->report, letters, false, &written->modifiers);
}

static bool read_word(struct ppe_job *job, struct ppe_written_event *written,
		      struct ppe_config_term *term)
{
	bool ok = take_modifiers(job, written, &term->name);
	const char *generic = ppe_after(term->name.text, "hw:");

	if (!generic)
		return ok;
	term->kind = PPE_CONFIG_GENERIC;
	term->generic = ppe_generic_named(job->call.arena, generic);
	if (!term->generic)
		ppe_explain_unknown_generic(job, term->name);
	return ok && term->generic;
}

static bool read_config_term(struct ppe_job *job, struct ppe_written_event *written,
			     struct ppe_terms *terms, const struct ppe_pair *pair)
{
	struct ppe_config_term term = { .pair = pair, .name = pair->name };
	const char *name = pair->name.text;
	bool ok = true;

	if (ppe_config_word(name) >= 0) {
		term.kind = PPE_CONFIG_WHOLE;
		ok = ppe_read_bounded(job, pair, UINT64_MAX, &term.value);
	} else if (ppe_equal(name, "legacy-hardware-config")) {
		ok = read_generic_number(job, PPE_TYPE_HARDWARE, &term);
	} else if (ppe_equal(name, "legacy-cache-config")) {
		ok = read_generic_number(job, PPE_TYPE_HW_CACHE, &term);
	} else if (!pair->value.text) {
		ok = read_word(job, written, &term);
	} else {
		term.kind = ppe_parse_number(pair->value.text, &term.value) ? PPE_CONFIG_TEXT :
									      PPE_CONFIG_NUMBER;
	}
	if (ok)
		PPE_PUSH(job->call.arena, &terms->config, term);
	return ok;
}

/* The built-in term that the pair is, or -1. */
static int built_in_id(struct ppe_job *job, const struct ppe_pair *pair, struct ppe_pmu *owner)
{
	int id = pair->is_sink ? -1 : ppe_built_in_term_named(pair->name.text);

	/* No name is a keyword: a PMU may well have an event called "time". */
	if (id >= 0 && !pair->value.text && owner &&
	    ppe_find_on_pmu(&job->call, owner, pair->name.text))
		return -1;
	return id;
}

/* The terms after a mistake are still read, to find further mistakes. */
static bool read_terms(struct ppe_job *job, struct ppe_written_event *written,
		       struct ppe_pmu *owner, bool on_tracepoint)
{
	const struct ppe_pair *pair = written->node->tail->terms;
	struct ppe_terms *terms;
	bool ok = true;

	if (!pair)
		return true;
	written->terms = terms = PPE_NEW(job->call.arena, struct ppe_terms);
	for (; pair; pair = pair->next) {
		int id = built_in_id(job, pair, owner);

		if (on_tracepoint && (id < 0 || !tracepoints_take(id))) {
			refuse_on_tracepoint(job, pair);
			ok = false;
		} else if (pair->is_sink) {
			struct ppe_built_in sink = { { "driver-config", pair->name.text, 0 },
						     PPE_TERM_SINK,
						     0,
						     pair->name.span };

			PPE_PUSH(job->call.arena, &terms->built_in, sink);
		} else if (id >= 0) {
			ok &= read_built_in(job, terms, id, pair);
			if (id == PPE_TERM_NAME && pair->value.text)
				written->name = pair->value.text;
		} else {
			ok &= read_config_term(job, written, terms, pair);
		}
	}
	return ok;
}

static bool read_modifiers(struct ppe_job *job, struct ppe_written_event *written,
			   const struct ppe_pair *parts)
{
	const struct ppe_event_node *node = written->node;

	if (parts && (parts->next || parts->value.text || ppe_node_has_slashes(node))) {
		ppe_explain_misplaced_modifiers(job, node, parts);
		return false;
	}
	if (!parts && !node->tail->modifiers.text)
		return true;
	return ppe_parse_modifiers(job->report, parts ? parts->name : node->tail->modifiers, false,
				   &written->modifiers);
}

static bool inherit_from_group(struct ppe_job *job, struct ppe_written_event *written)
{
	const struct ppe_group_node *group = written->node->group;
	struct ppe_modifiers modifiers = { 0 };

	/*
	 * A mistake in the group's modifiers has one range, so it is reported once for all its
	 * events.
	 */
	if (!group || !group->modifiers.text ||
	    !ppe_parse_modifiers(job->report, group->modifiers, true, &modifiers))
		return true;
	written->group_letters = modifiers.letters;
	written->modifiers = ppe_inherit_modifiers(written->modifiers, modifiers);
	if (written->modifiers.precise <= PPE_MAX_PRECISE)
		return true;
	ppe_report(job->report, PPE_CODE_BAD_MODIFIER, written->node->span,
		   "with the group's, this event has 'p' more than three times");
	return false;
}

bool ppe_read_tail(struct ppe_job *job, struct ppe_written_event *written,
		   const struct ppe_pair *parts, struct ppe_pmu *owner, bool on_tracepoint)
{
	const struct ppe_event_node *node = written->node;
	bool ok = read_terms(job, written, owner, on_tracepoint);

	ok &= read_modifiers(job, written, parts);
	written->has_own_modifiers = written->modifiers.letters || written->modifiers.precise;
	ok &= inherit_from_group(job, written);
	if (!written->name && !on_tracepoint)
		written->name =
			node->tail->parts || ppe_node_has_slashes(node) || node->is_breakpoint ?
				ppe_job_text(job, node->span) :
				node->head.text;
	return ok;
}
