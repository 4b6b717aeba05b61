#include "verdict/apply-fixes.h"

#include "base/text.h"

static const struct ppe_fix *certain_fix(const struct ppe_diag *diag)
{
	const struct ppe_fix_link *link = diag->fixes;

	while (link && !link->fix.certain)
		link = link->next;
	return link ? &link->fix : NULL;
}

bool ppe_apply_certain_fixes(struct ppe_evlist *evlist, struct ppe_string *string,
			     ppe_changes *changes)
{
	struct ppe_arena *arena = evlist->call.arena;
	struct ppe_buffer text = { .arena = arena };
	size_t copied = 0, earlier = changes->count, moved = 0;

	for (size_t i = 0; i <= evlist->report->diags.count; i++) {
		const struct ppe_fix end = { string->span.end, string->span.end, "", NULL, false };
		const struct ppe_fix *fix = i < evlist->report->diags.count ?
						    certain_fix(evlist->report->diags.items[i]) :
						    &end;
		struct ppe_change change;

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
		ppe_append_bytes(&text, string->text + copied, fix->start - copied);
		if (fix == &end)
			break;
		change.span = (struct ppe_span){ text.length, text.length + strlen(fix->text) };
		change.adds_generic_prefix = ppe_after(fix->text, "hw:");
		change.message = ppe_sprintf(
			arena, "replaced '%s' with '%s'%s",
			ppe_span_shown(arena, string->text,
				       (struct ppe_span){ fix->start, fix->end }),
			ppe_clipped(arena, fix->text),
			change.adds_generic_prefix ? ", which is what stock perf makes of it" : "");
		PPE_PUSH(arena, changes, change);
		ppe_append(&text, fix->text);
		copied = fix->end;
	}
	if (changes->count == earlier)
		return false;
	string->text = text.data;
	string->span.end = text.length;
	evlist->events = (struct ppe_events){ 0 };
	*evlist->report = (struct ppe_report){ .arena = arena };
	return true;
}

void ppe_fix_syntax(struct ppe_evlist *evlist, struct ppe_string *string, ppe_changes *changes)
{
	/* Quotes hide what is between them until they are gone. */
	enum { MOST_ROUNDS = 4 };

	for (int round = 0; round < MOST_ROUNDS; round++) {
		ppe_parse(evlist->report, string, evlist->options.flags);
		ppe_report_sort(evlist->report);
		if (evlist->report->stopped || !ppe_apply_certain_fixes(evlist, string, changes))
			break;
	}
	*evlist->report = (struct ppe_report){ .arena = evlist->call.arena };
}

void ppe_note_changes(struct ppe_evlist *evlist, const ppe_changes *changes)
{
	const struct ppe_change *generic = NULL;

	for (size_t i = 0; i < changes->count; i++) {
		const struct ppe_change *change = &changes->items[i];

		ppe_report(evlist->report, PPE_CODE_FIX_APPLIED, change->span, "%s",
			   change->message);
		if (change->adds_generic_prefix)
			generic = change;
	}
	if (generic)
		ppe_report_help(
			evlist->report,
			ppe_report(
				evlist->report, PPE_CODE_NOT_FOR_STOCK, generic->span,
				"stock perf rejects hw:, so this string is only for programs that use this library"),
			"give the new string to --emit, which spells it for stock perf");
	ppe_report_sort(evlist->report);
}
