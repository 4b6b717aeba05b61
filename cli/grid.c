#include "cli/grid.h"

#include "cli/show.h"
#include "cli/terminal.h"

#include <stdlib.h>
#include <string.h>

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

void print_grid(const struct table *table)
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

void print_encodings(const struct table *table)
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
