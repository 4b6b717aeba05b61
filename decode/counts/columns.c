/*
 * A file may be cut at either end, and the workload's output may have spoilt a line. So intervals
 * are added up apart by their shape, which is how many lines each column has, and the shape with
 * the most lines in all wins.
 */
#include "base/limits.h"
#include "decode/counts/counts.h"

#include <math.h>
#include <stdio.h>

/* The workload may print any number of words that look like names, so only some are remembered. */
enum { MOST_STRANGERS_KEPT = 4096, MOST_COLUMNS_OF_A_METRIC = 8, LONGEST_TIME = 64 };

struct name {
	struct ppe_count_name meaning;
	ppe_columns columns;
};

/* How often a name has come in one place. */
struct occurrences {
	size_t interval, count;
};

struct metric_columns {
	ppe_columns columns; /* first, so that the two pointers convert */
	size_t interval;
};

struct sum {
	size_t slot; /* in each column's `tallies` */
	ppe_columns columns;
	size_t intervals, shape_lines;
};

struct reading {
	struct ppe_counts_input *input;
	struct ppe_arena *arena;
	struct ppe_count_names *names;
	struct ppe_counts_table table;
	struct ppe_map known_names, places, occurrences;
	struct ppe_buffer scratch;
	size_t column_count, strangers, lines;
	struct sum current, usual, other, all;
	size_t interval;
	char time[LONGEST_TIME];
	const char *cgroup;
	struct ppe_quote interval_start, usual_start, odd_start;
	struct ppe_column *latest; /* that a count was added to, if it was the latest count */
	bool latest_was_never_enabled;
	/*
	 * Until a header or another form shows that perf is speaking, "5 cycles" may be the
	 * workload.
	 */
	bool is_surely_perf, has_table_header, after_header, is_per_thread, has_metrics,
		has_other_cgroup, is_done;
};

static void clear(struct sum *sum)
{
	for (size_t i = 0; i < sum->columns.count; i++)
		sum->columns.items[i]->tallies[sum->slot] = (struct ppe_tally){ 0 };
	sum->columns.count = sum->intervals = sum->shape_lines = 0;
}

/* perf 7.3 leaves out the places where a tool event is 0. */
static size_t shape_of(const struct ppe_column *column, size_t lines)
{
	return column->name->pmu->kind == PPE_PMU_TOOL ? lines > 0 : lines;
}

static bool has_shape(const struct sum *sum, const struct sum *interval)
{
	for (size_t i = 0; i < interval->columns.count; i++) {
		const struct ppe_column *column = interval->columns.items[i];

		if (shape_of(column, column->tallies[interval->slot].lines) * sum->intervals !=
		    column->tallies[sum->slot].lines)
			return false;
	}
	return sum->intervals && sum->shape_lines == interval->shape_lines;
}

static void add_interval(struct reading *reading, struct sum *sum)
{
	for (size_t i = 0; i < reading->current.columns.count; i++) {
		struct ppe_column *column = reading->current.columns.items[i];
		const struct ppe_tally *own = &column->tallies[reading->current.slot];
		struct ppe_tally *total = &column->tallies[sum->slot];

		if (!total->lines)
			PPE_PUSH(reading->arena, &sum->columns, column);
		total->lines += shape_of(column, own->lines);
		total->counted += own->counted > 0;
		total->value += own->value;
		total->run_time += own->run_time;
		total->run_share += own->run_share;
	}
	sum->intervals++;
	sum->shape_lines = reading->current.shape_lines;
}

static void end_interval(struct reading *reading)
{
	struct sum *usual = &reading->usual, *other = &reading->other;

	if (!reading->current.columns.count)
		return;
	add_interval(reading, &reading->all);
	if (has_shape(usual, &reading->current)) {
		add_interval(reading, usual);
	} else {
		if (!has_shape(other, &reading->current))
			clear(other);
		add_interval(reading, other);
		reading->odd_start = reading->interval_start;
	}
	if (other->intervals * other->shape_lines > usual->intervals * usual->shape_lines) {
		const struct sum was = *usual;

		*usual = *other;
		*other = was;
		reading->odd_start = reading->usual_start;
		reading->usual_start = reading->interval_start;
	}
	clear(&reading->current);
	reading->interval++;
	reading->latest = NULL;
}

