#include "cli/commands.h"
#include "cli/finish.h"
#include "cli/input.h"
#include "cli/json.h"
#include "cli/options.h"
#include "cli/show.h"
#include "cli/terminal.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char *joined(const struct strings *words)
{
	char *text = must(strdup(words->items[0]));

	for (size_t i = 1; i < words->count; i++)
		extend_text(&text, "\n%s", words->items[i]);
	return text;
}

static json_t *fields_json(const struct ppe_event *event)
{
	const struct ppe_pmu *pmu = ppe_event_pmu(event);
	json_t *fields = must(json_object());
	const struct ppe_field *field;

	for (size_t i = 0;
	     ppe_event_type(event) == ppe_pmu_type(pmu) && !ppe_pmu_field(pmu, i, &field); i++) {
		char *name = escaped(field->name, 0);

		if (ppe_event_field_value(event, field))
			json_put(fields, name, json_hex(ppe_event_field_value(event, field)));
		free(name);
	}
	return fields;
}

static void print_decoded(const struct ppe_event *event)
{
	const char *known_as = ppe_event_known_as(event),
		   *description = ppe_event_description(event), *name;
	char *canonical = canonical_text(event), *encoding = encoding_text(event, true),
	     *list = NULL;
	json_t *fields = fields_json(event), *value;

	set_style(stdout, "1");
	say(stdout, "%s", canonical);
	set_style(stdout, "0");
	putchar('\n');
	print_line(4, format_text("%s: %s", ppe_pmu_name(ppe_event_pmu(event)), encoding));
	json_object_foreach (fields, name, value)
		extend_text(&list, "%s %s=%s", list ? "" : "fields:", name,
			    json_string_value(value));
	if (list)
		print_line(4, list);
	if (known_as)
		print_line(4, format_text("%s event %s%s%s",
					  ppe_source_name(ppe_event_source(event)), known_as,
					  description ? ": " : "", description ? description : ""));
	else if (ppe_event_source(event) != PPE_SOURCE_BREAKPOINT)
		print_line(4, format_text("no event of this machine has that encoding"));
	json_decref(fields);
	free(encoding);
	free(canonical);
}

static int run(const struct settings *settings)
{
	const struct strings *operands = &settings->operands;
	bool from_input =
		!operands->count || (operands->count == 1 && !strcmp(operands->items[0], "-"));
	json_t *fields = settings->json ? must(json_array()) : NULL;
	const struct ppe_event *event;
	struct ppe_machine *machine;
	struct ppe_result *result;
	struct ppe_error error;
	size_t length;
	char *text;

	if (!operands->count && isatty(STDIN_FILENO))
		usage_error(settings, "nothing to decode is given");
	if (from_input && settings->machines.count && !strcmp(settings->machines.items[0], "-"))
		usage_error(settings, "standard input cannot hold both the machine and the text");
	text = from_input ? read_text_file("-", &length) : joined(operands);
	if (from_input && strlen(text) != length)
		die("standard input is binary, not text");
	machine = open_machine(settings, 0);
	or_die(ppe_decode(machine, text, &result, &error), &error);
	free(text);
	for (size_t i = 0; (event = ppe_result_event(result, i)); i++) {
		if (fields)
			json_add(fields, fields_json(event));
		else
			print_decoded(event);
	}
	return finish_command(settings, machine, result,
			      fields ? must(json_pack("{so}", "fields", fields)) : NULL);
}

const struct command decode_command = {
	.name = "decode",
	.options = "mENIj",
	.run = run,
	.describes_events = true,
	.help = "Usage: " PROGRAM " decode [OPTIONS] [TEXT...]\n"
		"\n"
		"Gives the PMU, the fields and the name of an event known by its numbers: a raw\n"
		"code, TYPE:CONFIG, or attrs as strace, `perf stat -vv` or `perf evlist -v`\n"
		"print them. Without TEXT, reads standard input.\n"
		"\n"
		"  --machine, --events, --no-events, --cpuid, --json   as when resolving\n"
		"\n"
		"Examples:\n"
		"  " PROGRAM " decode r20d1\n"
		"  " PROGRAM " decode 'type=PERF_TYPE_RAW, config=0x20d1, exclude_hv=1'\n"
		"  strace -v -e perf_event_open ./profiler 2>&1 | " PROGRAM " decode\n",
};
