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

static enum level level_of(const struct ppe_search_row *row)
{
	return !row->name     ? LEVEL_REFUSED :
	       !row->quantity ? LEVEL_WARNING :
	       row->caveat    ? LEVEL_NOTE :
				LEVEL_OK;
}

static void add_search_row(struct table *table, const struct ppe_search_row *found, bool is_whole)
{
	struct table_row row = {
		.cells = { found->name ? typed_text(found) : format_text("-"),
			   format_text("%s", strcmp(match_of(found), "approximate") ?
						     match_of(found) :
						     "about"),
			   format_text("%s", found->quantity ? found->quantity : "") },
		.styles = { STYLE_NAME, found->quantity && !found->is_related ?
						style_of(level_of(found)) :
						NULL },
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

void print_search_verdict(const struct ppe_result *result)
{
	const struct ppe_search_row *first = ppe_result_search_row(result, 0);
	char *best = best_text(result);

	if (!first)
		complain("no event or metric matches");
	else if (!best)
		print_last_line(stdout, LEVEL_REFUSED,
				format_text("nothing here measures %s", first->quantity));
	else
		print_last_line(stdout, first->caveat ? LEVEL_NOTE : LEVEL_OK,
				format_text("best: %s%s%s", best, first->caveat ? ", which " : "",
					    first->caveat ? first->caveat : ""));
	free(best);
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
	const struct ppe_search_row *first = ppe_result_search_row(result, 0), *row;
	struct cell cell = { .level = LEVEL_REFUSED, .word = "absent" };
	char *best = best_text(result), *reason = NULL, *label;

	for (size_t i = 0; !reason && (row = ppe_result_search_row(result, i)); i++)
		if (row->caveat)
			reason = row->name ? format_text("%s %s", row->name, row->caveat) :
					     format_text("%s", row->caveat);
	if (best &&
	    !strcasecmp(first->event ? ppe_event_known_as(first->event) : first->name, words)) {
		cell = (struct cell){ .level = LEVEL_OK, .word = "by name" };
		cell.meaning = first->event ? ppe_result_meaning(result, 0)->quantity : NULL;
	} else if (best && !first->quantity) {
		cell = (struct cell){ .level = LEVEL_WARNING, .word = "by words" };
		extend_text(&reason, "only its name or description matches");
	} else if (best) {
		cell = reason ? (struct cell){ .level = LEVEL_NOTE, .word = "approximate" } :
				(struct cell){ .level = LEVEL_OK, .word = "exact" };
	}
	cell.reason = reason ? reason : best ? NULL : "no event or metric matches";
	cell.detail = best ? best : "";
	/* A phrase may be for more than the quantity measures. One word may be an event's name. */
	label = first && first->quantity && strchr(words, ' ') &&
				strcasecmp(first->quantity, words) != 0 ?
			format_text("%s: %s", words, first->quantity) :
			format_text("%s", words);
	put_cell(grid, label, false, cell);
	free(label);
	free(reason);
	free(best);
}

struct ppe_result *emit_best(const struct settings *settings, struct ppe_machine *machine,
			     struct ppe_result *found, const struct ppe_plan_options *of_search)
{
	const struct ppe_search_row *first = ppe_result_search_row(found, 0);
	const struct ppe_options options = { .size = sizeof(options) };
	struct ppe_plan_options plan = *of_search;
	char *best = best_text(found);
	struct ppe_result *result;
	struct ppe_error error;

	if (!best)
		return found;
	if (first->caveat)
		complain("%s%s%s is approximate: it %s", settings->label ? settings->label : "",
			 settings->label ? ": " : "", first->name, first->caveat);
	plan.flags = PPE_PLAN_EMIT;
	plan.metrics = first->name;
	or_die(first->event ? ppe_emit(machine, best, &options, &result, &error) :
			      ppe_plan(machine, "", &options, &plan, &result, &error),
	       &error);
	ppe_result_free(found);
	free(best);
	return result;
}
