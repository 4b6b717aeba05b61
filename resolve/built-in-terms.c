#include "resolve/built-in-terms.h"

#include "pmu/load.h"
#include "resolve/value.h"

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

bool ppe_tracepoints_take(enum ppe_term_id id)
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

bool ppe_read_built_in(struct ppe_job *job, struct ppe_terms *terms, enum ppe_term_id id,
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

void ppe_refuse_on_tracepoint(struct ppe_job *job, const struct ppe_pair *pair)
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
