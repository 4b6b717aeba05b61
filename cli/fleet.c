#include "cli/fleet.h"

#include "cli/diagnostics.h"
#include "cli/grid.h"
#include "cli/input.h"
#include "cli/json-answer.h"
#include "cli/terminal.h"

#include <stdlib.h>
#include <string.h>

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

static void print_machines_json(const struct settings *settings, const struct table *table, bool ok)
{
	printf("{\"ok\":%s,\"machines\":[", ok ? "true" : "false");
	for (size_t i = 0; i < table->column_count; i++) {
		fputs(i ? "," : "", stdout);
		print_result_json(
			stdout, settings, table->columns[i].result,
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
		if (settings->cpuids.items[i])
			extend_text(&column->label, " (%s)", settings->cpuids.items[i]);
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
		print_machines_json(settings, &table, ok);
	} else {
		(settings->verbose ? print_encodings : print_grid)(&table);
		print_other_errors(settings, &table);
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
