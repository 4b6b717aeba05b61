/* Rows of text in aligned columns that fit the terminal. */
#include "cli/cli.h"

#include <stdlib.h>
#include <string.h>

enum { GAP = 2, SHORTEST_TAIL = 12, NARROWEST_LAST_COLUMN = 24 };

void *with_room(void *items, size_t count, size_t size)
{
	return count & (count - 1) ? items : must(realloc(items, (2 * count + 1) * size));
}

int columns_of(const char *text)
{
	char *safe = escaped(text, 0);
	int columns = 0;

	for (const char *c = safe; *c; c++)
		columns += (*c & 0xc0) != 0x80;
	free(safe);
	return columns;
}

void add_row(struct table *table, struct table_row row)
{
	/* One long name must not take the room of every row's description. */
	const int widest = terminal_width(stdout) / 2;

	table->rows = with_room(table->rows, table->count, sizeof(row));
	table->rows[table->count++] = row;
	for (size_t i = 0; i < MOST_COLUMNS && row.cells[i]; i++) {
		const int width = columns_of(row.cells[i]);

		if (width > table->widths[i] && width <= widest)
			table->widths[i] = width;
	}
}

void add_heading(struct table *table, const char *const *titles)
{
	struct table_row row = { 0 };

	for (size_t i = 0; titles[i]; i++) {
		row.cells[i] = format_text("%s", titles[i]);
		row.styles[i] = STYLE_HEADING;
	}
	add_row(table, row);
}

/* As many whole words of `tail` as fit in `room` columns, and then "...". */
static void print_tail(const char *separator, const char *tail, int room)
{
	size_t length = strlen(tail);

	room -= (int)strlen(separator);
	if (columns_of(tail) <= room) {
		say(stdout, "%s%s", separator, tail);
		return;
	}
	if (room < SHORTEST_TAIL)
		return;
	for (bool fits = false; !fits;) {
		char *start;

		length = length > (size_t)room ? (size_t)room : length - 1;
		while (length && tail[length] != ' ')
			length--;
		start = must(strndup(tail, length));
		fits = columns_of(start) + (int)strlen("...") <= room;
		free(start);
	}
	if (length)
		say(stdout, "%s%.*s...", separator, (int)length, tail);
}

static void print_last_cell(const struct table_row *row, size_t index, int column)
{
	const int width = terminal_width(stdout);
	const char *text = row->cells[index];

	if (column + columns_of(text) > width) {
		const int indent = width - column < NARROWEST_LAST_COLUMN ? 2 * GAP : column;

		say_wrapped(stdout, column, indent, text);
		return;
	}
	say_in(row->styles[index], text);
	column += columns_of(text);
	if (row->aside && column + 1 + columns_of(row->aside) <= width) {
		say(stdout, "%s%s", *text ? " " : "", row->aside);
		column += !!*text + columns_of(row->aside);
	}
	if (row->tail)
		print_tail(*text ? ": " : "", row->tail, width - column);
	putchar('\n');
}

void print_table_row(const struct table *table, size_t index)
{
	const struct table_row *row = &table->rows[index];
	const int width = terminal_width(stdout);
	size_t last = MOST_COLUMNS - 1;
	int column = 0, start = 0;

	while (last && (!row->cells[last] || (!*row->cells[last] && !row->tail)))
		last--;
	for (size_t i = 0; i <= last; start += table->widths[i++] + GAP) {
		const int first_word = (int)strcspn(row->cells[i], " ");
		int padding = !i ? 0 : start - column > GAP ? start - column : GAP;

		/* A name is never broken, since people copy it. */
		if (i && column + padding + first_word > width) {
			putchar('\n');
			column = 0;
			padding = start + first_word <= width ? start : 2 * GAP;
		}
		column += printf("%*s", padding, "");
		if (i == last && i) {
			print_last_cell(row, i, column);
			return;
		}
		say_in(row->styles[i], row->cells[i]);
		column += columns_of(row->cells[i]);
	}
	putchar('\n');
}

void free_table(struct table *table)
{
	for (size_t i = 0; i < table->count; i++) {
		for (size_t j = 0; j < MOST_COLUMNS; j++)
			free(table->rows[i].cells[j]);
		free(table->rows[i].aside);
	}
	free(table->rows);
}

void print_table(struct table *table)
{
	for (size_t i = 0; i < table->count; i++)
		print_table_row(table, i);
	free_table(table);
}
