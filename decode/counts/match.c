/*
 * An event that is in several of perf's groups has several columns, and under multiplexing they
 * differ. perf prints no braces, so a metric takes the columns that lie closest to one of them, its
 * anchor. That is the line which perf printed the metric beside, or else the one that fits best:
 *
 *     900,,instructions,800,80.00
 *     300,,branches,800,80.00
 *     950,,instructions,700,70.00          ipc takes these two
 *     500,,cycles,700,70.00,1.9,ipc        the anchor
 */
#include "decode/counts/counts.h"

#include <math.h>

enum { MOST_ANCHORS = 256 };

/* The columns that may stand for an event of the plan. */
struct candidates {
	const ppe_columns *columns; /* NULL if there is none */
	bool is_in_first;	    /* they add up its PMU's instances, and it is not the first */
	bool is_user_only;
};

struct matching {
	struct ppe_counts_input *input;
	struct ppe_arena *arena;
	const struct ppe_counted_plan *plan;
	struct ppe_count_names names;
	struct ppe_counts_table table;
	struct ppe_map by_key, needed_keys, reported;
	struct candidates *candidates; /* by event */
	size_t *list_of;	       /* by position; see find_lists() */
};

static const struct ppe_event *event_at(const struct matching *matching, size_t index)
{
	return matching->plan->evlist->events.items[index];
}

static bool ran_together(const struct ppe_column *a, const struct ppe_column *b)
{
	return a->run_time == b->run_time && a->run_share == b->run_share;
}

/* Where a new list starts, given that the name at `earlier` comes again at `repeat`. */
static size_t start_of_list(const ppe_columns *columns, size_t earlier, size_t repeat)
{
	size_t start = repeat;

	/* perf puts a list's tool events last. */
	while (start > earlier && columns->items[start - 1]->name->pmu->kind != PPE_PMU_TOOL)
		start--;
	if (start > earlier)
		return start;
	for (start = repeat;
	     start > earlier && ran_together(columns->items[start - 1], columns->items[repeat]);)
		start--;
	return start > earlier ? start : repeat;
}

/*
 * perf -M prints one list of all the events that need no group, and then a list for each group. A
 * metric has its events in one list, and no list has a name twice.
 */
static void find_lists(struct matching *matching)
{
	const ppe_columns *columns = &matching->table.columns;
	struct ppe_map latest_of_name = { 0 };
	size_t start = 0;

	matching->list_of = PPE_NEW_ARRAY(matching->arena, size_t, columns->count);
	for (size_t i = 0; i < columns->count; i++) {
		void **latest =
			ppe_map_at(matching->arena, &latest_of_name,
				   (struct ppe_key){ .a = (uintptr_t)columns->items[i]->name });
		const struct ppe_column *earlier = *latest;

		if (earlier && earlier->position >= start) {
			start = start_of_list(columns, earlier->position, i);
			for (size_t j = start; j < i; j++)
				matching->list_of[j] = start;
		}
		matching->list_of[i] = start;
		*latest = columns->items[i];
	}
}

static void index_columns(struct matching *matching)
{
	for (size_t i = 0; i < matching->table.columns.count; i++) {
		struct ppe_column *column = matching->table.columns.items[i];
		ppe_columns *alike =
			ppe_map_entry(matching->arena, &matching->by_key,
				      (struct ppe_key){ .a = column->name->key }, sizeof(*alike));

		PPE_PUSH(matching->arena, alike, column);
	}
}

static const ppe_columns *columns_for(struct matching *matching, struct ppe_event *const *events,
				      size_t count, bool as_user)
{
	const struct ppe_key key = { .a = ppe_count_key(&matching->names, events, count, as_user) };

	*ppe_map_at(matching->arena, &matching->needed_keys, key) = matching;
	return ppe_map_find(&matching->by_key, key);
}

static struct candidates find_candidates(struct matching *matching, size_t index)
{
	const struct ppe_events *instances = ppe_instances_of(&matching->names, index);
	struct ppe_event *const *own = &matching->plan->evlist->events.items[index];
	const int tries = ppe_excluded((*own)->modifiers, PPE_MOD_LEVELS) ? 1 : 2;
	struct candidates found = { 0 };

	for (int as_user = 0; as_user < tries && !found.columns; as_user++) {
		found.is_user_only = as_user;
		found.columns = columns_for(matching, instances->items, instances->count, as_user);
		found.is_in_first = found.columns && *own != instances->items[0];
		if (!found.columns)
			found.columns = columns_for(matching, own, 1, as_user);
	}
	return found;
}

/* Each field outweighs those after it. */
struct distance {
	size_t other_list, other_times, other_name, lines;
};

static bool is_closer(struct distance a, struct distance b)
{
	const size_t left[] = { a.other_list, a.other_times, a.other_name, a.lines };
	const size_t right[] = { b.other_list, b.other_times, b.other_name, b.lines };

	for (size_t i = 0; i < PPE_COUNT(left); i++)
		if (left[i] != right[i])
			return left[i] < right[i];
	return false;
}

