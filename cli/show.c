#include "cli/show.h"

#include "cli/terminal.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

char *encoding_text(const struct ppe_event *event, bool with_flags)
{
	struct ppe_attr_field fields[MOST_ATTR_FIELDS];
	size_t count = ppe_event_attr_fields(event, fields, COUNT_OF(fields)), size;
	char *text;
	FILE *out = must(open_memstream(&text, &size));

	for (size_t i = 0; i < count; i++) {
		const struct ppe_attr_field *field = &fields[i];
		bool is_config = !strncmp(field->name, "config", 6);

		if (!with_flags && i && !is_config)
			continue;
		fprintf(out, "%s%s", i ? " " : "", field->name);
		if (is_config || strstr(field->name, "sample_type"))
			fprintf(out, "=0x%" PRIx64, field->value);
		else if (!i || field->value > 1 || strstr(field->name, "_type") ||
			 !strncmp(field->name, "sample_", 7) || !strcmp(field->name, "precise_ip"))
			fprintf(out, "=%" PRIu64, field->value);
	}
	return must(fclose(out) ? NULL : text);
}

char *canonical_text(const struct ppe_event *event)
{
	char *text;
	int status = ppe_event_canonical(event, &text);

	if (status)
		die("cannot print an event: %s", strerror(-status));
	return text;
}

void print_line(int indent, char *text)
{
	printf("%*s", indent, "");
	say_wrapped(stdout, indent, indent + 2, text);
	free(text);
}

static char *origin_text(const struct ppe_event *event)
{
	const char *name = ppe_event_known_as(event) ? ppe_event_known_as(event) : "by number";

	if (ppe_event_flags(event) & PPE_EVENT_ADDED)
		return format_text("added to lead the topdown metrics");
	switch (ppe_event_source(event)) {
	case PPE_SOURCE_SYSFS:
		return format_text("from sysfs: %s/events/%s", ppe_pmu_name(ppe_event_pmu(event)),
				   name);
	case PPE_SOURCE_VENDOR:
		return format_text("from the vendor table: %s", name);
	case PPE_SOURCE_TRACEPOINT:
		return format_text("from tracefs: %s", name);
	case PPE_SOURCE_TERMS:
		return format_text("from the terms as written");
	case PPE_SOURCE_BREAKPOINT:
		return format_text("breakpoint: config1 is the address, config2 the length");
	case PPE_SOURCE_RAW:
	case PPE_SOURCE_NUMERIC:
		return format_text("from the numbers as written");
	default:
		return format_text("%s event: %s", ppe_source_name(ppe_event_source(event)), name);
	}
}

static void print_details(const struct ppe_event *event, int indent)
{
	const struct ppe_pmu *pmu = ppe_event_pmu(event);
	const char *description = ppe_event_description(event);
	const struct ppe_field *field;
	const struct ppe_term *term;
	char *canonical = canonical_text(event);

	/* A generic event's config is a number, not fields. */
	for (size_t i = 0;
	     ppe_event_type(event) == ppe_pmu_type(pmu) && !ppe_pmu_field(pmu, i, &field); i++) {
		if (field->problem)
			print_line(indent,
				   format_text("%s is disabled: %s", field->name, field->problem));
		else
			say(stdout, "%*s%-18s %-22s 0x%" PRIx64 "\n", indent, "", field->name,
			    field->bits, ppe_event_field_value(event, field));
	}
	for (size_t i = 0; (term = ppe_event_term(event, i)); i++)
		print_line(indent,
			   term->text ? format_text("term %s=%s", term->name, term->text) :
					format_text("term %s=%" PRIu64, term->name, term->number));
	print_line(indent, format_text("canonical: %s", canonical));
	free(canonical);
	if (description)
		print_line(indent, format_text("%s", description));
}

static void print_event(const struct settings *settings, const struct ppe_event *event, int indent)
{
	const char *cpus = ppe_event_cpus(event), *unit = ppe_event_unit(event);
	char *encoding = encoding_text(event, true);

	set_style(stdout, "1");
	say(stdout, "%*s%s", indent, "", ppe_event_name(event));
	set_style(stdout, "0");
	putchar('\n');
	indent += 4;
	print_line(indent, format_text("%s: %s cpus=%s", ppe_pmu_name(ppe_event_pmu(event)),
				       encoding, *cpus ? cpus : "?"));
	free(encoding);
	if (*unit || ppe_event_scale(event) != 1)
		print_line(indent, format_text("one count is %g %s", ppe_event_scale(event), unit));
	print_line(indent, origin_text(event));
	if (settings->verbose)
		print_details(event, indent);
}

void print_events(const struct settings *settings, const struct ppe_result *result)
{
	const struct ppe_event *event;
	size_t groups = 0;

	for (size_t i = 0; (event = ppe_result_event(result, i)); i++) {
		const struct ppe_event *next = ppe_result_event(result, i + 1);
		bool leads = next && ppe_event_leader(next) == i;
		const char *name = ppe_event_group_name(event);

		if (leads)
			say(stdout, "group %zu%s%s%s:\n", ++groups, name ? " (" : "",
			    name ? name : "", name ? ")" : "");
		print_event(settings, event, leads || ppe_event_leader(event) != i ? 2 : 0);
	}
}
