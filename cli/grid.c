/* Several machines at once: for each written event, what each machine makes of it. */
#include "cli/cli.h"

#include <stdlib.h>
#include <string.h>

struct cell {
	const struct ppe_event *first;
	size_t event_count;
	const struct ppe_diagnostic *worst;
};

struct column {

	char *label;
	struct ppe_result *result;
	struct cell *cells;
};

struct table {
	struct column *columns;
	size_t column_count;
	struct ppe_range *rows;
	size_t row_count;
};

enum { WIDEST_ROW_LABEL = 32, NARROWEST_COLUMN = sizeof("warn 999") - 1, GAP = 2 };

static bool is_refused(const struct cell *cell)
{
	return !cell->first || (cell->worst && cell->worst->severity == PPE_ERROR);
}

static const char *outcome_of(const struct cell *cell)
{
	return is_refused(cell) ? "no" : cell->worst ? "warn" : "ok";
}

/* NULL if all is well. */
static const char *reason_of(const struct cell *cell)
{
	return cell->worst	? cell->worst->message :
	       is_refused(cell) ? "its group is refused" :
				  NULL;
}

static int print_row_label(const struct table *table, size_t row)
{
	struct ppe_range range = table->rows[row];

	return say(stdout, "%.*s", (int)(range.end - range.start),
		   ppe_result_text(table->columns[0].result) + range.start);
}

static int column_width(const struct column *column)
{
	int length = (int)strlen(column->label);

	return GAP + (length > NARROWEST_COLUMN ? length : NARROWEST_COLUMN);
}

/* Each reason is numbered when it is first met. */
static json_int_t number_of(json_t *reasons, const char *reason)
{
	if (!json_object_get(reasons, reason))
		json_put(reasons, reason,
			 must(json_integer((json_int_t)json_object_size(reasons) + 1)));
	return json_integer_value(json_object_get(reasons, reason));
}

static void print_block(const struct table *table, size_t first, size_t end, int margin,
			json_t *reasons)
{
	int padding = margin + GAP;

	for (size_t i = first; i < end; i++) {
		printf("%*s", padding, "");
		padding = column_width(&table->columns[i]) -
			  say(stdout, "%s", table->columns[i].label);
	}
	putchar('\n');
	for (size_t row = 0; row < table->row_count; row++) {
		int length = print_row_label(table, row);

		if (length > margin)
			putchar('\n');
		padding = margin + GAP - (length > margin ? 0 : length);
		for (size_t i = first; i < end; i++) {
			const struct cell *cell = &table->columns[i].cells[row];

			printf("%*s", padding, "");
			padding = column_width(&table->columns[i]) - printf("%s", outcome_of(cell));
			if (reason_of(cell))
				padding -= printf(" %" JSON_INTEGER_FORMAT,
						  number_of(reasons, reason_of(cell)));
		}
		putchar('\n');
	}
}

static void print_grid(const struct table *table)
{
	json_t *reasons = must(json_object()), *number;
	const char *reason;
	int margin = 0;

	for (size_t row = 0; row < table->row_count; row++) {
		size_t length = table->rows[row].end - table->rows[row].start;

		if (length <= WIDEST_ROW_LABEL && (int)length > margin)
			margin = (int)length;
	}
	/* The machines that do not fit beside one another go on in another block. */
	for (size_t first = 0, end; first < table->column_count; first = end) {
		int width = margin + column_width(&table->columns[first]);

		for (end = first + 1;
		     end < table->column_count &&
		     (width += column_width(&table->columns[end])) <= terminal_width(stdout);)
			end++;
		fputs(first ? "\n" : "", stdout);
		print_block(table, first, end, margin, reasons);
	}
	fputs(json_object_size(reasons) ? "\n" : "", stdout);
	json_object_foreach (reasons, reason, number) {
		int indent = printf("%3" JSON_INTEGER_FORMAT ": ", json_integer_value(number));

		say_wrapped(stdout, indent, indent, reason);
	}
	json_decref(reasons);
}

static void print_cell(const struct column *column, const struct cell *cell, int width)
{
	int indent = say(stdout, "  %-*s  %-5s ", width, column->label, outcome_of(cell));
	int hang = indent < 40 ? indent : 8;

	if (!is_refused(cell)) {
		char *encoding = encoding_text(cell->first, false);
		char *line = format_text(cell->event_count > 1 ? "%s: %s (and %zu more)" : "%s: %s",
					 ppe_pmu_name(ppe_event_pmu(cell->first)), encoding,
					 cell->event_count - 1);

		say_wrapped(stdout, indent, hang, line);
		free(line);
		free(encoding);
		indent = cell->worst ? printf("%*s", hang, "") : 0;
	}
	if (reason_of(cell))
		say_wrapped(stdout, indent, hang, reason_of(cell));
}

