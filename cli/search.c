/* list --search: the events and metrics that match some words, on one machine or on several. */
#include "cli/cli.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MOST_SHOWN = 12 };

static char *typed_text(const struct ppe_search_row *row)
{
	return format_text("%s%s", row->event ? "" : "-M ", row->name);
}

static const char *match_of(const struct ppe_search_row *row)
{
	if (!row->name)
		return "absent";
	if (row->is_related)
		return "related";
	return !row->quantity ? "words" : row->caveat ? "approximate" : "exact";
}

/* NULL unless the row is of the quantity that was asked for. */
static const char *style_of_match(const struct ppe_search_row *row)
{
	if (!row->quantity || row->is_related)
		return NULL;
	return style_of(!row->name ? LEVEL_REFUSED : row->caveat ? LEVEL_NOTE : LEVEL_OK);
}

static void add_search_row(struct table *table, const struct ppe_search_row *found, bool is_whole)
{
	struct table_row row = {
		.cells = { found->name ? typed_text(found) : format_text("-"),
			   format_text("%s", strcmp(match_of(found), "approximate") ?
						     match_of(found) :
						     "about"),
			   format_text("%s", found->quantity ? found->quantity : "") },
		.styles = { STYLE_NAME, style_of_match(found) },
		.tail = found->caveat ? found->caveat : gist_of(found->description),
	};

	if (row.tail && (is_whole || !found->name)) {
		extend_text(&row.cells[2], "%s%s", found->quantity ? ": " : "", row.tail);
		row.tail = NULL;
	}
	add_row(table, row);
}

/* What to type for the best match, which has an event for each type of core. NULL if none. */
static char *best_text(const struct ppe_result *result)
{
	const struct ppe_search_row *row;
	char *text = NULL;

	for (size_t i = 0; (row = ppe_result_search_row(result, i)); i++)
		if (row->is_best && row->name && !(text && !strcmp(text, row->name)))
			extend_text(&text, "%s%s", text ? "," : row->event ? "" : "-M ", row->name);
	return text;
}

/* The events of several types of core may have one name. */
static bool is_new_row(json_t *seen, const struct ppe_search_row *row)
{
	char *typed = row->name ? typed_text(row) : NULL;
	const bool is_new = !typed || is_new_in(seen, typed);

	free(typed);
	return is_new;
}

void print_search(const struct settings *settings, const struct ppe_result *result)
{
	json_t *seen = must(json_object());
	const struct ppe_search_row *row;
	struct table table = { 0 };

	if (ppe_result_search_row(result, 0))
		add_heading(&table, (const char *[]){ "event or metric", "match", "counts", NULL });
	for (size_t i = 0; (row = ppe_result_search_row(result, i)); i++)
		if (settings->verbose || (is_new_row(seen, row) && table.count <= MOST_SHOWN))
			add_search_row(&table, row, settings->verbose);
	for (size_t i = 0, events = 0; i < table.count; i++) {
		print_table_row(&table, i);
		if (i && settings->verbose && ppe_result_search_row(result, i - 1)->event)
			print_listed_details(result, events++);
	}
	if (json_object_size(seen) > MOST_SHOWN)
		printf("and %zu more, which -v shows\n", json_object_size(seen) - MOST_SHOWN);
	free_table(&table);
	json_decref(seen);
}

const char *why_no_match(const struct ppe_result *result)
{
	const struct ppe_search_row *absent = ppe_result_search_row(result, 0);

	return absent ? absent->caveat : "no event or metric matches";
}

static bool is_named(const struct ppe_search_row *row, const char *words)
{
	return !strcasecmp(row->event ? ppe_event_known_as(row->event) : row->name, words);
}

/* How the best match, which has a name, may differ from what was asked for. NULL if it is exact. */
static char *caveats_text(const struct ppe_result *result, const char *words)
{
	const struct ppe_search_row *first = ppe_result_search_row(result, 0), *row;
	char *text = NULL;

	if (!first->quantity && !is_named(first, words))
		text = format_text("only its name or description matches");
	for (size_t i = 0; (row = ppe_result_search_row(result, i)); i++)
		if (row->is_best && row->caveat && !(text && strstr(text, row->caveat)))
			extend_text(&text, "%s%s %s", text ? "; " : "", row->name, row->caveat);
	return text;
}