/* `anchor` may be NULL. */
static struct distance distance_of(const struct matching *matching, const struct ppe_column *anchor,
				   size_t event, const struct ppe_column *column)
{
	const size_t at = column->position, from = anchor ? anchor->position : at;
	const char *name = column->name->plan_name;

	return (struct distance){
		.other_list = matching->list_of[at] != matching->list_of[from],
		.other_times = anchor && !ran_together(anchor, column),
		.other_name = !name || !ppe_equal(name, ppe_name_of(event_at(matching, event))),
		.lines = at > from ? at - from : from - at,
	};
}

/* NULL if the event has no column. Adds the distance to `sum`. */
static const struct ppe_column *closest_column(const struct matching *matching,
					       const struct ppe_column *anchor, size_t event,
					       struct distance *sum)
{
	const ppe_columns *columns = matching->candidates[event].columns;
	const struct ppe_column *closest = NULL;
	struct distance least = { 0 };

	for (size_t i = 0; columns && i < columns->count; i++) {
		struct distance distance = distance_of(matching, anchor, event, columns->items[i]);

		if (!closest || is_closer(distance, least)) {
			closest = columns->items[i];
			least = distance;
		}
	}
	sum->other_times += least.other_times;
	sum->other_name += least.other_name;
	sum->other_list += least.other_list;
	sum->lines += least.lines;
	return closest;
}

/* Those of the metric's event that has the fewest. A tool event is in no group. */
static const ppe_columns *possible_anchors(const struct matching *matching,
					   const struct ppe_metric *metric)
{
	const ppe_columns *fewest = NULL;

	for (size_t i = 0; i < metric->event_count; i++) {
		const ppe_columns *own = matching->candidates[metric->events[i]].columns;

		if (own && event_at(matching, metric->events[i])->pmu->kind != PPE_PMU_TOOL &&
		    (!fewest || own->count < fewest->count))
			fewest = own;
	}
	return fewest;
}

static const struct ppe_column *choose_anchor(const struct matching *matching,
					      const struct ppe_metric *metric)
{
	const ppe_columns *beside =
		ppe_map_find_text(&matching->table.metric_columns, metric->name);
	const ppe_columns *anchors = possible_anchors(matching, metric);
	const struct ppe_column *best = NULL;
	struct distance least = { 0 };

	/* Each type of core has a metric of this name. */
	for (size_t i = 0; i < beside->count; i++) {
		const struct ppe_column *column = beside->items[i];

		if (column->position < matching->table.columns.count &&
		    matching->table.columns.items[column->position] == column &&
		    (column->name->pmu->kind != PPE_PMU_CORE ||
		     ppe_equal(column->name->pmu->name, metric->pmu)))
			return column;
	}
	for (size_t i = 0; anchors && i < anchors->count && i < MOST_ANCHORS; i++) {
		const struct ppe_column *anchor = anchors->items[i];
		struct distance sum = { 0 };

		for (size_t j = 0; j < metric->event_count; j++)
			if (!matching->candidates[metric->events[j]].is_in_first)
				closest_column(matching, anchor, metric->events[j], &sum);
		if (!best || is_closer(sum, least)) {
			best = anchor;
			least = sum;
		}
	}
	return best;
}

enum remark { OTHER_UNIT, LACKS_PLACES, ZERO_TIME, USER_ONLY };

static bool is_first_time(struct matching *matching, enum remark remark, const void *about)
{
	void **reported = ppe_map_at(matching->arena, &matching->reported,
				     (struct ppe_key){ remark, (uintptr_t)about, 0 });

	return !*reported && (*reported = matching);
}

/* Returns false if the column's value would mislead, which is reported. */
static bool check_column(struct matching *matching, size_t event, const struct ppe_column *column)
{
	const bool is_zero_time = column->value == 0 && column->name->pmu->kind == PPE_PMU_TOOL;
	const bool is_user_only = matching->candidates[event].is_user_only;
	struct ppe_counts_input *input = matching->input;

	if (column->has_other_unit && is_first_time(matching, OTHER_UNIT, NULL))
		ppe_report_on_line(input, PPE_CODE_BAD_COUNTS, &column->first_line,
				   "this is not the unit of the event");
	if (column->lacks_places && is_first_time(matching, LACKS_PLACES, NULL))
		ppe_report_on_line(
			input, PPE_CODE_COUNTS_DIFFER, &column->first_line,
			"this event lacks CPUs that the others have, so it is taken as not counted; was the file cut?");
	if (is_zero_time && is_first_time(matching, ZERO_TIME, column->name))
		ppe_report_help(
			input->report,
			ppe_report_on_line(input, PPE_CODE_COUNTS_DIFFER, &column->first_line,
					   "perf gave 0 for %s, which is taken as not counted",
					   ppe_name_of(event_at(matching, event))),
			"perf 7.3 does that unless it is given -a");
	if (is_user_only && is_first_time(matching, USER_ONLY, NULL))
		ppe_report_on_line(
			input, PPE_CODE_COUNTS_DIFFER, &column->first_line,
			"these counts are of user mode alone, as when perf may not count the kernel");
	/* Some events happen only in the kernel. */
	return !column->lacks_places && !is_zero_time && !(is_user_only && column->value == 0);
}

