/* complete: the ways to go on from a partial event string. The shells' scripts call it. */
#include "cli/cli.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

struct partial {
	const char *text;
	const char *word; /* the name being typed, within text */
};

static void offer(const struct partial *partial, const char *prefix, const char *name,
		  const char *suffix)
{
	char *whole = format_text("%s%s%s", prefix, name, suffix);

	if (!strncasecmp(whole, partial->word, strlen(partial->word)))
		say(stdout, "%.*s%s\n", (int)(partial->word - partial->text), partial->text, whole);
	free(whole);
}

static void offer_heads(const struct partial *partial, const struct ppe_result *result)
{
	const struct ppe_listed_pmu *listed;
	const struct ppe_event *event;

	for (size_t i = 0; (listed = ppe_result_pmu(result, i)); i++)
		offer(partial, "", listed->name, "/");
	for (size_t i = 0; (event = ppe_result_event(result, i)); i++)
		offer(partial, "", ppe_event_known_as(event), "");
}

static void offer_terms(const struct partial *partial, const struct ppe_result *result)
{
	const struct ppe_listed_pmu *listed = ppe_result_pmu(result, 0);
	const struct ppe_event *event;
	const struct ppe_field *field;

	for (size_t i = 0; (event = ppe_result_event(result, i)); i++)
		offer(partial, ppe_event_source(event) == PPE_SOURCE_GENERIC ? "hw:" : "",
		      ppe_event_known_as(event), "/");
	for (size_t i = 0; listed && !ppe_pmu_field(listed->first, i, &field); i++)
		offer(partial, "", field->name, "=");
	for (size_t i = 0; ppe_term_name(i); i++)
		offer(partial, "", ppe_term_name(i), "=");
}

static int run(const struct settings *settings)
{
	const char *text = settings->operands.count ? settings->operands.items[0] : "";
	struct ppe_list_options options = { .size = sizeof(options) };
	struct ppe_machine *machine = open_machine(settings, 0);
	struct partial partial = { text, text };
	struct ppe_result *result;
	struct ppe_error error;
	char *pmu = NULL;

	for (const char *c = text; *c; c++) {
		if (*c == '/') {
			char *head = pmu ? NULL : must(strndup(partial.word, c - partial.word));

			free(pmu);
			pmu = head;
		}
		if (strchr(",{", *c) || (*c == '/' && pmu))
			partial.word = c + 1;
	}
	options.pmu = pmu;
	or_die(ppe_list(machine, &options, &result, &error), &error);
	(pmu ? offer_terms : offer_heads)(&partial, result);
	free(pmu);
	ppe_result_free(result);
	ppe_machine_close(machine);
	return EXIT_RESOLVED;
}

static const struct option_row option_table[] = {
	MACHINE_OPTION,
	TABLE_OPTIONS,
	DESCRIPTION_OPTIONS,
	{ 0 },
};

const struct command complete_command = {
	.name = "complete",
	.options = option_table,
	.run = run,
	.help = "Usage: " PROGRAM " complete [--machine PATH] [--] PARTIAL\n"
		"\n"
		"Prints the ways to go on from a partial event string, for shell completion.\n"
		"\n"
		"Example:\n"
		"  " PROGRAM " complete cycles,msr/t\n",
};
