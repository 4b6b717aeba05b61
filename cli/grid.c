/* The answers of several machines side by side. Machines that answer alike share a column. */
#include "cli/cli.h"

#include <stdlib.h>
#include <string.h>

enum { GAP = 2, MOST_NAMED = 4 };

struct row {
	char *label;
	bool is_summary;
	char *difference; /* the warning that it means different things, or NULL */
};

struct column {
	struct strings machines;
	char *label;
	size_t *cells; /* by row: an index into the grid's cells, where 0 is none */
	size_t cell_count;
};

struct grid {
	bool is_list;
	struct row *rows;
	struct column *columns, current;
	struct cell *cells;				     /* each once, with texts of its own */
	json_t *row_indexes, *column_indexes, *cell_indexes; /* by their keys */
	json_t *repeats;				     /* by label: its rows in `current` */
};

static const char *or_empty(const char *text)
{
	return text ? text : "";
}

static const char *copy_of(const char *text)
{
	return text ? must(strdup(text)) : NULL;
}

/* The key's index among those of `indexes`. It is their count if the key is new. Frees `key`. */
static size_t index_of(json_t *indexes, char *key, bool *is_new)
{
	size_t index = json_object_size(indexes);

	*is_new = !json_object_get(indexes, key);
	if (*is_new)
		json_put(indexes, key, must(json_integer((json_int_t)index)));
	else
		index = json_integer_value(json_object_get(indexes, key));
	free(key);
	return index;
}

static size_t intern_cell(struct grid *grid, struct cell cell)
{
	bool is_new;
	const size_t index = index_of(grid->cell_indexes,
				      format_text("%d\n%s\n%s\n%s\n%s", cell.level, cell.word,
						  or_empty(cell.reason), or_empty(cell.meaning),
						  or_empty(cell.detail)),
				      &is_new);

	if (is_new) {
		grid->cells = with_room(grid->cells, index, sizeof(cell));
		grid->cells[index] =
			(struct cell){ cell.level, copy_of(cell.word), copy_of(cell.reason),
				       copy_of(cell.meaning), copy_of(cell.detail) };
	}
	return index;
}

struct grid *new_grid(void)
{
	struct grid *grid = must(calloc(1, sizeof(*grid)));

	grid->row_indexes = must(json_object());
	grid->column_indexes = must(json_object());
	grid->cell_indexes = must(json_object());
	grid->repeats = must(json_object());
	intern_cell(grid, (struct cell){ .word = "-" });
	return grid;
}

static size_t cell_index(const struct column *column, size_t row)
{
	return row < column->cell_count ? column->cells[row] : 0;
}

void put_cell(struct grid *grid, const char *label, bool is_summary, struct cell cell)
{
	struct column *column = &grid->current;
	/* An event that is written again gets a row again. */
	const json_int_t repeat = json_integer_value(json_object_get(grid->repeats, label));
	bool is_new;
	const size_t row =
		index_of(grid->row_indexes,
			 format_text("%" JSON_INTEGER_FORMAT " %s", repeat, label), &is_new);

	json_put(grid->repeats, label, must(json_integer(repeat + 1)));
	if (is_new) {
		grid->rows = with_room(grid->rows, row, sizeof(*grid->rows));
		grid->rows[row] = (struct row){ must(strdup(label)), is_summary, NULL };
	}
	for (; column->cell_count <= row; column->cell_count++) {
		column->cells = with_room(column->cells, column->cell_count, sizeof(size_t));
		column->cells[column->cell_count] = 0;
	}
	column->cells[row] = intern_cell(grid, cell);
	grid->is_list |= !!cell.detail;
}

void end_column(struct grid *grid, const char *machine)
{
	size_t size, index;
	bool is_new;
	char *key;
	FILE *out = must(open_memstream(&key, &size));

	for (size_t i = 0; i < grid->current.cell_count; i++)
		fprintf(out, "%zx ", grid->current.cells[i]);
	index = index_of(grid->column_indexes, must(fclose(out) ? NULL : key), &is_new);
	if (is_new) {
		grid->columns = with_room(grid->columns, index, sizeof(*grid->columns));
		grid->columns[index] = grid->current;
	} else {
		free(grid->current.cells);
	}
	append_string(&grid->columns[index].machines, machine);
	grid->current = (struct column){ 0 };
	json_object_clear(grid->repeats);
}

static size_t row_count(const struct grid *grid)
{
	return json_object_size(grid->row_indexes);
}

static size_t column_count(const struct grid *grid)
{
	return json_object_size(grid->column_indexes);
}

static const struct cell *cell_at(const struct grid *grid, size_t row, size_t column)
{
	return &grid->cells[cell_index(&grid->columns[column], row)];
}

