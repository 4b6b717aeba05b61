#include "resolve/explain/raw.h"

#include "base/bits.h"
#include "base/text.h"
#include "pmu/catalog.h"
#include "pmu/encodings.h"
#include "pmu/format.h"

#include <inttypes.h>

static const struct ppe_definition *event_with(const struct ppe_call *call, struct ppe_pmu *pmu,
					       uint64_t config)
{
	const ppe_named_configs *configs = ppe_pmu_configs(call, pmu);

	for (size_t i = 0; i < configs->count; i++)
		if (configs->items[i].words[0] == config)
			return configs->items[i].definition;
	return NULL;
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

/* A manual's event number runs on into the unit mask, unless its high bits go to their own place.
 */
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

	/* "read" and "reff" are spelt like words, and "rcfc" and "rffff" are not. */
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