static double count_for(struct matching *matching, const struct ppe_column *anchor, size_t event)
{
	const struct ppe_column *column =
		closest_column(matching, anchor, event, &(struct distance){ 0 });

	if (!column || !check_column(matching, event, column))
		return NAN;
	return matching->candidates[event].is_in_first ? 0 * column->value : column->value;
}

/* The first line that no event of the plan has a use for. */
static const struct ppe_column *unused_column(const struct matching *matching)
{
	for (size_t i = 0; i < matching->table.columns.count; i++) {
		const struct ppe_column *column = matching->table.columns.items[i];

		if (column->name->pmu->kind != PPE_PMU_TOOL &&
		    !ppe_map_find(&matching->needed_keys,
				  (struct ppe_key){ .a = column->name->key }))
			return column;
	}
	return NULL;
}

static void report_missing(struct matching *matching, size_t missing, size_t needed,
			   const char *first)
{
	const struct ppe_column *unused = unused_column(matching);
	const struct ppe_quote *line = unused ? &unused->first_line : &matching->table.stranger;
	const char *help =
		"perf must count these metrics, or the string that --emit prints for them, on the same machine";
	struct ppe_diag *diag;

	if (missing < needed)
		diag = ppe_report_on_line(
			matching->input, PPE_CODE_COUNTS_DIFFER, line,
			"there is no count for %zu of the plan's %zu events, such as '%s'", missing,
			needed, first);
	else
		diag = ppe_report_on_line(
			matching->input, PPE_CODE_BAD_COUNTS, line,
			line->line ?
				"none of these counts is for an event of the plan, such as '%s'" :
				"there is no count here, for '%s' or for any other event",
			first);
	if (unused && unused->name->instances > 1 && unused->name->pmu->kind == PPE_PMU_CORE)
		help = "this line does not say which type of core it is for; run perf without --hybrid-merge, or give the --cputype that perf had";
	else if (missing == needed && !line->line)
		help = "perf stat must print its table, JSON (-j), or fields with ',', ';', '|' or a tab between them (-x,), and not --metric-only";
	ppe_report_help(matching->input->report, diag, "%s", help);
}

static void find_all_candidates(struct matching *matching)
{
	const size_t count = matching->plan->evlist->events.count;
	size_t missing = 0, needed = 0;
	const char *first = NULL;

	matching->candidates = PPE_NEW_ARRAY(matching->arena, struct candidates, count);
	for (size_t i = 0; i < count; i++) {
		matching->candidates[i] = find_candidates(matching, i);
		if (event_at(matching, i)->flags & PPE_EVENT_ADDED ||
		    matching->candidates[i].is_in_first)
			continue;
		needed++;
		if (!matching->candidates[i].columns && !missing++)
			first = ppe_clipped(matching->arena, ppe_name_of(event_at(matching, i)));
	}
	if (missing)
		report_missing(matching, missing, needed, first);
}

static void match_metric(struct matching *matching, const struct ppe_metric *metric,
			 struct ppe_matched_counts *matched)
{
	const struct ppe_column *anchor = choose_anchor(matching, metric);
	double *own = PPE_NEW_ARRAY(matching->arena, double, metric->event_count);

	for (size_t i = 0; i < metric->event_count; i++)
		matched->counts[metric->events[i]] = own[i] =
			count_for(matching, anchor, metric->events[i]);
	*ppe_map_at(matching->arena, &matched->by_metric,
		    (struct ppe_key){ .a = (uintptr_t)metric }) = own;
}

struct ppe_matched_counts *ppe_match_counts(struct ppe_counts_input *input,
					    const struct ppe_counted_plan *plan)
{
	struct ppe_arena *arena = input->call.arena;
	struct matching matching = { .input = input,
				     .arena = arena,
				     .plan = plan,
				     .names = ppe_start_count_names(input->call, plan) };
	struct ppe_matched_counts *matched = PPE_NEW(arena, struct ppe_matched_counts);
	bool is_read;

	matched->event_count = plan->evlist->events.count;
	matched->counts = PPE_NEW_ARRAY(arena, double, matched->event_count);
	matching.table = ppe_read_counts_table(input, &matching.names);
	is_read = !input->report->errors;
	if (is_read) {
		index_columns(&matching);
		find_lists(&matching);
		find_all_candidates(&matching);
	}
	for (size_t i = 0; i < matched->event_count; i++)
		matched->counts[i] = is_read ? count_for(&matching, NULL, i) : NAN;
	/* Where metrics share an event of the plan, the first one's count stays in `counts`. */
	for (size_t i = plan->metric_count; is_read && i--;)
		match_metric(&matching, plan->metrics[i], matched);
	return matched;
}

void ppe_fill_counts(const struct ppe_matched_counts *matched, const struct ppe_metric *metric,
		     double *counts)
{
	const double *own =
		ppe_map_find(&matched->by_metric, (struct ppe_key){ .a = (uintptr_t)metric });

	for (size_t i = 0; i < matched->event_count; i++)
		counts[i] = matched->counts[i];
	for (size_t i = 0; own && i < metric->event_count; i++)
		counts[metric->events[i]] = own[i];
}