char *name_machines(const struct strings *machines, bool all)
{
	const size_t named =
		all || machines->count <= MOST_NAMED + 1 ? machines->count : MOST_NAMED;
	size_t size;
	char *text;
	FILE *out = must(open_memstream(&text, &size));

	for (size_t i = 0; i < named; i++)
		fprintf(out, "%s%s", i ? ", " : "", machines->items[i]);
	if (named < machines->count)
		fprintf(out, " and %zu more", machines->count - named);
	return must(fclose(out) ? NULL : text);
}

/* "L1 data misses on a; L2 misses on b, c", or NULL if the row means one thing. */
static char *meanings_of(const struct grid *grid, size_t row)
{
	struct strings *machines = must(calloc(column_count(grid) + 1, sizeof(*machines)));
	json_t *indexes = must(json_object()), *index;
	const char *meaning;
	char *text = NULL;
	bool is_new;

	for (size_t i = 0; i < column_count(grid); i++) {
		const struct strings *own = &grid->columns[i].machines;

		meaning = cell_at(grid, row, i)->meaning;
		for (size_t j = 0; meaning && j < own->count; j++)
			append_string(&machines[index_of(indexes, must(strdup(meaning)), &is_new)],
				      own->items[j]);
	}
	json_object_foreach (indexes, meaning, index) {
		struct strings *some = &machines[json_integer_value(index)];
		char *names = name_machines(some, false);

		if (json_object_size(indexes) > 1)
			extend_text(&text, "%s%s on %s", text ? "; " : "", meaning, names);
		free(names);
		free(some->items);
	}
	json_decref(indexes);
	free(machines);
	return text;
}

json_t *find_differences(struct grid *grid)
{
	json_t *messages = must(json_array());

	for (size_t i = 0; i < row_count(grid); i++) {
		char *meanings = meanings_of(grid, i);

		if (!meanings)
			continue;
		grid->rows[i].difference = format_text("'%s' counts different things: %s",
						       grid->rows[i].label, meanings);
		json_add(messages, json_text(grid->rows[i].difference));
		free(meanings);
	}
	return messages;
}

static struct cell shown_at(const struct grid *grid, size_t row, size_t column)
{
	struct cell cell = *cell_at(grid, row, column);

	if (!grid->rows[row].difference || !cell.meaning || cell.level >= LEVEL_WARNING)
		return cell;
	cell.level = LEVEL_WARNING;
	cell.word = "differs";
	cell.reason = grid->rows[row].difference;
	return cell;
}

/* `reasons` numbers each when it is first met. */
static char *cell_text(struct cell cell, json_t *reasons)
{
	bool is_new;

	if (!cell.reason)
		return format_text("%s", cell.word);
	return format_text("%s %zu", cell.word,
			   1 + index_of(reasons, must(strdup(cell.reason)), &is_new));
}

static const char *style_at(const struct grid *grid, size_t row, size_t column)
{
	return cell_index(&grid->columns[column], row) ?
		       style_of(shown_at(grid, row, column).level) :
		       NULL;
}

static int width_of(const struct grid *grid, size_t column, json_t *reasons)
{
	int width = columns_of(grid->columns[column].label);

	for (size_t row = 0; row < row_count(grid); row++) {
		char *text = cell_text(shown_at(grid, row, column), reasons);

		width = columns_of(text) > width ? columns_of(text) : width;
		free(text);
	}
	return width + GAP;
}

/* The columns from `first` up to `end`. */
struct block {
	size_t first, end;
	int margin, *widths;
};

static void print_block_row(const struct grid *grid, const struct block *block, size_t row,
			    json_t *reasons)
{
	const int length = columns_of(grid->rows[row].label);
	int padding = block->margin + GAP - (length > block->margin ? 0 : length);

	say_in(grid->rows[row].is_summary ? STYLE_HEADING : STYLE_NAME, grid->rows[row].label);
	fputs(length > block->margin ? "\n" : "", stdout);
	for (size_t i = block->first; i < block->end; i++) {
		char *text = cell_text(shown_at(grid, row, i), reasons);

		printf("%*s", padding > 0 ? padding : 1, "");
		say_in(style_at(grid, row, i), text);
		padding = block->widths[i] - columns_of(text);
		free(text);
	}
	putchar('\n');
}

static void print_block(const struct grid *grid, const struct block *block, json_t *reasons)
{
	int padding = block->margin + GAP;

	for (size_t i = block->first; i < block->end; i++) {
		printf("%*s", padding, "");
		say_in(STYLE_HEADING, grid->columns[i].label);
		padding = block->widths[i] - columns_of(grid->columns[i].label);
	}
	putchar('\n');
	for (int is_summary = false; is_summary <= true; is_summary++)
		for (size_t row = 0; row < row_count(grid); row++)
			if (grid->rows[row].is_summary == is_summary)
				print_block_row(grid, block, row, reasons);
}

