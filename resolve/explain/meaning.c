/* Warns of events that resolve and may not mean what they seem to. */
#include "resolve/explain/explain.h"

#include <inttypes.h>

static void remark_on_deprecation(struct ppe_job *job, const struct ppe_event *event)
{
	const char *summary = ppe_definition_summary(&job->call, event->definition);
	struct ppe_diag *diag =
		ppe_report(job->report, PPE_CODE_DEPRECATED_EVENT, ppe_event_span(event),
			   "the vendor has deprecated '%s'", event->definition->name);

	if (summary)
		ppe_report_help(job->report, diag, "%s", summary);
}

static void remark_on_level_2(struct ppe_job *job, const struct ppe_event *event,
			      struct ppe_word word)
{
	const char *meant = event->definition->name;
	struct ppe_diag *diag;

	if (ppe_family_of(&job->call, event->pmu) & PPE_FAMILIES_ENDING_AT_L2)
		return;
	diag = ppe_report(
		job->report, PPE_CODE_MISLEADING_NAME, word.span,
		"'%s' is another spelling of %s: it counts at the last level of cache, which is usually the L3",
		word.text, meant);
	ppe_offer_for_generic(job->evlist, diag, event,
			      ppe_sprintf(job->call.arena, "L2%s", strchr(meant, '-')));
	ppe_report_fix(job->report, diag, word.span, meant, "the same event, under its right name");
}

static void remark_on_cache_name(struct ppe_job *job, const struct ppe_event *event)
{
	const struct ppe_word word = ppe_generic_word(event);

	if (ppe_after_nocase(word.text, "L2"))
		remark_on_level_2(job, event, word);
	else if (ppe_equal_nocase(word.text, "branches-misses"))
		ppe_report_fix(
			job->report,
			ppe_report(job->report, PPE_CODE_MISLEADING_NAME, word.span,
				   "'branches-misses' is the cache event branch-load-misses, not "
				   "the hardware event branch-misses"),
			word.span, "branch-misses", NULL);
}

/* A code that was copied from another CPU's manual opens, and counts 0 or something else. */
static void remark_on_code(struct ppe_job *job, const struct ppe_event *event)
{
	const struct ppe_call *call = &job->call;
	struct ppe_event_code code;
	struct ppe_places elsewhere;

	if (job->report->quiet || !ppe_event_code_of(call, event->pmu, event->config[0], &code) ||
	    !ppe_pmu_lacks_code(call, event->pmu, code))
		return;
	elsewhere = ppe_places_of_code(call, code);
	if (elsewhere.count)
		ppe_report(job->report, PPE_CODE_NO_SUCH_CODE, ppe_event_span(event),
			   "this CPU has no such event: %s lists none with event %#" PRIx64
			   "%s. It is %s on %s",
			   event->pmu->name, code.event,
			   code.umask ?
				   ppe_sprintf(call->arena, " and umask %#" PRIx64, code.umask) :
				   "",
			   elsewhere.name, ppe_name_models(call, &elsewhere));
}

void ppe_remark_on_meaning(struct ppe_job *job, const struct ppe_event *event)
{
	if (event->flags & PPE_EVENT_DEPRECATED)
		remark_on_deprecation(job, event);
	if (event->type == PPE_TYPE_HW_CACHE && event->definition->source == PPE_SOURCE_GENERIC)
		remark_on_cache_name(job, event);
	else if (event->pmu->kind == PPE_PMU_CORE && !event->definition->name &&
		 event->definition->source != PPE_SOURCE_NUMERIC)
		remark_on_code(job, event);
}

void ppe_remark_on_core_types(struct ppe_job *job, size_t first)
{
	const struct ppe_pmus *cores = ppe_core_pmus(&job->call);
	const struct ppe_event *event = job->evlist->events.items[first];
	const struct ppe_event_node *node = event->written->node;
	struct ppe_buffer names = { .arena = job->call.arena };
	struct ppe_diag *diag;
	size_t reached = 0, online = 0;

	if (cores->count < 2 || job->evlist->options.pmu_filter || job->evlist->options.cpus ||
	    event->written->terms->cpus)
		return;
	for (size_t i = first; i < job->evlist->events.count; i++) {
		if (job->evlist->events.items[i]->pmu->kind != PPE_PMU_CORE)
			return;
		ppe_append_item(&names, " and ", job->evlist->events.items[i]->pmu->name);
		reached++;
	}
	for (size_t i = 0; i < cores->count; i++)
		online += ppe_pmu_is_online(&job->call, cores->items[i]);
	if (reached >= online)
		return;
	diag = ppe_report(job->report, PPE_CODE_ONE_CORE_TYPE, node->span,
			  "'%s' counts only on %s, and not while a task runs on the other cores",
			  ppe_clipped(names.arena, node->head.text), names.data);
	if (reached == 1)
		ppe_offer_on_pmu(job->evlist, diag, node, event->pmu, NULL);
}

