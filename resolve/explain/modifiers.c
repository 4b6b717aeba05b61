#include "resolve/explain/modifiers.h"

void ppe_explain_misplaced_modifiers(struct ppe_job *job, const struct ppe_event_node *node,
				     const struct ppe_pair *parts)
{
	struct ppe_span span = { parts->name.span.start - 1, node->span.end };
	struct ppe_buffer fixed = { .arena = job->call.arena };
	bool has_slashes = ppe_node_has_slashes(node);
	struct ppe_diag *diag =
		ppe_report(job->report, PPE_CODE_BAD_MODIFIER, span, "%s",
			   has_slashes ? "modifiers go after the closing slash" :
					 "modifiers are one run of letters after one colon");

	ppe_append(&fixed, has_slashes ? ppe_job_text(job, node->tail->slashes) : ":");
	for (; parts; parts = parts->next) {
		if (parts->value.text)
			return;
		ppe_append(&fixed, parts->name.text);
	}
	if (node->tail->modifiers.text)
		ppe_append(&fixed, node->tail->modifiers.text);
	ppe_report_fix(job->report, diag, span, fixed.data, NULL);
}
