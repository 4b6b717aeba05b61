/* Where the parser of a stock perf takes less than ours does, or more. */
#include "decode/perf/perf.h"
#include "resolve/job.h"

struct parsing {
	struct ppe_perf_check *check;
	const struct ppe_perf_string *string;
	const char *text;
	struct ppe_event_node *node;
};

/* The diagnostic gets a fix that puts `replacement` in the place of `span`, unless that is NULL. */
static struct ppe_diag *refuse(struct parsing *parsing, struct ppe_span span,
			       const char *replacement, const char *message)
{
	struct ppe_diag *diag = ppe_perf_refuse(parsing->check, span, "%s", message);

	if (replacement)
		ppe_report_fix(parsing->check->evlist->report, diag, span, replacement, NULL);
	if (parsing->node)
		parsing->node->broken = true;
	return diag;
}

static void refuse_if_lacked(struct parsing *parsing, const char *kind, const char *name,
			     struct ppe_span span, const char *replacement)
{
	struct ppe_arena *arena = parsing->check->arena;
	const char *why = ppe_perf_lacks(arena, parsing->check->perf, kind, name);

	if (why)
		refuse(parsing, span, replacement,
		       ppe_sprintf(arena, "has no %s '%s'; %s", kind, name, why));
}

/* `-e cs, faults` gives perf the string "cs,", and "faults" as the command to run. */
static void offer_joining(struct ppe_perf_check *check, const struct ppe_diag *diag,
			  const struct ppe_perf_option *option)
{
	const struct ppe_words *words = &check->request->command.words;
	struct ppe_buffer joined = { .arena = check->arena };
	size_t end = option->value_word;

	do
		ppe_append(&joined, words->items[end++]);
	while (end < words->count && ppe_ends_with(joined.data, ","));
	ppe_perf_offer_words(check, diag, option->value_word, end - option->value_word,
			     joined.data);
}

static void check_commas(struct parsing *parsing)
{
	const struct ppe_span whole = parsing->string->parsed.span;
	bool is_quoted = false;

	for (uint32_t at = whole.start; at < whole.end; at++) {
		const char *text = parsing->text;
		const size_t next = text[at] == ',' ? at + 1 + strspn(text + at + 1, " \t") : 0;
		struct ppe_diag *diag;

		is_quoted ^= text[at] == '\'';
		if (!next || is_quoted || (next < whole.end && !strchr("}/", text[next])))
			continue;
		diag = refuse(parsing, (struct ppe_span){ at, at + 1 }, "",
			      "takes no comma at the end of a list");
		if (next >= whole.end && parsing->string->option)
			offer_joining(parsing->check, diag, parsing->string->option);
	}
}

static void check_modifiers(struct parsing *parsing, struct ppe_word *word, bool of_group)
{
	struct ppe_perf_check *check = parsing->check;
	const char *weak = word->text ? strchr(word->text, 'W') : NULL;

	for (uint32_t i = 0; word->text && word->text[i]; i++)
		refuse_if_lacked(
			parsing, "modifier", (char[]){ word->text[i], 0 },
			(struct ppe_span){ word->span.start + i, word->span.start + i + 1 }, "");
	if (!weak || of_group || !ppe_perf_has(check->perf, PPE_PERF_LOOSE_MODIFIERS))
		return;
	if (parsing->node->group)
		ppe_perf_not_judged(check, word->span, "W on one member of a group is not checked");
	word->text =
		ppe_sprintf(check->arena, "%.*s%s", (int)(weak - word->text), word->text, weak + 1);
}

static void check_name_term(struct parsing *parsing, struct ppe_word value)
{
	static const char taken[] =
		"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_*?.[]!-:,=";
	uint64_t number;

	if (value.text[strspn(value.text, taken)])
		refuse(parsing, value.span, NULL,
		       "takes only letters, digits and _*?.[]-:,= in a name");
	else if (parsing->text[value.span.start] != '\'' && !ppe_parse_number(value.text, &number))
		refuse(parsing, value.span, NULL, "takes no number as a name");
}

static void check_term(struct parsing *parsing, const struct ppe_pair *pair)
{
	struct ppe_arena *arena = parsing->check->arena;
	const char *name = pair->name.text, *generic = ppe_after(name, "hw:");
	const int id = pair->is_sink ? -1 : ppe_built_in_term_named(name);

	if (generic)
		ppe_report_help(
			parsing->check->evlist->report,
			refuse(parsing, pair->name.span, generic, "does not know hw:"),
			"that is this library's syntax, which only the linked perf has; --emit spells a string for stock perf");
	else if (strchr(name, ':') && !pair->is_sink && !pair->value.text)
		refuse(parsing,
		       (struct ppe_span){ pair->name.span.start + strcspn(name, ":"),
					  parsing->node->tail->slashes.end },
		       pair->next ? NULL : ppe_sprintf(arena, "/%s", strchr(name, ':') + 1),
		       "prints modifiers between the slashes, but takes them only after the second");
	else if (pair->value.text && ppe_after(pair->value.text, "0X"))
		refuse(parsing, pair->value.span, ppe_lowercase(arena, pair->value.text),
		       "takes a hexadecimal number only after 0x, in lower case");
	else if (id == PPE_TERM_NAME && pair->value.text)
		check_name_term(parsing, pair->value);
	refuse_if_lacked(parsing, "term", name, ppe_pair_span(pair), NULL);
	if (parsing->check->kind == PPE_PERF_STAT && id >= 0 &&
	    ppe_place_in("name metric-id period percore cpu", name) < 0)
		refuse(parsing, ppe_pair_span(pair), NULL,
		       ppe_sprintf(arena, "takes '%s' only for sampling, and not in perf stat",
				   name));
}

