/* Resolves each node of a tree: as it stands, translated, or on the catch-all PMU. */
#include "resolve/resolve.h"

#include "resolve/foreign/foreign.h"

static bool resolves(const struct ppe_job *job, const struct ppe_event_node *node)
{
	struct ppe_report report = { .arena = job->call.arena, .quiet = true };
	struct ppe_evlist evlist = { .call = job->call,
				     .report = &report,
				     .options = job->evlist->options };
	struct ppe_job trial = ppe_start_job(&evlist, job->text);

	ppe_resolve_node(&trial, node);
	return !report.errors;
}

/* `cpu=` may name a PMU, which the machine may lack as well. */
static const struct ppe_event_node *without_unknown_cpus(const struct ppe_call *call,
							 const struct ppe_event_node *node)
{
	struct ppe_event_node *copy = PPE_NEW(call->arena, struct ppe_event_node);
	struct ppe_event_tail *tail = PPE_NEW(call->arena, struct ppe_event_tail);
	struct ppe_pair **link = &tail->terms;
	const char *problem;

	*copy = *node;
	*tail = *node->tail;
	copy->tail = tail;
	for (const struct ppe_pair *pair = node->tail->terms; pair; pair = pair->next) {
		if (pair->value.text && ppe_equal(pair->name.text, "cpu") &&
		    !ppe_cpus_named(call, pair->value.text, &problem))
			continue;
		*link = memcpy(PPE_NEW(call->arena, struct ppe_pair), pair, sizeof(*pair));
		link = &(*link)->next;
	}
	*link = NULL;
	return copy;
}

/*
 * Leaves out the terms that only a real PMU could give a meaning. Returns the generic event, if
 * any.
 */
static const struct ppe_definition *keep_whole_words(struct ppe_arena *arena,
						     struct ppe_written_event *written)
{
	const struct ppe_terms *all = written->terms;
	struct ppe_terms *kept = PPE_NEW(arena, struct ppe_terms);
	const struct ppe_definition *generic = NULL;

	*kept = (struct ppe_terms){ .built_in = all->built_in,
				    .cpus = all->cpus,
				    .cpus_span = all->cpus_span };
	for (size_t i = 0; i < all->config.count; i++) {
		if (all->config.items[i].kind == PPE_CONFIG_WHOLE)
			PPE_PUSH(arena, &kept->config, all->config.items[i]);
		else if (all->config.items[i].kind == PPE_CONFIG_GENERIC)
			generic = all->config.items[i].generic;
	}
	written->terms = kept;
	return generic;
}

/* Returns false, having done nothing, if there is no such PMU or the event needs none. */
static bool resolve_on_catch_all(struct ppe_job *job, const struct ppe_event_node *node)
{
	struct ppe_match match = { job->call.machine->catch_all, &ppe_by_terms };
	const struct ppe_definition *generic;
	struct ppe_written_event *written;
	struct ppe_event *event;

	if (!match.pmu || node->is_breakpoint ||
	    (node->tail->parts && !ppe_parts_may_be_modifiers(node)) || resolves(job, node))
		return false;
	written = ppe_job_new_written(job, without_unknown_cpus(&job->call, node));
	if (!ppe_read_tail(job, written, node->tail->parts, match.pmu, false))
		return true;
	generic = keep_whole_words(job->call.arena, written);
	event = ppe_resolve_on(job, written, match, 0);
	if (event && generic) {
		event->definition = generic;
		event->type = generic->type;
		event->config[0] = generic->config;
	}
	return true;
}

/* perf takes the name of a cache alone for its loads. To libpfm4 these two are Intel's events. */
static bool is_namesake(const struct ppe_event_node *node)
{
	return ppe_equal_nocase(node->head.text, "l1d") ||
	       ppe_equal_nocase(node->head.text, "itlb");
}

static bool is_written_for_perf(struct ppe_job *job, const struct ppe_event_node *node)
{
	struct ppe_pmus pmus = { 0 };

	if (node->is_breakpoint)
		return true;
	if (node->tail->parts && !ppe_parts_may_be_modifiers(node))
		return false;
	if (ppe_node_has_slashes(node))
		ppe_match_pmus(&job->call, node->head.text, &pmus);
	return pmus.count || (ppe_is_known_name(&job->call, node->head.text) && !is_namesake(node));
}

/* Ranges in the translation mean nothing in the result's text, so all become that of the event. */
static void move_to_original(struct ppe_job *job, const struct ppe_event *event,
			     struct ppe_span original)
{
	struct ppe_written_event *written = (struct ppe_written_event *)event->written;

	for (size_t i = 0; i < written->terms->built_in.count; i++)
		written->terms->built_in.items[i].span = original;
	if (!ppe_find_term(written->terms, PPE_TERM_NAME))
		written->name = ppe_job_text(job, original);
	written->source = job->text;
	written->span = original;
}