/* The machines that do not fit beside one another go on in another block. */
static void print_columns(const struct grid *grid, json_t *reasons)
{
	struct block block = { .widths = must(calloc(column_count(grid) + 1, sizeof(int))) };

	for (size_t i = 0; i < row_count(grid); i++) {
		const int length = columns_of(grid->rows[i].label);

		if (length > block.margin && length <= terminal_width(stdout) / 2)
			block.margin = length;
	}
	/* The reasons are numbered as one reads. */
	for (size_t row = 0; row < row_count(grid); row++)
		for (size_t i = 0; i < column_count(grid); i++)
			free(cell_text(shown_at(grid, row, i), reasons));
	for (size_t i = 0; i < column_count(grid); i++)
		block.widths[i] = width_of(grid, i, reasons);
	for (; block.first < column_count(grid); block.first = block.end) {
		int width = block.margin + block.widths[block.first];

		for (block.end = block.first + 1;
		     block.end < column_count(grid) &&
		     (width += block.widths[block.end]) <= terminal_width(stdout);)
			block.end++;
		fputs(block.first ? "\n" : "", stdout);
		print_block(grid, &block, reasons);
	}
	free(block.widths);
}

/* A line for each column, which has room for the cells' details. */
static void print_as_list(const struct grid *grid, size_t row, json_t *reasons)
{
	struct table table = { 0 };

	say_in(grid->rows[row].is_summary ? STYLE_HEADING : STYLE_NAME, grid->rows[row].label);
	putchar('\n');
	for (size_t i = 0; i < column_count(grid); i++) {
		const struct cell cell = shown_at(grid, row, i);

		add_row(&table,
			(struct table_row){ .cells = { format_text("  %s", grid->columns[i].label),
						       cell_text(cell, reasons),
						       format_text("%s", or_empty(cell.detail)) },
					    .styles = { NULL, style_at(grid, row, i) } });
	}
	print_table(&table);
}

void print_grid(struct grid *grid, bool names_all)
{
	json_t *reasons = must(json_object()), *index;
	const char *reason;

	for (size_t i = 0; i < column_count(grid); i++) {
		const struct strings *machines = &grid->columns[i].machines;

		grid->columns[i].label = format_text("%s", machines->items[0]);
		if (machines->count > 1)
			extend_text(&grid->columns[i].label, " +%zu", machines->count - 1);
	}
	for (size_t row = 0; grid->is_list && row < row_count(grid); row++)
		print_as_list(grid, row, reasons);
	if (!grid->is_list && row_count(grid))
		print_columns(grid, reasons);
	fputs(row_count(grid) ? "\n" : "", stdout);
	json_object_foreach (reasons, reason, index) {
		const int indent =
			printf("%3" JSON_INTEGER_FORMAT ": ", json_integer_value(index) + 1);

		say_wrapped(stdout, indent, indent, reason);
	}
	for (size_t i = 0; row_count(grid) && i < column_count(grid); i++) {
		char *names = name_machines(&grid->columns[i].machines, names_all);

		if (grid->columns[i].machines.count > 1)
			print_line(0, format_text("%s: %s", grid->columns[i].label, names));
		free(names);
	}
	json_decref(reasons);
}

void print_common_rows(const struct grid *grid)
{
	for (size_t row = 0; row < row_count(grid); row++) {
		size_t column = 0;

		while (column < column_count(grid) && cell_index(&grid->columns[column], row))
			column++;
		if (column == column_count(grid))
			say(stdout, "%s\n", grid->rows[row].label);
	}
}

void count_machines(const struct grid *grid, size_t by_level[LEVEL_ERROR + 1])
{
	for (size_t i = 0; i < column_count(grid); i++) {
		enum level worst = LEVEL_OK;

		for (size_t row = 0; row < row_count(grid); row++)
			if (shown_at(grid, row, i).level > worst)
				worst = shown_at(grid, row, i).level;
		by_level[worst] += grid->columns[i].machines.count;
	}
}

void free_grid(struct grid *grid)
{
	for (size_t i = 0; i < row_count(grid); i++) {
		free(grid->rows[i].label);
		free(grid->rows[i].difference);
	}
	for (size_t i = 0; i < column_count(grid); i++) {
		free(grid->columns[i].machines.items);
		free(grid->columns[i].label);
		free(grid->columns[i].cells);
	}
	for (size_t i = 0; i < json_object_size(grid->cell_indexes); i++) {
		free((char *)grid->cells[i].word);
		free((char *)grid->cells[i].reason);
		free((char *)grid->cells[i].meaning);
		free((char *)grid->cells[i].detail);
	}
	json_decref(grid->repeats);
	json_decref(grid->row_indexes);
	json_decref(grid->column_indexes);
	json_decref(grid->cell_indexes);
	free(grid->rows);
	free(grid->columns);
	free(grid->cells);
	free(grid);
}
