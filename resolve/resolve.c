/* Decides which kind of event each node is, and which PMUs it is for. */
#include "resolve/resolve.h"

#include "pmu/cores.h"
#include "pmu/match.h"
#include "pmu/names.h"
#include "resolve/encode.h"
#include "resolve/explain/explain.h"
#include "resolve/terms.h"
#include "resolve/tracepoint.h"

static void add_match(struct ppe_job *job, struct ppe_matches *found, struct ppe_pmu *pmu,
		      const struct ppe_definition *definition)
{
	PPE_PUSH(job->call.arena, found, ((struct ppe_match){ pmu, definition }));
}

void ppe_find_bare_name(struct ppe_job *job, const char *name, struct ppe_matches *found)
{
	struct ppe_machine *machine = job->call.machine;
	const struct ppe_definition *definition;

	/* No built-in name has a dot, and most vendor names do. */
	if (strchr(name, '.')) {
		ppe_find_everywhere(&job->call, name, found);
		return;
	}
	if ((definition = ppe_generic_named(job->call.arena, name))) {
		const struct ppe_pmus *cores = ppe_core_pmus(&job->call);

		for (size_t i = 0; i < cores->count; i++)
			add_match(job, found, cores->items[i], definition);
		if (!cores->count)
			add_match(job, found, machine->absent_core, definition);
	} else if ((definition = ppe_name_in(&ppe_software_names, name))) {
		add_match(job, found, machine->software, definition);
	} else if ((definition = ppe_name_in(&ppe_tool_names, name))) {
		add_match(job, found, machine->tool, definition);
	} else {
		ppe_find_everywhere(&job->call, name, found);
	}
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

	/* A mistake here is reported with the group's first event; the others repeat it unheard. */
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

bool ppe_read_terms_and_modifiers(struct ppe_job *job, struct ppe_written_event *written,
				  const struct ppe_pair *parts, struct ppe_pmu *owner,
				  bool on_tracepoint)
{
	const struct ppe_event_node *node = written->node;
	bool ok = ppe_read_terms(job, written, owner, on_tracepoint);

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

/* Returns false if the filter leaves nothing, which is reported. */
static bool apply_filter(struct ppe_job *job, const struct ppe_written_event *written,
			 struct ppe_matches *matches)
{
	const char *filter = job->options.pmu_filter;
	size_t kept = 0;

	for (size_t i = 0; i < matches->count; i++) {
		struct ppe_pmu *pmu = matches->items[i].pmu;

		if (pmu->origin != PPE_FROM_SYSFS || ppe_pmu_matches(&job->call, pmu, filter) ||
		    (job->options.flags & PPE_FILTER_CORE_ONLY &&
		     !ppe_pmu_is_core(&job->call, pmu)))
			matches->items[kept++] = matches->items[i];
	}
	if (!kept && job->call.machine->catch_all)
		matches->items[kept++] =
			(struct ppe_match){ job->call.machine->catch_all, &ppe_by_terms };
	if (!kept)
		ppe_report(job->report, PPE_CODE_FILTERED_OUT, written->node->head.span,
			   "'%s' is on %s, which the PMU filter '%s' leaves out",
			   ppe_clipped(job->call.arena, written->node->head.text),
			   ppe_family_name(&job->call, matches->items[0].pmu), filter);
	matches->count = kept;
	return kept;
}

static void resolve_matches(struct ppe_job *job, struct ppe_written_event *written,
			    struct ppe_matches *matches, bool wildcard)
{
	struct ppe_pmu *owner =
		matches->items[0].definition == &ppe_by_terms ? matches->items[0].pmu : NULL;
	bool ok = ppe_read_terms_and_modifiers(job, written, written->node->tail->parts, owner,
					       false);
	size_t count = job->events.count;

	if (wildcard && job->options.pmu_filter && !apply_filter(job, written, matches))
		return;
	/* Even after a mistake, the other terms may hold more. */
	ppe_fan_out(job, written, matches, wildcard ? PPE_EVENT_WILDCARD : 0);
	if (!ok)
		job->events.count = count;
}

/* Returns false if the head is no event's name and no raw code. */
static bool resolve_name(struct ppe_job *job, struct ppe_written_event *written)
{
	const char *name = written->node->head.text;
	struct ppe_matches matches = { 0 };
	uint64_t code;

	ppe_find_bare_name(job, name, &matches);
	if (matches.count) {
		struct ppe_pmu *first = matches.items[0].pmu;

		resolve_matches(job, written, &matches,
				first != job->call.machine->software &&
					first != job->call.machine->tool);
		return true;
	}
	if (ppe_parse_raw_code(name, &code))
		return false;
	ppe_resolve_raw(job, written, code);
	return true;
}

/* Returns false if the head is no PMU's name. */
static bool resolve_pmu(struct ppe_job *job, struct ppe_written_event *written)
{
	struct ppe_matches matches = { 0 };
	struct ppe_pmus pmus = { 0 };
	bool pattern = ppe_match_pmus(&job->call, written->node->head.text, &pmus);

	for (size_t i = 0; i < pmus.count; i++)
		add_match(job, &matches, pmus.items[i], &ppe_by_terms);
	if (matches.count)
		resolve_matches(job, written, &matches, pattern);
	return matches.count;
}

static bool resolve_on_catch_all(struct ppe_job *job, struct ppe_written_event *written)
{
	struct ppe_match match = { job->call.machine->catch_all, &ppe_by_terms };
	struct ppe_matches matches = { &match, 1, 1 };

	if (match.pmu)
		resolve_matches(job, written, &matches, false);
	return match.pmu;
}

/* `a:b` is an event with modifiers if there is such an event, and else a tracepoint. */
static void resolve_with_parts(struct ppe_job *job, struct ppe_written_event *written)
{
	const struct ppe_event_node *node = written->node;
	const struct ppe_pair *first = node->tail->parts;
	bool may_be_modifiers = !first->value.text && ppe_spelt_like_modifiers(first->name.text);
	bool only_modifiers = may_be_modifiers && !first->next && !ppe_node_has_slashes(node);
	uint64_t number;

	if (ppe_is_digit(*first->name.text) &&
	    ppe_parse_number(node->head.text, &number) != PPE_NOT_A_NUMBER) {
		ppe_resolve_numeric(job, written);
		return;
	}
	if (only_modifiers && (resolve_name(job, written) || resolve_on_catch_all(job, written)))
		return;
	if (!ppe_resolve_tracepoint(job, written))
		ppe_explain_colons(job, written);
}

static void resolve_node(struct ppe_job *job, const struct ppe_event_node *node)
{
	struct ppe_written_event *written = ppe_alloc(job->call.arena, sizeof(*written));
	size_t count = job->events.count, errors = job->report->errors;

	*written = (struct ppe_written_event){ .node = node, .terms = &ppe_no_terms };
	if (node->is_breakpoint)
		ppe_resolve_breakpoint(job, written);
	else if (node->tail->parts)
		resolve_with_parts(job, written);
	else if (!(ppe_node_has_slashes(node) && resolve_pmu(job, written)) &&
		 !resolve_name(job, written) && !resolve_on_catch_all(job, written))
		ppe_explain_unknown_head(job, written);
	if (job->report->errors != errors)
		job->events.count = count;
}

void ppe_resolve_tree(struct ppe_job *job, const struct ppe_event_node *first)
{
	for (const struct ppe_event_node *node = first; node; node = node->next)
		job->unresolved++;
	for (const struct ppe_event_node *node = first; node && !job->report->stopped;
	     node = node->next) {
		const struct ppe_group_node *group = node->group;
		struct ppe_modifiers modifiers = { 0 };
		size_t count = job->events.count;
		bool bad_group =
			group && group->modifiers.text &&
			!ppe_parse_modifiers(job->report, group->modifiers, true, &modifiers);

		job->unresolved--;
		if (!node->broken)
			resolve_node(job, node);
		/* Without its group's modifiers an event would count something else. */
		if (bad_group)
			job->events.count = count;
	}
}