/* perf's grammar has a colon after the slashes of a raw code, a tracepoint and a breakpoint. */
static void check_colon(struct parsing *parsing, const struct ppe_definition *generic)
{
	const struct ppe_event_node *node = parsing->node;
	const uint32_t end = node->tail->slashes.end;
	const char *colon = memchr(parsing->text + end, ':', node->span.end - end);
	uint64_t code;

	if (colon && !node->is_breakpoint && !node->tail->parts &&
	    ppe_parse_raw_code(node->head.text, &code) &&
	    !(generic && generic->type == PPE_TYPE_HW_CACHE &&
	      !ppe_perf_has(parsing->check->perf, PPE_PERF_NAMES_IGNORE_CASE)))
		refuse(parsing,
		       (struct ppe_span){ colon - parsing->text, colon - parsing->text + 1 }, "",
		       "takes modifiers straight after the slash, with no colon");
}

static void check_slashes(struct parsing *parsing)
{
	const struct ppe_perf *perf = parsing->check->perf;
	const struct ppe_call *call = &parsing->check->evlist->call;
	const struct ppe_event_node *node = parsing->node;
	const char *head = node->head.text;
	const struct ppe_definition *generic = ppe_generic_named(call->arena, head);
	const bool is_built_in = generic || ppe_name_in(&ppe_software_names, head);
	struct ppe_matches matches = { 0 };
	struct ppe_pmus pmus = { 0 };

	for (const struct ppe_pair *pair = node->tail->terms; pair; pair = pair->next)
		check_term(parsing, pair);
	check_colon(parsing, generic);
	ppe_match_pmus(call, head, &pmus);
	if (!is_built_in && !pmus.count)
		ppe_find_everywhere(call, head, &matches);
	if (node->is_breakpoint && !ppe_perf_has(perf, PPE_PERF_TERMS_ON_BREAKPOINT))
		refuse(parsing, node->tail->slashes, NULL, "takes no terms on a breakpoint");
	else if (!ppe_perf_has(perf, PPE_PERF_TOOL_IS_PMU) &&
		 (ppe_equal(head, "tool") ||
		  (ppe_name_in(&ppe_tool_names, head) && node->tail->terms)))
		refuse(parsing, node->span, NULL, "takes a tool event only by its bare name");
	else if (matches.count && !ppe_perf_has(perf, PPE_PERF_TERMS_AFTER_NAME))
		ppe_offer_on_pmu(
			parsing->check->evlist,
			refuse(parsing, node->span, NULL,
			       "takes terms for this event only between its PMU's slashes"),
			node, matches.items[0].pmu, NULL);
}

static void check_node(struct parsing *parsing)
{
	struct ppe_event_node *node = parsing->node;
	struct ppe_pair *last = node->tail->parts;

	if (parsing->text[node->span.start] == '/')
		refuse(parsing, (struct ppe_span){ node->span.start, node->span.start + 1 }, "",
		       "takes no slash before an event");
	refuse_if_lacked(parsing, "event", node->head.text, node->head.span, NULL);
	while (last && last->next)
		last = last->next;
	if (last && !ppe_node_has_slashes(node) && ppe_looks_like_modifiers(last->name.text))
		check_modifiers(parsing, &last->name, false);
	if (node->group)
		check_modifiers(parsing, &((struct ppe_group_node *)node->group)->modifiers, true);
	if (!ppe_node_has_slashes(node))
		return;
	check_modifiers(parsing, &((struct ppe_event_tail *)node->tail)->modifiers, false);
	check_slashes(parsing);
}

/* perf's lexer passes over any character that it has no use for, as over a space. */
static bool parses_without_strays(struct ppe_perf_check *check, struct ppe_string *string)
{
	struct ppe_report report = { .arena = check->arena, .quiet = true };
	struct ppe_string blanked = { .text = check->text_as_lexed, .span = string->span };
	uint32_t stray = string->span.start;

	ppe_parse(&report, &blanked, 0);
	if (report.errors)
		return false;
	while (stray + 1 < string->span.end && string->text[stray] == blanked.text[stray])
		stray++;
	ppe_report(check->evlist->report, PPE_CODE_STOCK_DIFFERS,
		   (struct ppe_span){ stray, stray + 1 },
		   "%s passes over this character, and any other that means nothing to it",
		   check->perf->name);
	string->tree = blanked.tree;
	return true;
}

void ppe_parse_as_perf(struct ppe_perf_check *check, struct ppe_perf_string *string)
{
	struct ppe_report report = { .arena = check->arena };
	struct parsing parsing = { check, string, check->text_as_lexed, NULL };

	ppe_parse(&report, &string->parsed, 0);
	if (report.errors && !parses_without_strays(check, &string->parsed)) {
		ppe_report_take(check->evlist->report, &report);
		return;
	}
	if (string->origin != PPE_STRING_OF_USER)
		return;
	check_commas(&parsing);
	for (parsing.node = (struct ppe_event_node *)string->parsed.tree; parsing.node;
	     parsing.node = parsing.node->next)
		check_node(&parsing);
}
