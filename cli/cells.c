/* One machine's column of a grid, for event strings, metrics or a command of perf. */
#include "cli/cli.h"

#include <stdlib.h>
#include <string.h>

const char *const verdicts_of_events[] = { "ok", "ok with notes", "with warnings",
					   "where an event will not count", "with errors" };

/* A written event, a name after -M, or some other text that a diagnostic is about. */
struct part {
	struct ppe_range range;
	size_t first, events, counting; /* `first` is an event's index, if it has any */
	enum ppe_outcome outcome;
	const struct ppe_diagnostic *worst;
	char *meaning, *caveat, *detail;
};

struct parts {
	struct part *items;
	size_t count;
};

static int compare_parts(const void *left, const void *right)
{
	const struct ppe_range *a = left, *b = right;

	if (a->start != b->start)
		return a->start < b->start ? -1 : 1;
	return (a->end < b->end) - (a->end > b->end);
}

static bool is_added(const struct ppe_event *event)
{
	return ppe_event_flags(event) & PPE_EVENT_ADDED;
}

/* The first that ends after `offset`, or their count. */
static size_t part_from(const struct parts *parts, size_t offset)
{
	size_t low = 0, high = parts->count;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (parts->items[middle].range.end <= offset)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/* Keeps the widest of the ranges that overlap. */
static void settle_parts(struct parts *parts, size_t count)
{
	qsort(parts->items, count, sizeof(*parts->items), compare_parts);
	parts->count = 0;
	for (size_t i = 0; i < count; i++) {
		const struct ppe_range range = parts->items[i].range;

		if (range.start < range.end &&
		    (!parts->count || parts->items[parts->count - 1].range.end <= range.start))
			parts->items[parts->count++].range = range;
	}
}

static bool is_in_a_part(const struct parts *parts, const struct ppe_diagnostic *diagnostic)
{
	const size_t at = part_from(parts, diagnostic->start);

	return at < parts->count && parts->items[at].range.start < diagnostic->end;
}

/* They are in the order of the text. After them is one for the diagnostics with no range. */
static struct parts find_parts(const struct ppe_result *result)
{
	size_t count = ppe_result_written(result, NULL, 0);
	struct ppe_range *written = must(calloc(count + 1, sizeof(*written)));
	struct parts parts = { must(calloc(count + ppe_result_event_count(result) +
						   ppe_result_diagnostic_count(result) + 1,
					   sizeof(struct part))),
			       0 };
	const struct ppe_diagnostic *diagnostic;
	const struct ppe_event *event;

	ppe_result_written(result, written, count);
	for (size_t i = 0; i < count; i++)
		parts.items[i].range = written[i];
	free(written);
	for (size_t i = 0; (event = ppe_result_event(result, i)); i++)
		if (!is_added(event))
			parts.items[count++].range =
				(struct ppe_range){ ppe_event_start(event), ppe_event_end(event) };
	settle_parts(&parts, count);
	count = parts.count;
	for (size_t i = 0; (diagnostic = ppe_result_diagnostic(result, i)); i++)
		if (!is_in_a_part(&parts, diagnostic))
			parts.items[count++].range =
				(struct ppe_range){ diagnostic->start, diagnostic->end };
	settle_parts(&parts, count);
	return parts;
}

static void add_once(char **list, const char *text)
{
	if (text && *text && !(*list && strstr(*list, text)))
		extend_text(list, "%s%s", *list ? " or " : "", text);
}

static void add_detail(const struct settings *settings, struct part *part,
		       const struct ppe_event *event, const struct ppe_meaning *meaning)
{
	char *text = meaning_text(event, meaning, false);

	add_once(&part->detail, text);
	free(text);
	if (settings->verbose && part->events == 1) {
		text = encoding_text(event, false);
		extend_text(&part->detail, "%s[%s: %s]", part->detail ? " " : "",
			    ppe_pmu_name(ppe_event_pmu(event)), text);
		free(text);
	}
}

static void add_event(const struct settings *settings, const struct ppe_result *result,
		      struct part *part, size_t index, bool is_detailed)
{
	const struct ppe_event *event = ppe_result_event(result, index);
	const struct ppe_meaning *meaning = ppe_result_meaning(result, index);

	if (!part->events++)
		part->first = index;
	if (ppe_result_outcome(result, index) > part->outcome)
		part->outcome = ppe_result_outcome(result, index);
	part->counting += ppe_result_outcome(result, index) == PPE_COUNTS;
	/* A metric's events differ from CPU to CPU by design. */
	if (ppe_result_metric(result, 0))
		return;
	add_once(&part->meaning, meaning->quantity	   ? meaning->quantity :
				 ppe_event_known_as(event) ? NULL :
							     meaning->name);
	if (!part->caveat)
		part->caveat = caveat_text(event, meaning);
	if (is_detailed)
		add_detail(settings, part, event, meaning);
}

static bool is_worse(const struct ppe_diagnostic *a, const struct ppe_diagnostic *b)
{
	return !b || a->severity < b->severity ||
	       (a->severity == b->severity && a->error_number && !b->error_number);
}

static void add_diagnostic(struct parts *parts, const struct ppe_diagnostic *diagnostic)
{
	size_t at = is_in_a_part(parts, diagnostic) ? part_from(parts, diagnostic->start) :
						      parts->count;

	do {
		if (is_worse(diagnostic, parts->items[at].worst))
			parts->items[at].worst = diagnostic;
	} while (++at < parts->count && parts->items[at].range.start < diagnostic->end);
}

static char *reason_of(const char *source, const struct part *part,
		       const struct ppe_diagnostic *diagnostic)
{
	const struct ppe_fix *fix = ppe_diagnostic_fix(diagnostic, 0);
	char *text = format_text("%s", diagnostic->message);

	if (diagnostic->error_number)
		extend_text(&text, " (%s)", ppe_errno_name(diagnostic->error_number));
	if (!fix || !*fix->text || diagnostic->severity == PPE_NOTE ||
	    fix->start < part->range.start || fix->end > part->range.end)
		return text;
	extend_text(&text, "; try %.*s%s%.*s", (int)(fix->start - part->range.start),
		    source + part->range.start, fix->text, (int)(part->range.end - fix->end),
		    source + fix->end);
	/* What follows a colon explains the verdict before it. */
	if (fix->reason)
		extend_text(&text, " (%.*s)", (int)strcspn(fix->reason, ":"), fix->reason);
	return text;
}

static struct cell cell_of(const struct part *part, bool is_rejected)
{
	const struct ppe_diagnostic *worst = part->worst;

	if (worst && worst->severity == PPE_ERROR && !worst->error_number)
		return (struct cell){ .level = LEVEL_ERROR, .word = "error" };
	if (part->outcome >= PPE_NEVER_COUNTS && part->counting)
		return (struct cell){ .level = LEVEL_REFUSED, .word = "partly" };
	if (part->outcome >= PPE_GROUP_REFUSED || (!part->events && worst && worst->error_number))
		return (struct cell){ .level = LEVEL_REFUSED, .word = "refused" };
	if (part->outcome == PPE_NEVER_COUNTS)
		return (struct cell){ .level = LEVEL_REFUSED, .word = "never" };
	if (worst && worst->severity != PPE_NOTE)
		return (struct cell){ .level = LEVEL_WARNING, .word = "warning" };
	if (part->outcome == PPE_MAY_COUNT)
		return (struct cell){ .level = LEVEL_WARNING, .word = "maybe" };
	if (!part->events && (is_rejected || !worst))
		return (struct cell){ .level = LEVEL_NOTE, .word = "unopened" };
	return worst || part->caveat ? (struct cell){ .level = LEVEL_NOTE, .word = "note" } :
				       (struct cell){ .level = LEVEL_OK, .word = "ok" };
}

static void put_part(struct grid *grid, const struct ppe_result *result, struct part *part,
		     const char *label, bool is_detailed)
{
	const struct ppe_diagnostic *verdict =
		part->events ? ppe_result_verdict(result, part->first) : NULL;
	struct cell cell = cell_of(part, !ppe_result_ok(result));
	char *reason = part->worst ? reason_of(ppe_result_text(result), part, part->worst) : NULL;

	/* A diagnostic that is about every event has no range. */
	if (!reason && verdict)
		reason = reason_of(ppe_result_text(result), part, verdict);
	cell.reason = reason				 ? reason :
		      part->outcome == PPE_GROUP_REFUSED ? "another event of its group is refused" :
							   part->caveat;
	cell.meaning = part->outcome < PPE_NEVER_COUNTS ? part->meaning : NULL;
	cell.detail = part->detail ? part->detail : is_detailed ? "" : NULL;
	put_cell(grid, label, !part->range.end, cell);
	free(reason);
	free(part->meaning);
	free(part->caveat);
	free(part->detail);
}

static void put_summary(struct grid *grid, const struct ppe_result *result, bool is_detailed)
{
	const struct tally tally = tally_events(result);
	const struct ppe_planned_pmu *pmu;
	size_t groups = 0;
	char *text;

	for (size_t i = 0; (pmu = ppe_result_planned_pmu(result, i)); i++)
		groups += ppe_pmu_kind(pmu->first) == PPE_PMU_TOOL ? 0 : pmu->groups;
	if (groups) {
		text = format_text("%zu", groups);
		put_cell(grid, "groups", true, (struct cell){ .word = text });
		free(text);
	}
	if (tally.multiplexed || (tally.outcomes[PPE_COUNTS] && !is_detailed)) {
		text = tally.multiplexed ? shares_text(&tally, "-") :
					   format_text(tally.unknown_shares ? "unknown" : "100%%");
		put_cell(grid, "time running", true, (struct cell){ .word = text });
		free(text);
	}
	if (ppe_result_command(result)) {
		text = format_text("corrected: %s", ppe_result_command(result));
		put_cell(grid, "command", true,
			 (struct cell){ .level = LEVEL_NOTE, .word = "see", .reason = text });
		free(text);
	}
}

void put_events(const struct settings *settings, struct grid *grid, const struct ppe_result *result)
{
	const bool is_detailed = shows_attrs(settings, result) && !ppe_result_metric(result, 0);
	struct parts parts = find_parts(result);
	const struct ppe_diagnostic *diagnostic;
	const struct ppe_event *event;

	parts.items[parts.count].range = (struct ppe_range){ 0, 0 };
	for (size_t i = 0; (event = ppe_result_event(result, i)); i++)
		if (!is_added(event) && part_from(&parts, ppe_event_start(event)) < parts.count)
			add_event(settings, result,
				  &parts.items[part_from(&parts, ppe_event_start(event))], i,
				  is_detailed);
	for (size_t i = 0; (diagnostic = ppe_result_diagnostic(result, i)); i++)
		add_diagnostic(&parts, diagnostic);
	for (size_t i = 0; i < parts.count; i++) {
		const struct ppe_range range = parts.items[i].range;
		char *label = must(
			strndup(ppe_result_text(result) + range.start, range.end - range.start));

		put_part(grid, result, &parts.items[i], label, is_detailed);
		free(label);
	}
	if (parts.items[parts.count].worst)
		put_part(grid, result, &parts.items[parts.count], "as a whole", is_detailed);
	put_summary(grid, result, is_detailed);
	free(parts.items);
}
