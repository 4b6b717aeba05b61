/* Puts one question to several machines. Only one is open at a time, so there may be thousands. */
#include "cli/cli.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct fleet {
	const struct settings *settings;
	const struct question *question;
	struct strings labels;
	struct grid *grid;
	json_t *assumed; /* by what they assume: the indexes of machines */
	size_t answered, unreadable, rejected;
};

static const char *file_name(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash && slash[1] ? slash + 1 : path;
}

/* Each file's name, unless another machine has the same. */
static struct strings labels_of(const struct settings *settings)
{
	const struct strings *paths = &settings->machines;
	json_t *seen = must(json_object()), *repeated = must(json_object());
	struct strings labels = { 0 };

	for (size_t i = 0; i < paths->count; i++)
		if (!is_new_in(seen, file_name(paths->items[i])))
			is_new_in(repeated, file_name(paths->items[i]));
	for (size_t i = 0; i < paths->count; i++) {
		const struct description *description = &settings->descriptions[i];
		const char *name = file_name(paths->items[i]), *dot = strrchr(name, '.');
		char *label = json_object_get(repeated, name) ?
				      format_text("%s", paths->items[i]) :
			      dot && dot > name && !strcmp(dot, ".txt") ?
				      format_text("%.*s", (int)(dot - name), name) :
				      format_text("%s", name);

		if (description->cpuid)
			extend_text(&label, " (%s)", description->cpuid);
		if (description->kernel)
			extend_text(&label, " (%s)", description->kernel);
		if (description->counters)
			extend_text(&label, " (%s counters)", description->counters);
		append_string(&labels, label);
	}
	json_decref(seen);
	json_decref(repeated);
	return labels;
}

static void start_element(const struct fleet *fleet)
{
	fputs(fleet->answered + fleet->unreadable ? "," : "{\"machines\":[", stdout);
}

static void print_output(const char *label, const struct ppe_result *result)
{
	const struct ppe_diagnostic *diagnostic;

	if (ppe_result_output(result)) {
		say(stdout, "%s", label);
		putchar('\t');
		say(stdout, "%s\n", ppe_result_output(result));
	} else if (ppe_result_ok(result)) {
		complain("%s: %s", label, why_no_match(result));
	}
	for (size_t i = 0; (diagnostic = ppe_result_diagnostic(result, i)); i++)
		if (diagnostic->severity != PPE_NOTE)
			complain("%s: %s: %s [%s]", label, severity_name(diagnostic),
				 diagnostic->message, diagnostic->code);
}

static void keep_assumed(struct fleet *fleet, size_t index, const struct ppe_result *result)
{
	char *line = assumed_text(result, fleet->settings->verbose);

	if (line && !json_object_get(fleet->assumed, line))
		json_put(fleet->assumed, line, must(json_array()));
	if (line)
		json_add(json_object_get(fleet->assumed, line), json_integer((json_int_t)index));
	free(line);
}

static void take_answer(struct fleet *fleet, size_t index, const struct ppe_result *result)
{
	const struct settings *settings = fleet->settings;
	const struct question *question = fleet->question;

	if (question->put_cells) {
		question->put_cells(settings, fleet->grid, result);
		end_column(fleet->grid, fleet->labels.items[index]);
	}
	if (settings->json) {
		json_t *more = must(json_object());

		json_put(more, "machine", json_text(settings->machines.items[index]));
		if (question->put_json)
			question->put_json(more, result);
		start_element(fleet);
		print_result_json(stdout, settings, result, more);
	} else {
		if (!question->put_cells)
			print_output(fleet->labels.items[index], result);
		keep_assumed(fleet, index, result);
	}
	fleet->answered++;
	fleet->rejected +=
		!ppe_result_ok(result) || (!question->put_cells && !ppe_result_output(result));
}

/* One capture that was cut short must not cost the answers of all the others. */
static void take_failure(struct fleet *fleet, size_t index, const struct ppe_error *error)
{
	complain("%s", error->message);
	if (fleet->settings->json) {
		start_element(fleet);
		print_json(stdout,
			   json_pack("{sb so so s[] s[]}", "ok", false, "machine",
				     json_text(fleet->settings->machines.items[index]), "error",
				     json_text(error->message), "events", "diagnostics"));
	}
	fleet->unreadable++;
}