static void resolve_translation(struct ppe_job *job, const struct ppe_event_node *original,
				const struct ppe_translation *translation)
{
	const char *text = translation->text;
	struct ppe_report report = { .arena = job->call.arena, .quiet = job->report->quiet };
	struct ppe_string string = ppe_whole_string(text);
	struct ppe_event_node *node = ppe_parse(&report, &string, 0);
	struct ppe_job translated = *job;
	size_t first = job->evlist->events.count;

	translated.report = &report;
	translated.text = text;

	if (node && !report.errors) {
		node->group = original->group;
		job->evlist->report = &report;
		ppe_resolve_node(&translated, node);
		job->evlist->report = job->report;
		node->span = original->span;
		node->is_translated = true;
	}

	for (size_t i = first; i < job->evlist->events.count; i++) {
		struct ppe_event *event = job->evlist->events.items[i];

		move_to_original(job, event, original->span);
		if (translation->spelling.samples && event->pmu->kind != PPE_PMU_TOOL)
			event->flags |= PPE_EVENT_SAMPLES;
	}
	for (size_t i = 0; i < report.diags.count; i++) {
		const struct ppe_diag *found = report.diags.items[i];
		struct ppe_diag *diag = ppe_report_again(job->report, found, original->span);

		if (diag && !found->public.help)
			ppe_report_help(job->report, diag, "it is read as %s",
					ppe_clipped(job->call.arena, text));
	}
	job->report->stopped |= report.stopped;
}

static void note_difference(struct ppe_job *job, const struct ppe_event_node *node,
			    const struct ppe_translation *translation)
{
	if (translation->in_libpfm)
		ppe_report(job->report, PPE_CODE_LIBPFM_DIFFERS, node->span,
			   "'%s' has its vendor's encoding, where libpfm4 4.13 gives %s",
			   ppe_job_shown(job, node->span), translation->in_libpfm);
}

/* Returns false if the event is in perf's syntax, or has no translation. */
static bool resolve_foreign(struct ppe_job *job, const struct ppe_event_node *node)
{
	struct ppe_translation translation;

	if (is_written_for_perf(job, node))
		return false;
	translation = ppe_translate(job, node);
	if (!translation.text || ppe_equal_nocase(translation.text, ppe_job_text(job, node->span)))
		return false;
	resolve_translation(job, node, &translation);
	note_difference(job, node, &translation);
	if (job->evlist->notes_translations || (is_namesake(node) && !node->tail->parts))
		ppe_report_certain_fix(job->report,
				       ppe_report(job->report, PPE_CODE_TRANSLATED, node->span,
						  "'%s' is read as libpfm4 would read it",
						  ppe_job_shown(job, node->span)),
				       node->span, translation.text, NULL);
	return true;
}

/* For an event that did not resolve. Its diagnostics are those from `first` on. */
static void offer_translation(struct ppe_job *job, const struct ppe_event_node *node, size_t first)
{
	struct ppe_diag *diag;
	struct ppe_fix_link *others;
	const char *text;

	if (job->report->quiet || first >= job->report->diags.count ||
	    is_written_for_perf(job, node))
		return;
	diag = job->report->diags.items[first];
	if (diag->code != PPE_CODE_FOREIGN_SYNTAX && ppe_is_known_name(&job->call, node->head.text))
		return;
	text = ppe_translate(job, node).text;
	if (!text || ppe_equal_nocase(text, ppe_job_text(job, node->span)))
		return;
	others = diag->fixes;
	diag->fixes = NULL;
	ppe_report_certain_fix(job->report, diag, node->span, text,
			       diag->code == PPE_CODE_FOREIGN_SYNTAX ?
				       NULL :
				       "what libpfm4 or Intel's tools mean by it");
	for (; others; others = others->next)
		ppe_report_fix(job->report, diag,
			       (struct ppe_span){ others->fix.start, others->fix.end },
			       others->fix.text, others->fix.reason);
	if (!diag->need)
		diag->need = PPE_NEEDS_FOREIGN;
}

static void resolve_event(struct ppe_job *job, const struct ppe_event_node *node, bool bad_group)
{
	size_t errors = job->report->errors, diags = job->report->diags.count;

	/* A translation would report its group's mistake again. */
	if (job->evlist->options.flags & PPE_FOREIGN &&
	    (bad_group ? ppe_translate(job, node).text != NULL : resolve_foreign(job, node)))
		return;
	if (!resolve_on_catch_all(job, node))
		ppe_resolve_node(job, node);
	if (job->report->errors != errors)
		offer_translation(job, node, diags);
}

void ppe_resolve_events(struct ppe_evlist *evlist, const struct ppe_string *string)
{
	struct ppe_job job = ppe_start_job(evlist, string->text);

	for (const struct ppe_event_node *node = string->tree; node; node = node->next)
		job.unresolved++;
	for (const struct ppe_event_node *node = string->tree; node && !evlist->report->stopped;
	     node = node->next) {
		const struct ppe_group_node *group = node->group;
		struct ppe_modifiers modifiers = { 0 };
		size_t count = evlist->events.count;
		bool bad_group =
			group && group->modifiers.text &&
			!ppe_parse_modifiers(evlist->report, group->modifiers, true, &modifiers);

		job.unresolved--;
		if (!node->broken)
			resolve_event(&job, node, bad_group);
		/* Without its group's modifiers an event would count something else. */
		if (bad_group)
			evlist->events.count = count;
	}
	/* An event that the filter leaves out has said so already. */
	if (evlist->options.pmu_filter && !evlist->report->errors)
		ppe_check_filter(evlist);
}

struct ppe_string ppe_resolve_text(struct ppe_evlist *evlist, const char *text)
{
	struct ppe_string string = ppe_whole_string(text);

	ppe_parse(evlist->report, &string, evlist->options.flags);
	ppe_resolve_events(evlist, &string);
	return string;
}
