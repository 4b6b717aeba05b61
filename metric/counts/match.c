#include "metric/counts/match.h"

#include "base/text.h"
#include "metric/counts/lines.h"

#include <math.h>

/* The events of one name, and the lines that have it. */
struct tally {
	PPE_VECTOR(size_t)
	firsts; /* perf lets no one rename a tracepoint, so there may be several */
	PPE_VECTOR(const struct ppe_count_line *) lines;
	double sum;
};

struct matching {
	struct ppe_job *job;
	struct ppe_arena *arena;
	const struct ppe_counted_plan *plan;
	struct ppe_map tallies;
	const struct ppe_count_line *stranger, *user_only;
};

static struct tally *tally_of(struct matching *matching, const char *name)
{
	return *ppe_map_at_text(matching->arena, &matching->tallies, name);
}

/* For counts that it keeps apart, perf makes NAME into "NAME [PMU]" or "PMU/NAME/". */
static const char *without_pmu(struct ppe_arena *arena, const char *name)
{
	const char *first = strchr(name, '/'), *last = strrchr(name, '/');

	if (first != last)
		return ppe_sprintf(arena, "%.*s%s%s", (int)(last - first - 1), first + 1,
				   last[1] ? ":" : "", last + 1);
	return ppe_strndup(arena, name, strcspn(name, " "));
}

/* perf adds a u if it may not count the kernel, and prints a tracepoint with its modifiers. */
static struct tally *find_tally(struct matching *matching, const struct ppe_count_line *line)
{
	const char *name = without_pmu(matching->arena, line->name), *colon = strrchr(name, ':');
	struct tally *tally = tally_of(matching, name);
	const size_t length = strlen(name);
	const struct ppe_event *event;

	if (tally || !colon)
		return tally;
	if (name[length - 1] == 'u')
		tally = tally_of(matching,
				 ppe_strndup(matching->arena, name,
					     length - 1 - (colon[1] == 'u' && !colon[2])));
	if (!tally)
		tally = tally_of(matching, ppe_strndup(matching->arena, name, colon - name));
	if (!tally)
		return NULL;
	event = matching->plan->events->items[*tally->firsts.items];
	if (event->pmu->kind == PPE_PMU_TOOL || event->definition->source == PPE_SOURCE_TRACEPOINT)
		return tally;
	if (name[length - 1] != 'u')
		return NULL;
	if (!matching->user_only && !ppe_excluded(event->modifiers, PPE_MOD_LEVELS))
		matching->user_only = line;
	return tally;
}

/* What perf has multiplied the count by. */
static double scale_in(const struct matching *matching, const struct ppe_count_line *line,
		       const struct ppe_event *event)
{
	const struct ppe_definition *definition = event->definition;
	const bool has_unit = definition->unit && *definition->unit;

	if (ppe_equal(line->unit, "msec"))
		return 1e-6;
	if (has_unit ? !ppe_equal(line->unit, definition->unit) :
		       !matching->plan->keeps_scale(&matching->job->call, event))
		return 1;
	return definition->scale != 0 ? definition->scale : 1;
}

static double count_in(struct matching *matching, const struct ppe_count_line *line,
		       const struct ppe_event *event)
{
	const double scale = scale_in(matching, line, event);
	/* Only a scale with a fraction makes perf print one. */
	const bool is_cut =
		line->has_decimal_comma && (scale < 1 || scale != (double)(uint64_t)scale);
	char *text =
		is_cut ? ppe_sprintf(matching->arena, "%s.%s", line->before_value, line->value) :
			 ppe_strdup(matching->arena, line->value);
	char *comma = strchr(text, ',');
	const char *end;
	double value;

	if (*line->value == '<')
		return NAN;
	if (*line->unit && !ppe_equal(line->unit, "msec") &&
	    !(event->definition->unit && ppe_equal(line->unit, event->definition->unit))) {
		ppe_report(matching->job->report, PPE_CODE_BAD_COUNTS, line->span,
			   "'%s' is not the unit of this event",
			   ppe_clipped(matching->arena, line->unit));
		return NAN;
	}
	if (comma)
		*comma = '.';
	end = ppe_scan_real(text, &value);
	if (end && !*end && value >= 0)
		return value / scale;
	ppe_report(matching->job->report, PPE_CODE_BAD_COUNTS, line->span, "'%s' is not a count",
		   ppe_clipped(matching->arena, line->value));
	return NAN;
}

