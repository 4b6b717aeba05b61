/* Applies the fixes that are certain. */
#include "base/text.h"
#include "lib/result.h"

/* One fix can uncover another, as a pasted dash hides the name around it. */
enum { MOST_ROUNDS = 4 };

struct change {
	struct ppe_span span; /* in the latest text */
	const char *message;
};

typedef PPE_VECTOR(struct change) change_list;

static const struct ppe_fix *certain_fix(const struct ppe_finding *finding)
{
	const struct ppe_fix_link *link = finding->fixes;

	while (link && !link->fix.certain)
		link = link->next;
	return link ? &link->fix : NULL;
}

/* Returns whether the text has changed. */
static bool apply_fixes(struct ppe_result *result, change_list *changes)
{
	struct ppe_arena *arena = &result->arena;
	struct ppe_buffer text = { .arena = arena };
	struct ppe_job *job = &result->job;
	size_t copied = 0, earlier = changes->count, moved = 0;

	for (size_t i = 0; i <= result->report.findings.count; i++) {
		const struct ppe_fix end = { result->text_length, result->text_length, "", NULL,
					     false };
		const struct ppe_fix *fix = i < result->report.findings.count ?
						    certain_fix(result->report.findings.items[i]) :
						    &end;
		struct change change;

		if (!fix || fix->start < copied)
			continue;
		/* An earlier round's change moves with the text around it. */
		for (; moved < earlier &&
		       (changes->items[moved].span.start < fix->end || fix == &end);
		     moved++) {
			struct ppe_span *span = &changes->items[moved].span;
			size_t length = span->end <= fix->start ? span->end - span->start : 0;

			span->start = text.length +
				      (span->start < fix->start ? span->start : fix->start) -
				      copied;
			span->end = span->start + length;
		}
		ppe_append_bytes(&text, job->text + copied, fix->start - copied);
		if (fix == &end)
			break;
		change.span = (struct ppe_span){ text.length, text.length + strlen(fix->text) };
		change.message = ppe_sprintf(
			arena, "replaced '%s' with '%s'%s",
			ppe_clipped(arena,
				    ppe_job_text(job, (struct ppe_span){ fix->start, fix->end })),
			ppe_clipped(arena, fix->text),
			ppe_after(fix->text, "hw:") ? ", which is what stock perf makes of it" :
						      "");
		PPE_PUSH(arena, changes, change);
		ppe_append(&text, fix->text);
		copied = fix->end;
	}
	if (changes->count == earlier)
		return false;
	job->text = text.data;
	result->text_length = text.length;
	return true;
}

static void migrate(struct ppe_result *result, const void *unused)
{
	change_list changes = { 0 };

	result->migrating = true;

	ppe_produce_resolution(result, unused);
	for (int round = 0; round < MOST_ROUNDS && apply_fixes(result, &changes); round++) {
		result->report = (struct ppe_report){ .arena = &result->arena };
		result->job.events = (struct ppe_events){ 0 };
		result->job.verdicts = NULL;
		ppe_produce_resolution(result, unused);
	}
	for (size_t i = 0; i < changes.count; i++)
		ppe_report(&result->report, PPE_CODE_FIX_APPLIED, changes.items[i].span, "%s",
			   changes.items[i].message);
	ppe_report_sort(&result->report);
	result->output = result->job.text;
}

int ppe_migrate(struct ppe_machine *machine, const char *text, const struct ppe_options *options,
		struct ppe_result **result, struct ppe_error *error)
{
	return ppe_produce(machine, text, options, migrate, NULL, result, error);
}