/* Its `reason` and `detail` are to be freed. */
static struct cell best_cell(const struct ppe_result *result, const char *words)
{
	const struct ppe_search_row *first = ppe_result_search_row(result, 0);
	struct cell cell = { .level = LEVEL_OK, .word = "exact", .detail = best_text(result) };

	if (!cell.detail)
		return (struct cell){ LEVEL_REFUSED, "absent",
				      format_text("%s", why_no_match(result)), NULL,
				      format_text("%s", "") };
	cell.reason = caveats_text(result, words);
	cell.level = cell.reason ? LEVEL_NOTE : LEVEL_OK;
	if (is_named(first, words)) {
		cell.word = "by name";
		cell.meaning = first->event ? ppe_result_meaning(result, 0)->quantity : NULL;
	} else if (!first->quantity) {
		cell.level = LEVEL_WARNING;
		cell.word = "by words";
	} else if (cell.reason) {
		cell.word = "approximate";
	}
	return cell;
}

static void free_cell(struct cell cell)
{
	free((char *)cell.reason);
	free((char *)cell.detail);
}

void print_search_verdict(const struct ppe_result *result, const char *words)
{
	const struct ppe_search_row *first = ppe_result_search_row(result, 0);
	const struct cell best = best_cell(result, words);
	const size_t length = strlen(best.detail);
	char *text = format_text("best: %s", best.detail);

	/* With one event, the reason need not name it again. */
	if (best.reason && !strncmp(best.reason, best.detail, length) && best.reason[length] == ' ')
		extend_text(&text, ", which%s", best.reason + length);
	else if (best.reason)
		extend_text(&text, "; %s", best.reason);
	if (!first)
		complain("%s", best.reason);
	else
		print_last_line(stdout, best.level,
				length ? format_text("%s", text) :
					 format_text("nothing here measures %s", first->quantity));
	free(text);
	free_cell(best);
}

void put_search_json(json_t *object, const struct ppe_result *result)
{
	const struct ppe_search_row *row;
	json_t *rows = must(json_array());

	for (size_t i = 0, events = 0; (row = ppe_result_search_row(result, i)); i++)
		json_add(rows,
			 json_pack("{ss so* so* so* ss so* sb}", "kind",
				   row->event ? "event" :
				   row->name  ? "metric" :
						"none",
				   "name", json_text(row->name), "event",
				   row->event ? json_integer((json_int_t)events++) : NULL,
				   "quantity", json_text(row->quantity), "match", match_of(row),
				   "reason", json_text(row->caveat), "best", row->is_best));
	json_put(object, "matches", rows);
}

void put_best(struct grid *grid, const struct ppe_result *result, const char *words)
{
	const struct ppe_search_row *first = ppe_result_search_row(result, 0);
	const struct cell cell = best_cell(result, words);
	char *label = format_text("%s", words);

	/* A phrase may be for more than the quantity measures. One word may be an event's name. */
	if (first && first->quantity && strchr(words, ' ') &&
	    strcasecmp(first->quantity, words) != 0)
		extend_text(&label, ": %s", first->quantity);
	put_cell(grid, label, false, cell);
	free(label);
	free_cell(cell);
}

struct ppe_result *emit_best(const struct settings *settings, struct ppe_machine *machine,
			     struct ppe_result *found, const char *words,
			     const struct ppe_plan_options *of_search)
{
	const struct ppe_search_row *first = ppe_result_search_row(found, 0);
	const struct ppe_options options = { .size = sizeof(options) };
	struct ppe_plan_options plan = *of_search;
	struct ppe_result *result;
	struct ppe_error error;
	struct cell best;

	if (!first || !first->name)
		return found;
	best = best_cell(found, words);
	if (best.reason)
		complain("%s%sthe match is not exact: %s", settings->label ? settings->label : "",
			 settings->label ? ": " : "", best.reason);
	plan.flags = PPE_PLAN_EMIT;
	plan.metrics = first->name;
	or_die(first->event ? ppe_emit(machine, best.detail, &options, &result, &error) :
			      ppe_plan(machine, "", &options, &plan, &result, &error),
	       &error);
	ppe_result_free(found);
	free_cell(best);
	return result;
}
