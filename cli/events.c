/* The table of a result's events: a line for each, or with metrics a line for each group. */
#include "cli/cli.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* The groups that repeat one on the further instances of its uncore PMU. */
struct instances {
	size_t count, group_size;
};

/* "uncore_cha_0 to uncore_cha_55 (56 instances): type=20-75 config=..." */
static char *instances_text(const struct ppe_result *result, size_t index,
			    struct instances instances, const char *encoding)
{
	const struct ppe_event *first = ppe_result_event(result, index), *last = first;
	char *types = format_text("%u", ppe_event_type(first)), *text;
	uint32_t run_start = ppe_event_type(first);

	for (size_t i = 1; i <= instances.count; i++) {
		const struct ppe_event *next =
			i < instances.count ?
				ppe_result_event(result, index + i * instances.group_size) :
				NULL;

		if (!next || ppe_event_type(next) != ppe_event_type(last) + 1) {
			if (ppe_event_type(last) != run_start)
				extend_text(&types, "-%u", ppe_event_type(last));
			if (next)
				extend_text(&types, ",%u", run_start = ppe_event_type(next));
		}
		last = next ? next : last;
	}
	text = format_text("%s to %s (%zu instances): type=%s%s",
			   ppe_pmu_name(ppe_event_pmu(first)), ppe_pmu_name(ppe_event_pmu(last)),
			   instances.count, types, strchr(encoding, ' '));
	free(types);
	return text;
}

static size_t size_of_group(const struct ppe_result *result, size_t leader)
{
	const struct ppe_event *event;
	size_t end = leader;

	while ((event = ppe_result_event(result, end)) && ppe_event_leader(event) == leader)
		end++;
	return end - leader;
}

static size_t family_length(const char *name)
{
	size_t length = strlen(name);

	while (length && isxdigit((unsigned char)name[length - 1]))
		length--;
	return length;
}

/* Whether they are one written event on two instances of a PMU, and differ in nothing else. */
static bool are_instances(const struct ppe_event *a, const struct ppe_event *b)
{
	const char *name = ppe_pmu_name(ppe_event_pmu(a)), *other = ppe_pmu_name(ppe_event_pmu(b));

	for (unsigned int word = 0; word <= 4; word++)
		if (ppe_event_config(a, word) != ppe_event_config(b, word))
			return false;
	return ppe_pmu_kind(ppe_event_pmu(a)) == PPE_PMU_UNCORE &&
	       ppe_pmu_kind(ppe_event_pmu(b)) == PPE_PMU_UNCORE &&
	       ppe_event_start(a) == ppe_event_start(b) &&
	       family_length(name) == family_length(other) &&
	       !strncmp(name, other, family_length(name)) &&
	       !strcmp(ppe_event_cpus(a), ppe_event_cpus(b)) &&
	       ppe_event_scale(a) == ppe_event_scale(b) &&
	       ppe_event_source(a) == ppe_event_source(b);
}

static struct instances instances_at(const struct ppe_result *result, size_t leader, bool may_fold)
{
	struct instances instances = { 1, size_of_group(result, leader) };

	for (size_t next = leader + instances.group_size;
	     may_fold && size_of_group(result, next) == instances.group_size;
	     next += instances.group_size) {
		for (size_t i = 0; i < instances.group_size; i++)
			if (!are_instances(ppe_result_event(result, leader + i),
					   ppe_result_event(result, next + i)))
				return instances;
		instances.count++;
	}
	return instances;
}

/* An event, with its like on the further instances of its PMU. */
struct line {
	size_t index;
	struct instances instances;
};

/* Returns how many there are. */
static size_t find_lines(const struct ppe_result *result, bool may_fold, struct line *lines)
{
	struct instances instances;
	size_t count = 0;

	for (size_t leader = 0; leader < ppe_result_event_count(result);
	     leader += instances.count * instances.group_size) {
		instances = instances_at(result, leader, may_fold);
		for (size_t i = 0; i < instances.group_size; i++, count++)
			lines[count] = (struct line){ leader + i, instances };
	}
	return count;
}

