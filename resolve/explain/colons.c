#include "resolve/explain/colons.h"

#include "pmu/catalog.h"
#include "pmu/tracefs.h"
#include "resolve/bare-name.h"
#include "resolve/explain/foreign.h"
#include "resolve/explain/name.h"
#include "resolve/explain/tracepoint.h"
#include "resolve/tail.h"
#include "resolve/value.h"

/* `cpu:cycles`, or `hw:cycles` with no PMU. */
static bool explain_lost_slashes(struct ppe_job *job, const struct ppe_event_node *node)
{
	struct ppe_word second = node->tail->parts->name;
	struct ppe_span span = ppe_span_join(node->head.span, second.span);
	struct ppe_pmu *pmu = ppe_pmu_named(job->call.machine, node->head.text);
	struct ppe_diag *diag;

	if (ppe_equal(node->head.text, "hw") && ppe_is_known_name(&job->call, second.text)) {
		diag = ppe_report(
			job->report, PPE_CODE_SYNTAX, span,
			"'hw:' belongs between a PMU's slashes; a bare name is generic already");
		ppe_report_fix(job->report, diag, span, second.text, NULL);
		return true;
	}
	if (!pmu || !ppe_find_on_pmu(&job->call, pmu, second.text))
		return false;
	diag = ppe_report(job->report, PPE_CODE_SYNTAX, span,
			  "a PMU's event goes between slashes, not after a colon");
	ppe_report_fix(job->report, diag, span,
		       ppe_sprintf(job->call.arena, "%s/%s/", pmu->name, second.text), NULL);
	return true;
}

void ppe_explain_colons(struct ppe_job *job, struct ppe_written_event *written)
{
	const struct ppe_event_node *node = written->node;
	const struct ppe_pair *first = node->tail->parts;
	bool is_system = ppe_trace_system(&job->call, node->head.text);
	bool head_known = ppe_is_known_name(&job->call, node->head.text);
	uint64_t address;

	if (explain_lost_slashes(job, node) ||
	    (!is_system && ppe_explain_foreign(job, node, head_known)))
		return;
	if (ppe_equal(node->head.text, "mem") && !is_system) {
		if (ppe_parse_hex(first->name.text, &address))
			ppe_report(
				job->report, PPE_CODE_BAD_BREAKPOINT, node->span,
				"a breakpoint needs a numeric address: mem:ADDRESS[/LENGTH][:rwx]");
		else
			ppe_read_number(job, "address", first->name, &address);
	} else if (head_known && !is_system) {
		size_t errors = job->report->errors;

		ppe_read_tail(job, written, first, NULL, false);
		if (job->report->errors == errors)
			ppe_explain_tracepoint(job, node);
	} else if (!is_system && ppe_looks_like_modifiers(first->name.text)) {
		ppe_explain_unknown_head(job, written);
	} else {
		ppe_explain_tracepoint(job, node);
	}
}