/* Over intervals, CPUs and instances. One that ran out of counters spoils the sum. */
static double add_up(struct matching *matching, const struct tally *tally,
		     const struct ppe_event *event)
{
	const struct ppe_count_line *first = NULL;
	double sum = 0;

	for (size_t i = 0; i < tally->lines.count; i++) {
		const struct ppe_count_line *line = tally->lines.items[i];

		if (ppe_equal(line->value, "<not counted>") && line->was_never_enabled)
			continue;
		first = first ? first : line;
		/* The same time passes for every thread and CPU. */
		if (event->pmu->kind != PPE_PMU_TOOL || ppe_equal(line->place, first->place))
			sum += count_in(matching, line, event);
	}
	if (first && sum == 0 && event->pmu->kind == PPE_PMU_TOOL) {
		ppe_report_help(matching->job->report,
				ppe_report(matching->job->report, PPE_CODE_COUNTS_DIFFER,
					   first->span,
					   "perf gave 0 for %s, which is taken as not counted",
					   ppe_name_of(event)),
				"perf 7.3 does that unless it is given -a");
		return NAN;
	}
	return first ? sum : NAN;
}

static void report_missing(struct matching *matching, size_t missing, size_t names,
			   const char *first)
{
	const struct ppe_count_line *stranger = matching->stranger;
	struct ppe_report *report = matching->job->report;
	struct ppe_finding *finding;

	if (missing == names)
		finding = ppe_report(
			report, PPE_CODE_BAD_COUNTS, stranger ? stranger->span : ppe_span_at(0),
			stranger ?
				"none of these counts is for an event of the plan, such as '%s'" :
				"there is no count here, for '%s' or for any other event",
			first);
	else
		finding = ppe_report(
			report, PPE_CODE_COUNTS_DIFFER, stranger ? stranger->span : ppe_span_at(0),
			"there is no count for %zu of the plan's %zu events, such as '%s'", missing,
			names, first);
	ppe_report_help(
		report, finding, "%s",
		stranger || missing < names ?
			"perf must count the string that was emitted for the same machine, metrics and options" :
			"perf stat must print JSON (-j), or fields with ',', ';', '|' or a tab between them (-x,)");
}

static void sort_lines(struct matching *matching)
{
	const ppe_count_lines lines = ppe_find_count_lines(matching->job);
	bool has_intervals = false;

	for (size_t i = 0; i < lines.count; i++) {
		const struct ppe_count_line *line = &lines.items[i];
		struct tally *tally = find_tally(matching, line);

		has_intervals |= tally && line->is_of_interval;
		/* What follows the intervals is their summary. */
		if (tally && has_intervals == line->is_of_interval)
			PPE_PUSH(matching->arena, &tally->lines, line);
		else if (!tally && !matching->stranger)
			matching->stranger = line;
	}
}

/* Returns false if perf printed nothing that is certainly this event's. */
static bool give_count(struct matching *matching, size_t index)
{
	const struct ppe_event *event = matching->plan->events->items[index];
	struct tally *tally = tally_of(matching, ppe_name_of(event)), own = *tally;
	size_t nth = 0;

	if (tally->firsts.count > 1) {
		if (tally->lines.count != tally->firsts.count)
			return false;
		while (tally->firsts.items[nth] != index)
			nth++;
		own.lines.items += nth;
		own.lines.count = 1;
	}
	matching->plan->counts[index] = tally->sum = add_up(matching, &own, event);
	return tally->lines.count;
}

void ppe_match_counts(struct ppe_job *job, const struct ppe_counted_plan *plan)
{
	struct matching matching = { .job = job, .arena = job->call.arena, .plan = plan };
	const char *first_missing = NULL;
	size_t names = 0, missing = 0, length = strlen(job->text);

	if (length < job->options.text_length) {
		ppe_report(job->report, PPE_CODE_BAD_COUNTS, ppe_span_at(length),
			   "stray NUL byte; is the text UTF-16, or binary?");
		return;
	}
	for (size_t i = 0; i < plan->events->count; i++) {
		void **tally = ppe_map_at_text(matching.arena, &matching.tallies,
					       ppe_name_of(plan->events->items[i]));

		if (!*tally)
			*tally = PPE_NEW(matching.arena, struct tally);
		if (!plan->placements[i].instance)
			PPE_PUSH(matching.arena, &((struct tally *)*tally)->firsts, i);
	}
	sort_lines(&matching);
	for (size_t i = 0; i < plan->events->count; i++) {
		const char *name = ppe_name_of(plan->events->items[i]);

		/* perf has added the instances up, and the first takes it all. */
		if (plan->placements[i].instance) {
			plan->counts[i] = 0 * tally_of(&matching, name)->sum;
			continue;
		}
		names++;
		if (!give_count(&matching, i) && !missing++)
			first_missing = ppe_clipped(matching.arena, name);
	}
	if (missing)
		report_missing(&matching, missing, names, first_missing);
	if (matching.user_only)
		ppe_report(
			job->report, PPE_CODE_COUNTS_DIFFER, matching.user_only->span,
			"perf was not allowed to count the kernel, so these counts are of user mode alone");
}