struct tally tally_events(const struct ppe_result *result)
{
	struct line *lines = must(calloc(ppe_result_event_count(result) + 1, sizeof(*lines)));
	const size_t count = find_lines(result, true, lines);
	struct tally tally = { 0 };

	for (size_t i = 0; i < count; i++)
		add_to_tally(&tally, result, lines[i].index);
	free(lines);
	return tally;
}

/* By byte of the text: whether a warning is about it. */
static char *find_warned(const struct ppe_result *result, size_t *length)
{
	const struct ppe_diagnostic *diagnostic;
	char *warned = must(calloc((*length = strlen(ppe_result_text(result))) + 1, 1));

	for (size_t i = 0; (diagnostic = ppe_result_diagnostic(result, i)); i++)
		if (diagnostic->severity == PPE_WARNING && diagnostic->end <= *length)
			memset(warned + diagnostic->start, true,
			       diagnostic->end - diagnostic->start);
	return warned;
}

struct listing {
	const struct ppe_result *result;
	struct table table;
	char *warned;
	size_t text_length;
	bool has_groups, has_counters;
};

static char *pmu_text(const struct ppe_event *event, struct instances instances)
{
	const char *name = ppe_pmu_name(ppe_event_pmu(event));

	return instances.count > 1 ?
		       format_text("%.*s* (%zu)", (int)family_length(name), name, instances.count) :
		       format_text("%s", name);
}

static void put_runs(struct table_row *row, const struct listing *listing, size_t index)
{
	enum { RUNS = 2 };
	const struct ppe_event *event = ppe_result_event(listing->result, index);
	const size_t start = ppe_event_start(event), end = ppe_event_end(event);
	enum level level = level_of_outcome(ppe_result_outcome(listing->result, index));

	row->cells[RUNS] = runs_text(listing->result, index);
	if (level < LEVEL_WARNING && end <= listing->text_length &&
	    memchr(listing->warned + start, true, end - start)) {
		level = LEVEL_WARNING;
		extend_text(&row->cells[RUNS], " !");
	}
	row->styles[RUNS] = style_of(level);
}

/* A brace opens and closes each group, as in the event string. */
static const char *group_mark(const struct listing *listing, struct line line)
{
	const size_t leader = ppe_event_leader(ppe_result_event(listing->result, line.index));

	if (line.instances.group_size == 1)
		return listing->has_groups ? "  " : "";
	if (line.index == leader)
		return "{ ";
	return line.index + 1 == leader + line.instances.group_size ? "} " : "| ";
}

static const char *counter_of(const struct ppe_result *result, size_t index)
{
	const char *counter = ppe_result_placement(result, index)->counter;

	if (*counter)
		return counter;
	return ppe_event_flags(ppe_result_event(result, index)) & PPE_EVENT_TOPDOWN_METRIC ?
		       "topdown register" :
		       "-";
}

static void add_event(struct listing *listing, struct line line, bool is_detailed)
{
	const struct ppe_event *event = ppe_result_event(listing->result, line.index);
	const uint64_t flags = ppe_event_flags(event);
	struct table_row row = { .cells = { format_text("%s%s%s", group_mark(listing, line),
							ppe_event_name(event),
							flags & PPE_EVENT_ADDED ? " (added)" : ""),
					    pmu_text(event, line.instances) },
				 .styles = { STYLE_NAME } };
	size_t column = 3;

	if (flags & PPE_EVENT_OWN_CPUS)
		extend_text(&row.cells[1], " on %s", ppe_event_cpus(event));
	put_runs(&row, listing, line.index);
	if (listing->has_counters)
		row.cells[column++] = format_text("%s", counter_of(listing->result, line.index));
	put_meaning(&row, column, event, ppe_result_meaning(listing->result, line.index),
		    is_detailed);
	add_row(&listing->table, row);
}

static void print_details(const struct settings *settings, const struct ppe_result *result,
			  struct line line)
{
	enum { INDENT = 4 };
	const struct ppe_event *event = ppe_result_event(result, line.index);
	const struct ppe_meaning *meaning = ppe_result_meaning(result, line.index);
	const char *cpus = ppe_event_cpus(event);
	char *encoding = encoding_text(event, true);
	char *attr = line.instances.count > 1 ?
			     instances_text(result, line.index, line.instances, encoding) :
			     format_text("%s", encoding);