static void print_encodings(const struct table *table)
{
	int width = 0;

	for (size_t i = 0; i < table->column_count; i++)
		if ((int)strlen(table->columns[i].label) > width)
			width = (int)strlen(table->columns[i].label);
	for (size_t row = 0; row < table->row_count; row++) {
		set_style(stdout, "1");
		print_row_label(table, row);
		set_style(stdout, "0");
		putchar('\n');
		for (size_t i = 0; i < table->column_count; i++)
			print_cell(&table->columns[i], &table->columns[i].cells[row], width);
	}
}

/* The first row that ends after `offset`. */
static size_t row_from(const struct table *table, size_t offset)
{
	size_t low = 0, high = table->row_count;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (table->rows[middle].end <= offset)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static void fill(const struct table *table, struct column *column)
{
	const struct ppe_diagnostic *diagnostic;
	const struct ppe_event *event;

	column->cells = must(calloc(table->row_count + 1, sizeof(*column->cells)));
	for (size_t i = 0; (event = ppe_result_event(column->result, i)); i++) {
		struct cell *cell = &column->cells[row_from(table, ppe_event_start(event))];

		if (!(ppe_event_flags(event) & PPE_EVENT_ADDED) && !cell->event_count++)
			cell->first = event;
	}
	for (size_t i = 0; (diagnostic = ppe_result_diagnostic(column->result, i)); i++) {
		for (size_t row = row_from(table, diagnostic->start);
		     row < table->row_count && table->rows[row].start < diagnostic->end; row++) {
			const struct ppe_diagnostic **worst = &column->cells[row].worst;

			if (diagnostic->severity != PPE_NOTE &&
			    (!*worst || diagnostic->severity < (*worst)->severity))
				*worst = diagnostic;
		}
	}
}

/* The file's name, unless another machine has the same. */
static char *label_of(const struct strings *paths, size_t index)
{
	const char *path = paths->items[index], *name = strrchr(path, '/');
	size_t length;

	name = name && name[1] ? name + 1 : path;
	length = strlen(name);
	for (size_t i = 0; i < paths->count; i++) {
		size_t other = strlen(paths->items[i]);

		if (i != index && other >= length &&
		    !strcmp(paths->items[i] + other - length, name))
			return must(strdup(path));
	}
	return must(strndup(name, length > 4 && !strcmp(name + length - 4, ".txt") ? length - 4 :
										     length));
}

/* A mistake between events is one of syntax, and the same on every machine. */
static void print_other_errors(const struct settings *settings, const struct table *table)
{
	const struct ppe_result *any = table->columns[0].result;
	struct line_counter counter = { .text = ppe_result_text(any) };
	const struct ppe_diagnostic *diagnostic;

	for (size_t i = 0; (diagnostic = ppe_result_diagnostic(any, i)); i++) {
		size_t row = row_from(table, diagnostic->start);

		if (diagnostic->severity == PPE_ERROR &&
		    (row == table->row_count || table->rows[row].start >= diagnostic->end))
			print_diagnostic(settings, any, diagnostic, &counter);
	}
}

int compare_machines(const struct settings *settings, const char *text, struct ppe_options options)
{
	struct table table = { .column_count = settings->machines.count };
	struct ppe_error error;
	bool ok = true;

	options.flags |= PPE_KEEP_GOING;
	table.columns = must(calloc(table.column_count, sizeof(*table.columns)));
	for (size_t i = 0; i < table.column_count; i++) {
		struct ppe_machine *machine = open_machine(settings, i);
		struct column *column = &table.columns[i];

		column->label = label_of(&settings->machines, i);
		if (settings->descriptions[i].cpuid)
			extend_text(&column->label, " (%s)", settings->descriptions[i].cpuid);
		if (settings->descriptions[i].kernel)
			extend_text(&column->label, " (%s)", settings->descriptions[i].kernel);
		if (settings->descriptions[i].counters)
			extend_text(&column->label, " (%s counters)",
				    settings->descriptions[i].counters);
		ok &= !or_die(ppe_resolve(machine, text, &options, &column->result, &error),
			      &error);
		ppe_machine_close(machine);
		if (!i) {
			table.row_count = ppe_result_written(column->result, NULL, 0);
			table.rows = must(calloc(table.row_count + 1, sizeof(*table.rows)));
			ppe_result_written(column->result, table.rows, table.row_count);
		}
		fill(&table, column);
	}
	if (settings->json) {
		struct ppe_result **results =
			must(calloc(table.column_count, sizeof(struct ppe_result *)));

		for (size_t i = 0; i < table.column_count; i++)
			results[i] = table.columns[i].result;
		print_machines_json(settings, results, ok);
		free(results);
	} else {
		(settings->verbose ? print_encodings : print_grid)(&table);
		print_other_errors(settings, &table);
		for (size_t i = 0; i < table.column_count; i++)
			print_assumed(settings, table.columns[i].result, table.columns[i].label);
	}
	for (size_t i = 0; i < table.column_count; i++) {
		ppe_result_free(table.columns[i].result);
		free(table.columns[i].cells);
		free(table.columns[i].label);
	}
	free(table.columns);
	free(table.rows);
	return ok ? EXIT_RESOLVED : EXIT_REJECTED;
}