static const struct ppe_definition *event_with(const struct ppe_call *call, struct ppe_pmu *pmu,
					       uint64_t config)
{
	return ppe_event_with_config(call, pmu, (const uint64_t[PPE_CONFIG_WORDS]){ config });
}

static void offer(struct ppe_job *job, struct ppe_diag *diag, const struct ppe_event *event,
		  const char *pmu, const char *terms, const struct ppe_definition *named)
{
	const struct ppe_event_node *node = event->written->node;

	if (!ppe_node_has_slashes(node))
		ppe_report_fix(job->report, diag,
			       (struct ppe_span){ node->head.span.start,
						  node->head.span.end + !!node->tail->parts },
			       ppe_sprintf(job->call.arena, "%s/%s/", pmu, terms),
			       named ? named->name : NULL);
}

/* A manual's event number runs on into the unit mask, unless its high bits are moved. */
static bool remark_on_split_event(struct ppe_job *job, const struct ppe_event *event,
				  const struct ppe_field *field)
{
	uint64_t code = event->config[0], meant;
	const struct ppe_definition *named;
	struct ppe_diag *diag;

	if (!ppe_deposit(code, field->mask, &meant) || meant == code)
		return false;
	named = event_with(&job->call, event->pmu, meant);
	diag = ppe_report(job->report, PPE_CODE_RAW_LOOKALIKE, ppe_event_span(event),
			  "this is event %#" PRIx64 " with a unit mask; event %#" PRIx64
			  " is %s/event=%#" PRIx64 "/, since that field is %s",
			  ppe_extract(code, field->mask), code, event->pmu->name, code,
			  field->bits);
	offer(job, diag, event, event->pmu->name,
	      ppe_sprintf(job->call.arena, "event=%#" PRIx64, code), named);
	return true;
}

void ppe_remark_on_raw_code(struct ppe_job *job, const struct ppe_event *event)
{
	const struct ppe_call *call = &job->call;
	const char *const *conflicting = event->driver->raw_lookalikes;
	const struct ppe_field *field =
		conflicting ? ppe_pmu_format(call, event->pmu, "event") : NULL;
	uint64_t code = event->config[0];

	if (!field || code <= UINT8_MAX || event_with(call, event->pmu, code) ||
	    remark_on_split_event(job, event, field))
		return;
	for (; *conflicting; conflicting++) {
		struct ppe_pmu *pmu = ppe_pmu_named(call->machine, *conflicting);
		const struct ppe_definition *named = pmu ? event_with(call, pmu, code) : NULL;

		if (named)
			offer(job,
			      ppe_report(
				      job->report, PPE_CODE_RAW_LOOKALIKE, ppe_event_span(event),
				      "a raw code goes to %s, which has no name for this one; on %s it is %s",
				      event->pmu->name, pmu->name, named->name),
			      event, pmu->name, named->name, NULL);
	}
}

void ppe_remark_on_raw_word(struct ppe_job *job, struct ppe_pmu *pmu, struct ppe_word word)
{
	enum { SHORTEST_WORD = 4 };
	size_t length = strlen(word.text);
	struct ppe_diag *diag;
	ppe_definitions events = { 0 };
	uint64_t code;

	/* "read" and "reff" look like words, and "rcfc" and "rffff" do not. */
	if (length < SHORTEST_WORD || !strchr("ae", word.text[1]) ||
	    strspn(word.text + 1, "abcdef") != length - 1 || ppe_parse_raw_code(word.text, &code))
		return;
	diag = ppe_report(job->report, PPE_CODE_MISLEADING_NAME, word.span,
			  "no event is called '%s', so it is taken as the raw code %#" PRIx64,
			  word.text, code);
	if (diag && pmu)
		ppe_pmu_events(&job->call, pmu, &events);
	for (size_t i = 0, offered = 0; i < events.count && offered < PPE_MAX_SIMILAR; i++) {
		if (ppe_contains_nocase(events.items[i]->name, word.text)) {
			ppe_report_fix(job->report, diag, word.span, events.items[i]->name, NULL);
			offered++;
		}
	}
	ppe_report_help(job->report, diag, "if the raw code is meant, write r%#" PRIx64, code);
}