	extend_text(&attr, " cpus=%s", *cpus ? cpus : "?");
	if (ppe_event_group_name(event))
		extend_text(&attr, ", in the group %s", ppe_event_group_name(event));
	print_line(INDENT, attr);
	print_origin(INDENT, event, meaning);
	if (settings->verbose)
		print_fields(INDENT, event);
	print_prose(INDENT, meaning);
	free(encoding);
}

static void print_caveats(const struct ppe_result *result)
{
	json_t *printed = must(json_object());

	for (size_t i = 0; i < ppe_result_event_count(result); i++) {
		char *caveat =
			caveat_text(ppe_result_event(result, i), ppe_result_meaning(result, i));

		if (caveat && is_new_in(printed, caveat))
			say_wrapped(stdout, printf("caveat: "), 2, caveat);
		free(caveat);
	}
	json_decref(printed);
}

static void print_each_event(const struct settings *settings, struct listing *listing,
			     const struct line *lines, size_t count)
{
	const bool is_detailed = shows_attrs(settings, listing->result);

	for (size_t i = 0; i < count; i++)
		listing->has_groups |= lines[i].instances.group_size > 1;
	add_heading(&listing->table,
		    (const char *[]){ listing->has_groups ? "  event" : "event", "PMU", "runs",
				      listing->has_counters ? "on" : "counts",
				      listing->has_counters ? "counts" : NULL, NULL });
	for (size_t i = 0; i < count; i++)
		add_event(listing, lines[i], is_detailed);
	print_table_row(&listing->table, 0);
	for (size_t i = 0; i < count; i++) {
		print_table_row(&listing->table, i + 1);
		if (is_detailed)
			print_details(settings, listing->result, lines[i]);
	}
	free_table(&listing->table);
	if (!is_detailed)
		print_caveats(listing->result);
}

static void print_each_group(struct listing *listing, const struct line *lines, size_t count)
{
	struct table *table = &listing->table;
	struct strings names = { 0 };

	add_heading(table, (const char *[]){ "group", "PMU", "runs", "events", NULL });
	for (size_t at = 0, groups = 0; at < count; at += lines[at].instances.group_size) {
		const size_t size = lines[at].instances.group_size;
		const struct ppe_event *leader = ppe_result_event(listing->result, lines[at].index);
		struct table_row row = { .cells = { format_text("%zu", ++groups),
						    pmu_text(leader, lines[at].instances), NULL,
						    format_text("%zu", size) } };
		char *list = NULL;

		for (size_t i = 0; i < size; i++)
			extend_text(&list, "%s%s", i ? ", " : "",
				    ppe_event_name(ppe_result_event(listing->result,
								    lines[at + i].index)));
		append_string(&names, row.tail = list);
		put_runs(&row, listing, lines[at].index);
		add_row(table, row);
	}
	print_table(table);
	free_strings(&names);
}

bool shows_attrs(const struct settings *settings, const struct ppe_result *result)
{
	return settings->verbose ||
	       (ppe_result_written(result, NULL, 0) == 1 && !ppe_result_metric(result, 0));
}

void print_events(const struct settings *settings, const struct ppe_result *result)
{
	struct line *lines = must(calloc(ppe_result_event_count(result) + 1, sizeof(*lines)));
	const size_t count = find_lines(result, !settings->verbose, lines);
	struct listing listing = { .result = result,
				   .has_counters = is_planning(settings) && count };

	listing.warned = find_warned(result, &listing.text_length);
	if (count && ppe_result_metric(result, 0) && !settings->verbose &&
	    !settings->command->plans)
		print_each_group(&listing, lines, count);
	else if (count)
		print_each_event(settings, &listing, lines, count);
	free(listing.warned);
	free(lines);
}

void print_verdict(const struct settings *settings, const struct ppe_result *result)
{
	print_tally(settings, result, tally_events(result));
}