static void drop_interval(struct reading *reading)
{
	clear(&reading->current);
	reading->interval++;
	reading->lines = 0;
	reading->cgroup = NULL;
	reading->latest = NULL;
}

static struct ppe_diag *report_here(struct reading *reading, enum ppe_code code,
				    const char *message)
{
	struct ppe_quote quote;

	ppe_quote_line(reading->input, &quote);
	return ppe_report_on_line(reading->input, code, &quote, "%s", message);
}

static bool is_past_limit(struct reading *reading, size_t count, int limit, const char *what)
{
	if (count >= (size_t)limit)
		ppe_report_limit(reading->input->report, ppe_span_at(0), what, limit);
	return count >= (size_t)limit;
}

/* NULL if it is no event of this machine. */
static struct name *find_name(struct reading *reading, const struct ppe_count_line *line)
{
	struct ppe_buffer *text = &reading->scratch;
	struct name *name, found = { 0 };

	text->length = 0;
	ppe_append(text, line->pmu);
	ppe_append(text, "\n");
	ppe_append(text, line->name);
	name = ppe_map_find_text(&reading->known_names, text->data);
	if (name)
		return name->meaning.key ? name : NULL;
	found.meaning = ppe_look_up_count_name(reading->names, line->name, line->pmu);
	if (!found.meaning.key && reading->strangers++ >= MOST_STRANGERS_KEPT)
		return NULL;
	if (is_past_limit(reading, reading->known_names.count, PPE_MAX_COUNTED_EVENTS,
			  "events in perf's output"))
		return NULL;
	name = memcpy(PPE_NEW(reading->arena, struct name), &found, sizeof(found));
	*ppe_map_at_text(reading->arena, &reading->known_names, text->data) = name;
	return name->meaning.key ? name : NULL;
}

static bool goes_back(const char *time, const char *from)
{
	double now, before;

	return ppe_scan_real(time, &now) && ppe_scan_real(from, &before) && now < before;
}

/* Returns false for a line of a summary or of a later run. */
static bool enter_interval(struct reading *reading, const struct ppe_count_line *line)
{
	/* What follows the intervals is their summary. */
	if (!*line->time && *reading->time)
		return false;
	/* A first line that was cut has any time, or none. */
	if ((reading->after_header && reading->lines) ||
	    (reading->lines > 1 && goes_back(line->time, reading->time))) {
		ppe_report_help(
			reading->input->report,
			report_here(reading, PPE_CODE_COUNTS_DIFFER,
				    "a second run of perf starts here, and only the first is used"),
			"give each run in a file of its own");
		reading->is_done = true;
		return false;
	}
	reading->after_header = false;
	if (strncmp(line->time, reading->time, LONGEST_TIME - 1) != 0) {
		(*reading->time ? end_interval : drop_interval)(reading);
		snprintf(reading->time, sizeof(reading->time), "%s", line->time);
	}
	if (!reading->current.columns.count)
		ppe_quote_line(reading->input, &reading->interval_start);
	return true;
}

/* One cgroup may lie inside another, so their counts do not add up. */
static bool is_of_first_cgroup(struct reading *reading, const struct ppe_count_line *line)
{
	if (!reading->cgroup)
		reading->cgroup = ppe_strdup(reading->arena, line->cgroup);
	if (ppe_equal(reading->cgroup, line->cgroup))
		return true;
	if (!reading->has_other_cgroup)
		report_here(
			reading, PPE_CODE_COUNTS_DIFFER,
			ppe_sprintf(
				reading->arena,
				"the counts are of several cgroups, and only those of '%s' are used",
				ppe_clipped(reading->arena, reading->cgroup)));
	reading->has_other_cgroup = true;
	return false;
}

