/* Decides what kind of event a node of the tree is, and resolves it. */
#include "resolve/explain/explain.h"

static const struct ppe_definition *assumed(struct ppe_arena *arena,
					    const struct ppe_event_node *node)
{
	struct ppe_definition *definition = PPE_NEW(arena, struct ppe_definition);

	definition->name =
		ppe_sprintf(arena, "%s:%s", node->head.text, node->tail->parts->name.text);
	definition->source = PPE_SOURCE_TRACEPOINT;
	definition->config = UINT64_MAX;
	return definition;
}

/* Returns false, with nothing reported, if the text names no tracepoint. */
static bool resolve_tracepoint(struct ppe_job *job, struct ppe_written_event *written)
{
	const struct ppe_event_node *node = written->node;
	const struct ppe_pair *second = node->tail->parts;
	/* Globs can multiply, so their matches are not kept once they have become events. */
	ppe_definitions *found = &job->tracepoints;

	if (second->value.text || !*second->name.text)
		return false;
	found->count = 0;
	if (job->evlist->options.flags & PPE_ASSUME_TRACEPOINTS && !ppe_is_glob(node->head.text) &&
	    !ppe_is_glob(second->name.text))
		PPE_PUSH(job->call.arena, found, assumed(job->call.arena, node));
	else
		ppe_find_tracepoints(&job->call, node->head.text, second->name.text, found);
	if (!found->count)
		return false;
	if (!ppe_read_tail(job, written, second->next, NULL, true))
		return true;
	for (size_t i = 0; i < found->count && !job->report->stopped; i++) {
		struct ppe_match match = { job->call.machine->tracepoint, found->items[i] };

		if (match.definition->problem) {
			ppe_explain_unreadable_tracefs(job, node->span, match.definition->problem);
			break;
		}
		ppe_resolve_on(job, written, match, 0);
	}
	return true;
}

static const struct ppe_definition *numbered(struct ppe_job *job, enum ppe_source source,
					     uint64_t config)
{
	struct ppe_definition *definition = PPE_NEW(job->call.arena, struct ppe_definition);

	definition->source = source;
	definition->config = config;
	return definition;
}

struct ppe_pmu *ppe_pmu_for_numbers(const struct ppe_call *call, uint32_t type, uint64_t config,
				    uint32_t *flags)
{
	uint32_t named = ppe_is_generic_type(type) ? config >> PPE_EXTENDED_TYPE_SHIFT : type;
	bool for_core = ppe_is_generic_type(type) || type == PPE_TYPE_RAW;
	struct ppe_pmu *pmu = named && type != PPE_TYPE_RAW ? ppe_pmu_of_type(call, named) : NULL;

	if (pmu && (!for_core || pmu->kind == PPE_PMU_CORE))
		return pmu;
	if (!for_core)
		return call->machine->absent_other;
	pmu = ppe_default_core(call);
	/* On s390 the raw type belongs to the sampling PMU. */
	if (type == PPE_TYPE_RAW && pmu->type != PPE_TYPE_RAW && ppe_core_pmus(call)->count == 1 &&
	    ppe_pmu_of_type(call, type))
		return ppe_pmu_of_type(call, type);
	if (ppe_core_pmus(call)->count > 1)
		*flags |= PPE_EVENT_CORE_UNSAID;
	/*
	 * If no core PMU has PERF_TYPE_RAW, which one takes a task's raw event depends on the order
	 * of probing.
	 */
	if (ppe_core_pmus(call)->count > 1 && pmu->type != PPE_TYPE_RAW)
		*flags |= PPE_EVENT_BIND_TO_CPUS;
	return pmu;
}

static void add_numbers(struct ppe_job *job, const struct ppe_written_event *written,
			enum ppe_source source, uint32_t type, uint64_t config)
{
	struct ppe_match match = { .definition = numbered(job, source, config) };
	struct ppe_event *event;
	uint32_t flags = 0;

	match.pmu = ppe_pmu_for_numbers(&job->call, type, config, &flags);
	event = ppe_resolve_on(job, written, match, flags);
	if (event)
		event->type = type;
	if (event && source == PPE_SOURCE_RAW) {
		ppe_remark_on_raw_word(job, NULL, written->node->head);
		ppe_remark_on_raw_code(job, event);
	}
}

static void resolve_raw(struct ppe_job *job, struct ppe_written_event *written, uint64_t code)
{
	ppe_read_tail(job, written, written->node->tail->parts, NULL, false);
	add_numbers(job, written, PPE_SOURCE_RAW, PPE_TYPE_RAW, code);
}

