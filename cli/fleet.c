#include "cli/fleet.h"

#include "cli/diagnostics.h"
#include "cli/input.h"
#include "cli/json-answer.h"
#include "cli/json.h"
#include "cli/show.h"
#include "cli/terminal.h"

#include <stdlib.h>
#include <string.h>

struct cell {
	const struct ppe_event *first;
	size_t event_count;
	const struct ppe_diagnostic *worst;
};

struct column {
	const char *path;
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

static void print_cell(const struct column *column, const struct cell *cell, int width)
{
	bool refused = !cell->first || (cell->worst && cell->worst->severity == PPE_ERROR);
	int indent = say(stdout, "  %-*s  %-5s ", width, column->label,
			 refused     ? "no" :
			 cell->worst ? "warn" :
				       "ok");
	int hang = indent < 40 ? indent : 8;

	if (!refused) {
		char *encoding = encoding_text(cell->first, false);
		char *line = format_text(cell->event_count > 1 ? "%s: %s (and %zu more)" : "%s: %s",
					 ppe_pmu_name(ppe_event_pmu(cell->first)), encoding,
					 cell->event_count - 1);

		say_wrapped(stdout, indent, hang, line);
		free(line);
		free(encoding);
		indent = cell->worst ? printf("%*s", hang, "") : 0;
	}
	if (cell->worst || refused)
		say_wrapped(stdout, indent, hang,
			    cell->worst ? cell->worst->message : "its group is refused");
}

static void print_table(const struct settings *settings, const struct table *table)
{
	const struct ppe_result *any = table->columns[0].result;
	const struct ppe_diagnostic *diagnostic;
	struct line_counter counter = { .text = ppe_result_text(any) };
	int width = 0;

	for (size_t i = 0; i < table->column_count; i++)
		if ((int)strlen(table->columns[i].label) > width)
			width = (int)strlen(table->columns[i].label);
	for (size_t row = 0; row < table->row_count; row++) {
		struct ppe_range range = table->rows[row];

		set_style(stdout, "1");
		say(stdout, "%.*s", (int)(range.end - range.start), counter.text + range.start);
		set_style(stdout, "0");
		putchar('\n');
		for (size_t i = 0; i < table->column_count; i++)
			print_cell(&table->columns[i], &table->columns[i].cells[row], width);
	}
	/* A mistake between events is one of syntax, and the same on every machine. */
	for (size_t i = 0; (diagnostic = ppe_result_diagnostic(any, i)); i++) {
		size_t row = row_from(table, diagnostic->start);

		if (diagnostic->severity == PPE_ERROR &&
		    (row == table->row_count || table->rows[row].start >= diagnostic->end))
			print_diagnostic(settings, any, diagnostic, &counter);
	}
}

static void print_machines_json(const struct settings *settings, const struct table *table, bool ok)
{
	printf("{\"ok\":%s,\"machines\":[", ok ? "true" : "false");
	for (size_t i = 0; i < table->column_count; i++) {
		fputs(i ? "," : "", stdout);
		print_result_json(
			settings, table->columns[i].result,
			must(json_pack("{so}", "machine", json_text(table->columns[i].path))));
	}
	puts("]}");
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

		column->path = settings->machines.items[i];
		column->label = label_of(&settings->machines, i);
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
	if (settings->json)
		print_machines_json(settings, &table, ok);
	else
		print_table(settings, &table);
	for (size_t i = 0; i < table.column_count; i++) {
		ppe_result_free(table.columns[i].result);
		free(table.columns[i].cells);
		free(table.columns[i].label);
	}
	free(table.columns);
	free(table.rows);
	return ok ? EXIT_RESOLVED : EXIT_REJECTED;
}