static struct ppe_column *column_for(struct reading *reading, struct name *name, const char *place)
{
	const struct ppe_key key = {
		(uintptr_t)name, ppe_intern(reading->arena, &reading->places, place, strlen(place)),
		0
	};
	struct occurrences *seen =
		ppe_map_entry(reading->arena, &reading->occurrences, key, sizeof(*seen));

	if (seen->interval != reading->interval)
		*seen = (struct occurrences){ .interval = reading->interval };
	if (is_past_limit(reading, reading->occurrences.count, PPE_MAX_COUNTED_PLACES,
			  "pairs of an event and a CPU or thread") ||
	    is_past_limit(reading, reading->column_count, PPE_MAX_COUNTED_EVENTS,
			  "events in perf's output"))
		return NULL;
	if (seen->count == name->columns.count) {
		struct ppe_column *column = PPE_NEW(reading->arena, struct ppe_column);

		column->name = &name->meaning;
		column->place_kind = *place;
		ppe_quote_line(reading->input, &column->first_line);
		PPE_PUSH(reading->arena, &name->columns, column);
		reading->column_count++;
	}
	return name->columns.items[seen->count++];
}

/* What perf has multiplied the count by, or 0 if the line's unit is not the event's. */
static double scale_in(const struct ppe_count_line *line, const struct ppe_count_name *name)
{
	if (line->scale != 0)
		return line->scale;
	if (ppe_equal(line->unit, "msec"))
		return 1e-6;
	if (*line->unit)
		return ppe_equal(line->unit, name->unit) ? name->scale : 0;
	return !*name->unit && name->keeps_scale ? name->scale : 1;
}

/* Whole numbers add up alike in any order. */
static double hundredths_of(double share)
{
	return share >= 0 && share <= 100 ? (int)(share * 100 + 0.5) : 0;
}

static void add_line(struct reading *reading, struct ppe_column *column,
		     const struct ppe_count_line *line)
{
	struct ppe_tally *tally = &column->tallies[reading->current.slot];
	const enum ppe_sum_kind kind = column->name->sum_kind;
	const double scale = scale_in(line, column->name),
		     value = scale != 0 ? line->value / scale : NAN;

	/*
	 * Another perf may use another unit for an event, which is an error only if a metric needs
	 * the event.
	 */
	column->has_other_unit |= scale == 0;
	reading->is_per_thread |= ppe_is_thread_place(line->place);
	if (!tally->lines)
		PPE_PUSH(reading->arena, &reading->current.columns, column);
	reading->current.shape_lines +=
		shape_of(column, tally->lines + 1) - shape_of(column, tally->lines);
	tally->lines++;
	tally->run_time += isnan(line->run_time) ? 0 : line->run_time;
	tally->run_share += hundredths_of(line->run_share);
	reading->latest_was_never_enabled = line->was_never_enabled;
	if (line->was_never_enabled)
		return;
	tally->counted++;
	/* A NaN stays, since a part that ran out of counters spoils the sum. */
	if (kind == PPE_SUM_DURATION || kind == PPE_SUM_LATENCY ||
	    (kind == PPE_SUM_CPU_TIME && reading->is_per_thread))
		tally->value = value > tally->value ? value : tally->value;
	else
		tally->value += value;
}

static void note_metric(struct reading *reading, const char *name)
{
	struct metric_columns *metric =
		reading->latest ? ppe_map_find_text(&reading->table.metric_columns, name) : NULL;

	if (!metric)
		return;
	reading->has_metrics = true;
	/* In a first interval that was cut, a line may have been taken for an earlier group's. */
	if (metric->interval != reading->interval)
		metric->columns.count = 0;
	metric->interval = reading->interval;
	for (size_t i = 0; i < metric->columns.count; i++)
		if (metric->columns.items[i] == reading->latest)
			return;
	if (metric->columns.count < MOST_COLUMNS_OF_A_METRIC)
		PPE_PUSH(reading->arena, &metric->columns, reading->latest);
}