static void resolve_numeric(struct ppe_job *job, struct ppe_written_event *written)
{
	const struct ppe_event_node *node = written->node;
	const struct ppe_pair *second = node->tail->parts;
	uint64_t type = 0, config = 0;
	bool ok = ppe_read_number(job, "type", node->head, &type);

	if (ok && type > UINT32_MAX) {
		ppe_report(job->report, PPE_CODE_VALUE_TOO_WIDE, node->head.span,
			   "a PMU's type has 32 bits");
		ok = false;
	}
	if (second->value.text)
		ppe_report(job->report, PPE_CODE_SYNTAX, ppe_pair_span(second),
			   "expected a number after the type, not a term");
	ok &= ppe_read_number(job, "config", second->name, &config);
	ppe_read_tail(job, written, second->next, NULL, false);
	if (ok)
		add_numbers(job, written, PPE_SOURCE_NUMERIC, type, config);
}

/* Reads r, w and x off the first part. Returns the parts that are left for the modifiers. */
static const struct ppe_pair *read_access(struct ppe_job *job, struct ppe_written_event *written)
{
	const struct ppe_pair *part = written->node->tail->parts;
	size_t length = part && !part->value.text ? strspn(part->name.text, "rwx") : 0;
	struct ppe_pair *rest;

	for (size_t i = 0; i < length; i++) {
		char letter = part->name.text[i];
		unsigned int bit = letter == 'r' ? PPE_BP_READ :
				   letter == 'w' ? PPE_BP_WRITE :
						   PPE_BP_EXECUTE;

		if (written->bp_type & bit)
			ppe_report(job->report, PPE_CODE_BAD_BREAKPOINT, part->name.span,
				   "the access '%c' is given twice", letter);
		written->bp_type |= bit;
	}
	if (!length)
		written->bp_type = PPE_BP_READ | PPE_BP_WRITE;
	if (!length || !part->name.text[length])
		return length ? part->next : part;
	rest = PPE_NEW(job->call.arena, struct ppe_pair);
	*rest = *part;
	rest->name.text += length;
	rest->name.span.start += length;
	return rest;
}

static void resolve_breakpoint(struct ppe_job *job, struct ppe_written_event *written)
{
	const struct ppe_event_node *node = written->node;
	struct ppe_definition *definition = PPE_NEW(job->call.arena, struct ppe_definition);
	struct ppe_pmu *pmu = job->call.machine->breakpoint;
	const struct ppe_driver *driver = ppe_driver_of(&job->call, pmu);
	struct ppe_setting address = { .name = "config1" }, length = { .name = "config2" };

	ppe_read_number(job, "address", node->head, &address.value);
	if (node->tail->length.text)
		ppe_read_number(job, "length", node->tail->length, &length.value);
	ppe_read_tail(job, written, read_access(job, written), NULL, false);
	if (!length.value)
		length.value = driver->default_bp_len(&job->call, written->bp_type);
	definition->source = PPE_SOURCE_BREAKPOINT;
	PPE_PUSH(job->call.arena, &definition->settings, address);
	PPE_PUSH(job->call.arena, &definition->settings, length);
	ppe_resolve_on(job, written, (struct ppe_match){ pmu, definition }, 0);
}

/* As in perf, a filter may leave out the "cpu_" of cpu_atom. */
bool ppe_passes_filter(struct ppe_evlist *evlist, struct ppe_pmu *pmu)
{
	const char *filter = evlist->options.pmu_filter, *core_type = ppe_after(pmu->name, "cpu_");

	return ppe_pmu_matches(&evlist->call, pmu, filter) ||
	       (core_type && ppe_equal(core_type, filter));
}

static bool is_known_filter(struct ppe_evlist *evlist)
{
	const struct ppe_pmus *pmus = &evlist->call.machine->pmus;

	for (size_t i = 0; i < pmus->count; i++)
		if (ppe_passes_filter(evlist, pmus->items[i]))
			return true;
	return false;
}

static void report_unknown_filter(struct ppe_evlist *evlist, enum ppe_code code)
{
	const struct ppe_pmus *cores = ppe_core_pmus(&evlist->call);
	struct ppe_buffer names = { .arena = evlist->call.arena };
	struct ppe_diag *diag;

	diag = ppe_report(evlist->report, code, ppe_span_at(0),
			  evlist->options.flags & PPE_FILTER_CORE_ONLY ?
				  "this machine has no type of core called '%s'" :
				  "the PMU filter '%s' matches no PMU of this machine",
			  ppe_clipped(names.arena, evlist->options.pmu_filter));
	for (size_t i = 0; i < cores->count; i++)
		ppe_append_item(&names, ", ", cores->items[i]->name);
	if (names.data)
		ppe_report_help(evlist->report, diag, "its core PMUs are %s", names.data);
}

