/* Prints what an answer assumes, and how each fact about a machine is known. */
#include "cli/cli.h"

#include <stdlib.h>
#include <string.h>

const char *fact_source(const struct ppe_fact *fact)
{
	static const char *const names[] = { "given", "measured", "read", "assumed" };

	return names[fact->source];
}

/* The option that gives the fact, or NULL. */
static const char *option_for(const struct ppe_fact *fact)
{
	static const struct {
		const char *fact, *option;
	} options[] = {
		{ "counters", "--counters N" },
		{ "cpu-model", "--cpuid MODEL" },
		{ "has_pmem", "--literal has_pmem=1" },
		{ "perf-version", "--perf-version RELEASE" },
		{ "smt_on", "--literal smt_on=N" },
	};

	if (!strcmp(fact->name, "kernel"))
		return strcmp(fact->value, "unknown") ? NULL : "--kernel RELEASE";
	if (!strcmp(fact->name, "perf-version") && given.command != &perf_command)
		return NULL;
	for (size_t i = 0; i < COUNT_OF(options); i++)
		if (!strcmp(fact->name, options[i].fact))
			return options[i].option;
	return NULL;
}

char *fact_help(const struct ppe_fact *fact)
{
	const char *option = option_for(fact);

	return option ? format_text("%s; or give %s", fact->help, option) :
			format_text("%s", fact->help);
}

static void print_labelled(FILE *stream, const char *label, char *text)
{
	const int indent = say(stream, "%s ", label);

	say_wrapped(stream, indent, indent, text);
	free(text);
}

static bool is_only_in_attrs(const struct ppe_result *result, const struct ppe_fact *fact)
{
	const struct ppe_diagnostic *diagnostic;

	if (strcmp(fact->name, "cpus") != 0)
		return !strcmp(fact->name, "pmu-numbers");
	for (size_t i = 0; (diagnostic = ppe_result_diagnostic(result, i)); i++)
		if (strstr(diagnostic->code, "cpus"))
			return false;
	for (size_t i = 0; i < ppe_result_event_count(result); i++)
		if (ppe_event_flags(ppe_result_event(result, i)) & PPE_EVENT_OWN_CPUS)
			return false;
	return true;
}

char *assumed_text(const struct ppe_result *result, bool shows_attrs)
{
	const struct ppe_fact *fact;
	char *line = NULL;

	for (size_t i = 0; (fact = ppe_result_assumed(result, i)); i++) {
		if (!shows_attrs && is_only_in_attrs(result, fact))
			continue;
		extend_text(&line, "%s%s", line ? "; " : "", fact->statement);
		if (option_for(fact))
			extend_text(&line, " (%s)", option_for(fact));
	}
	return line;
}

void print_assumed(const struct settings *settings, const struct ppe_result *result)
{
	char *line =
		settings->verbose ?
			NULL :
			assumed_text(result, !settings->has_table || shows_attrs(settings, result));
	const struct ppe_fact *fact;

	fflush(stdout);
	if (line)
		print_labelled(stderr, "assumed:", line);
	for (size_t i = 0; settings->verbose && (fact = ppe_result_assumed(result, i)); i++) {
		print_labelled(stderr, "assumed:", format_text("%s", fact->statement));
		print_labelled(stderr, "  help:", fact_help(fact));
	}
}

void print_facts(const struct ppe_result *result)
{
	const struct ppe_fact *fact;

	for (size_t i = 0; (fact = ppe_result_fact(result, i)); i++)
		say(stdout, "%-9s %s\n", fact_source(fact), fact->statement);
}