static void take_count(struct reading *reading, const struct ppe_count_line *line)
{
	const bool is_surely_perf = !line->is_of_table || reading->has_table_header || *line->time;
	struct name *name =
		is_surely_perf || !reading->is_surely_perf ? find_name(reading, line) : NULL;

	reading->latest = NULL;
	if (!name && is_surely_perf && !reading->table.stranger.line)
		ppe_quote_line(reading->input, &reading->table.stranger);
	if (!name)
		return;
	if (is_surely_perf && !reading->is_surely_perf)
		drop_interval(reading);
	reading->is_surely_perf |= is_surely_perf;
	if (!enter_interval(reading, line) ||
	    (name->meaning.pmu->kind != PPE_PMU_TOOL && !is_of_first_cgroup(reading, line)))
		return;
	/* The file may start in the middle of a number, which is then not counted. */
	if (line->problem && !(reading->interval_start.line == 1 && !*line->time &&
			       !reading->lines && *line->number == '0')) {
		report_here(reading, PPE_CODE_BAD_COUNTS,
			    ppe_sprintf(reading->arena, "'%s' %s",
					ppe_clipped(reading->arena, line->number), line->problem));
		return;
	}
	reading->lines++;
	reading->latest = column_for(reading, name, line->place);
	if (reading->latest)
		add_line(reading, reading->latest, line);
	note_metric(reading, line->metric);
}

/* The table has a count's share of the time after the last of its metrics. */
static void take_further_metric(struct reading *reading, const struct ppe_count_line *line)
{
	note_metric(reading, line->metric);
	if (reading->latest && line->is_of_table && line->run_share < 100) {
		struct ppe_tally *tally = &reading->latest->tallies[reading->current.slot];

		tally->run_share += hundredths_of(line->run_share) - hundredths_of(100);
		tally->value = reading->latest_was_never_enabled ? NAN : tally->value;
	}
}

/* The table's footer stands in for a tool event that perf left out, or printed as 0. */
static void take_footer(struct reading *reading, const struct ppe_count_line *line)
{
	struct name *name =
		*reading->time || reading->after_header ? NULL : find_name(reading, line);
	struct ppe_column *column = name ? column_for(reading, name, "footer") : NULL;

	if (column && !(column->tallies[reading->current.slot].value > 0)) {
		column->tallies[reading->current.slot].value = 0;
		add_line(reading, column, line);
	}
}

static void take_line(void *context, const struct ppe_count_line *line)
{
	struct reading *reading = context;

	if (reading->is_done)
		return;
	if (line->kind == PPE_LINE_COUNT) {
		take_count(reading, line);
	} else if (line->kind == PPE_LINE_METRIC) {
		take_further_metric(reading, line);
	} else if (line->kind == PPE_LINE_FOOTER) {
		take_footer(reading, line);
	} else if (line->kind == PPE_LINE_HEADER) {
		reading->after_header = true;
		reading->has_table_header |= line->is_of_table;
	}
}

/* For all threads, perf leaves out each line that is 0, so no shape is the usual one. */
static const struct sum *choose_sum(struct reading *reading)
{
	enum { ENDS = 2 };
	const size_t left_out = reading->all.intervals - reading->usual.intervals;

	if (reading->is_per_thread && left_out > ENDS)
		return &reading->all;
	if (left_out)
		ppe_report_on_line(
			reading->input, PPE_CODE_COUNTS_LEFT_OUT, &reading->odd_start,
			left_out == 1 ?
				"%zu interval of %zu is left out, because it lacks lines that the others have" :
				"%zu intervals of %zu are left out, because they do not have the lines that the others have",
			left_out, reading->all.intervals);
	return &reading->usual;
}