void ppe_check_filter(struct ppe_evlist *evlist)
{
	if (!is_known_filter(evlist))
		report_unknown_filter(evlist, PPE_CODE_UNKNOWN_FILTER);
}

/* Returns false if the filter leaves nothing, which is reported. */
static bool apply_filter(struct ppe_job *job, const struct ppe_written_event *written,
			 struct ppe_matches *matches)
{
	const char *filter = job->evlist->options.pmu_filter;
	size_t kept = 0;

	for (size_t i = 0; i < matches->count; i++) {
		struct ppe_pmu *pmu = matches->items[i].pmu;

		if (pmu->origin != PPE_FROM_SYSFS || ppe_passes_filter(job->evlist, pmu) ||
		    (job->evlist->options.flags & PPE_FILTER_CORE_ONLY &&
		     !ppe_pmu_is_core(&job->call, pmu)))
			matches->items[kept++] = matches->items[i];
	}
	if (!kept && !is_known_filter(job->evlist))
		report_unknown_filter(job->evlist, PPE_CODE_FILTERED_OUT);
	else if (!kept)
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
	bool ok = ppe_read_tail(job, written, written->node->tail->parts, owner, false);
	size_t count = job->evlist->events.count;

	if (wildcard && job->evlist->options.pmu_filter && !apply_filter(job, written, matches))
		return;
	/* Even after a mistake, the other terms may hold more. */
	ppe_fan_out(job, written, matches, wildcard ? PPE_EVENT_WILDCARD : 0);
	if (!ok)
		job->evlist->events.count = count;
	if (wildcard && !owner && job->evlist->events.count > count) {
		ppe_warn_of_unsearched_pmus(job, count);
		ppe_remark_on_core_types(job, count);
	}
}

/* Returns false if the head is no event's name and no raw code. */
static bool resolve_name(struct ppe_job *job, struct ppe_written_event *written)
{
	const char *name = written->node->head.text;
	struct ppe_matches matches = { 0 };
	uint64_t code;

	ppe_find_bare_name(&job->call, name, &matches);
	if (matches.count) {
		struct ppe_pmu *first = matches.items[0].pmu;

		resolve_matches(job, written, &matches,
				first != job->call.machine->software &&
					first != job->call.machine->tool);
		return true;
	}
	if (ppe_parse_raw_code(name, &code))
		return false;
	resolve_raw(job, written, code);
	return true;
}

/* Returns false if the head is no PMU's name. */
static bool resolve_pmu(struct ppe_job *job, struct ppe_written_event *written)
{
	struct ppe_matches matches = { 0 };
	struct ppe_pmus pmus = { 0 };
	bool pattern = ppe_match_pmus(&job->call, written->node->head.text, &pmus);

	for (size_t i = 0; i < pmus.count; i++)
		PPE_PUSH(job->call.arena, &matches,
			 ((struct ppe_match){ pmus.items[i], &ppe_by_terms }));
	if (matches.count)
		resolve_matches(job, written, &matches, pattern);
	return matches.count;
}

/* `a:b` is an event with modifiers if there is such an event, and else a tracepoint. */
static void resolve_with_parts(struct ppe_job *job, struct ppe_written_event *written)
{
	const struct ppe_event_node *node = written->node;
	const struct ppe_pair *first = node->tail->parts;
	uint64_t number;

	if (ppe_is_digit(*first->name.text) &&
	    ppe_parse_number(node->head.text, &number) != PPE_NOT_A_NUMBER) {
		resolve_numeric(job, written);
		return;
	}
	if (ppe_parts_may_be_modifiers(node) && resolve_name(job, written))
		return;
	if (!resolve_tracepoint(job, written))
		ppe_explain_colons(job, written);
}

void ppe_resolve_node(struct ppe_job *job, const struct ppe_event_node *node)
{
	struct ppe_written_event *written = ppe_job_new_written(job, node);
	size_t count = job->evlist->events.count, errors = job->report->errors;

	if (node->is_breakpoint)
		resolve_breakpoint(job, written);
	else if (node->tail->parts)
		resolve_with_parts(job, written);
	else if (!(ppe_node_has_slashes(node) && resolve_pmu(job, written)) &&
		 !resolve_name(job, written))
		ppe_explain_unknown_head(job, written);
	if (job->report->errors != errors)
		job->evlist->events.count = count;
}