static void ask_each(struct fleet *fleet)
{
	struct settings of_machine = *fleet->settings, *settings = &of_machine;
	/* Lines that are printed as they come show the progress themselves. */
	const bool is_quiet =
		(settings->json || !fleet->question->put_cells) && isatty(STDOUT_FILENO);

	for (size_t i = 0; i < settings->machines.count && !ferror(stdout); i++) {
		struct ppe_machine *machine;
		struct ppe_error error;

		settings->label = fleet->labels.items[i];
		if (!is_quiet)
			show_progress(i, settings->machines.count);
		if (try_machine(settings, i, &machine, &error)) {
			take_failure(fleet, i, &error);
		} else if (machine) {
			struct ppe_result *result =
				fleet->question->ask(settings, machine, fleet->question->context);

			take_answer(fleet, i, result);
			ppe_result_free(result);
			ppe_machine_close(machine);
		}
	}
	clear_progress();
}

static void print_all_assumed(const struct fleet *fleet)
{
	json_t *indexes, *index;
	const char *line;
	size_t at;

	fflush(stdout);
	json_object_foreach (fleet->assumed, line, indexes) {
		struct strings machines = { 0 };
		char *names, *text;

		json_array_foreach (indexes, at, index)
			append_string(&machines, fleet->labels.items[json_integer_value(index)]);
		names = name_machines(&machines, false);
		text = format_text("assumed for %s: %s", names, line);
		say_wrapped(stderr, 0, 2, text);
		free(text);
		free(names);
		free(machines.items);
	}
}

static void print_verdict_of_fleet(const struct fleet *fleet, size_t differences)
{
	const char *const *words = fleet->question->verdicts;
	const size_t total = fleet->answered + fleet->unreadable;
	size_t by_level[LEVEL_ERROR + 1] = { 0 };
	enum level worst = differences ? LEVEL_WARNING : LEVEL_OK;
	char *text = NULL;

	count_machines(fleet->grid, by_level);
	for (enum level level = LEVEL_OK; level <= LEVEL_ERROR; level++) {
		add_count(&text, by_level[level], words[level], words[level]);
		worst = by_level[level] && level > worst ? level : worst;
	}
	add_count(&text, fleet->unreadable, "cannot be read", "cannot be read");
	add_count(&text, differences, "event counts different things",
		  "events count different things");
	print_last_line(stdout, fleet->unreadable ? LEVEL_ERROR : worst,
			format_text("%zu machine%s: %s", total, total == 1 ? "" : "s", text));
	free(text);
}

static void end_json(const struct fleet *fleet, json_t *differences, bool ok)
{
	json_t *diagnostics = must(json_array()), *message;
	size_t at;

	json_array_foreach (differences, at, message)
		json_add(diagnostics, json_pack("{ss ss sO}", "severity",
						fleet->settings->strict ? "error" : "warning",
						"code", "meaning-differs", "message", message));
	fputs("],", stdout);
	print_members(stdout, json_pack("{so sb}", "diagnostics", diagnostics, "ok", ok));
	puts("}");
}

int ask_fleet(const struct settings *settings, const struct question *question)
{
	struct fleet fleet = { .settings = settings,
			       .question = question,
			       .labels = labels_of(settings),
			       .grid = new_grid(),
			       .assumed = must(json_object()) };
	json_t *differences;
	bool ok;

	ask_each(&fleet);
	if (!fleet.answered && !fleet.unreadable)
		die("no file of the folder is a machine's snapshot");
	differences = find_differences(fleet.grid);
	ok = !fleet.rejected && !fleet.unreadable &&
	     !(settings->strict && json_array_size(differences));
	if (settings->json) {
		end_json(&fleet, differences, ok);
	} else if (question->wants_common_rows) {
		print_common_rows(fleet.grid);
	} else {
		if (question->put_cells)
			print_grid(fleet.grid, settings->verbose);
		print_all_assumed(&fleet);
		if (question->verdicts)
			print_verdict_of_fleet(&fleet, json_array_size(differences));
	}
	json_decref(differences);
	json_decref(fleet.assumed);
	free_grid(fleet.grid);
	free_strings(&fleet.labels);
	return fleet.unreadable ? EXIT_TROUBLE : ok ? EXIT_RESOLVED : EXIT_REJECTED;
}