static void total_columns(struct reading *reading, const struct sum *sum)
{
	struct ppe_map most_lines = { 0 };

	for (int pass = 0; pass < 2; pass++) {
		for (size_t i = 0; i < sum->columns.count; i++) {
			struct ppe_column *column = sum->columns.items[i];
			const struct ppe_tally *tally = &column->tallies[sum->slot];
			const struct ppe_key key = { (uintptr_t)column->name->pmu,
						     column->place_kind, 0 };
			size_t *most =
				ppe_map_entry(reading->arena, &most_lines, key, sizeof(*most));
			bool is_mean = column->name->sum_kind == PPE_SUM_LEVEL ||
				       column->name->sum_kind == PPE_SUM_LATENCY;

			*most = tally->lines > *most ? tally->lines : *most;
			column->lacks_places = tally->lines < *most && !reading->is_per_thread &&
					       !column->name->has_own_cpus;
			column->value =
				tally->counted ?
					tally->value / (is_mean ? (double)tally->counted : 1) :
					NAN;
			column->run_time = tally->run_time;
			column->run_share = tally->run_share;
		}
	}
}

/* With --no-merge or -A, perf prints an event that has name= once for each instance, all alike. */
static void merge_instances(struct reading *reading, const struct sum *sum)
{
	for (size_t i = 0; i < sum->columns.count; i++) {
		struct ppe_column *column = sum->columns.items[i];
		const struct name *name = (const struct name *)column->name;
		struct ppe_column *first = name->columns.items[0];

		if (column != first && !reading->has_metrics && name->meaning.plan_name &&
		    name->columns.count == name->meaning.instances) {
			/* Without -A, these might also be that many groups. */
			if (column == name->columns.items[1] && column->place_kind != 'C' &&
			    !ppe_is_digit(column->place_kind))
				ppe_report_on_line(
					reading->input, PPE_CODE_COUNTS_DIFFER, &column->first_line,
					"the %zu lines of this name are taken for its PMU's %zu instances, and added up",
					name->columns.count, name->columns.count);
			first->value += column->value;
			first->lacks_places |= column->lacks_places;
		} else {
			column->position = reading->table.columns.count;
			PPE_PUSH(reading->arena, &reading->table.columns, column);
		}
	}
}

/* Runs of -x that were appended to one file have nothing between them. */
static void keep_first_run(struct reading *reading)
{
	ppe_columns *columns = &reading->table.columns;
	size_t period = 1;

	while (period < columns->count && columns->items[period]->name != columns->items[0]->name)
		period++;
	if (period >= columns->count || columns->count % period)
		return;
	for (size_t i = period; i < columns->count; i++)
		if (columns->items[i]->name != columns->items[i - period]->name)
			return;
	/* Two metrics of perf's may have the same events. */
	if (reading->has_metrics)
		return;
	ppe_report_on_line(
		reading->input, PPE_CODE_COUNTS_DIFFER, &columns->items[period]->first_line,
		"the same list of events starts again here, as in a second run, and only the first is used");
	columns->count = period;
}

struct ppe_counts_table ppe_read_counts_table(struct ppe_counts_input *input,
					      struct ppe_count_names *names)
{
	struct ppe_arena *arena = input->call.arena;
	struct reading *reading = PPE_NEW(arena, struct reading);
	const struct sum *sum;

	reading->input = input;
	reading->arena = reading->scratch.arena = arena;
	reading->names = names;
	reading->usual.slot = 1;
	reading->other.slot = 2;
	reading->all.slot = 3;
	for (size_t i = 0; i < names->plan->metric_count; i++)
		*ppe_map_at_text(arena, &reading->table.metric_columns,
				 names->plan->metrics[i]->name) =
			PPE_NEW(arena, struct metric_columns);
	ppe_read_count_lines(input, take_line, reading);
	end_interval(reading);
	sum = choose_sum(reading);
	total_columns(reading, sum);
	merge_instances(reading, sum);
	keep_first_run(reading);
	return reading->table;
}
