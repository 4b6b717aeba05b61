/* Words what an event counts, and shows its attr. */
#include "cli/cli.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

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
		if (is_config || strstr(field->name, "sample_type") ||
		    strstr(field->name, "_regs_") || !strcmp(field->name, "read_format"))
			fprintf(out, "=0x%" PRIx64, field->value);
		else if (field->width > 1)
			fprintf(out, "=%" PRIu64, field->value);
	}
	return must(fclose(out) ? NULL : text);
}

static char *printed(int (*print)(const struct ppe_event *, char **), const struct ppe_event *event)
{
	char *text;
	int status = print(event, &text);

	if (status)
		die("cannot print an event: %s", strerror(-status));
	return text;
}

char *canonical_text(const struct ppe_event *event)
{
	return printed(ppe_event_canonical, event);
}

char *counters_text(const struct ppe_event *event)
{
	return printed(ppe_event_counters, event);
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

static bool is_generic(const struct ppe_event *event)
{
	return ppe_event_source(event) == PPE_SOURCE_GENERIC;
}

/* The PMU's own event that it comes to. Empty if its name says that already. */
static char *own_event_text(const struct ppe_event *event, const struct ppe_meaning *meaning)
{
	const char *known_as = is_generic(event) ? NULL : ppe_event_known_as(event);

	if (meaning->is_unlisted && !meaning->is_known)
		return format_text("nothing (unmapped)");
	if (meaning->is_unlisted)
		return is_generic(event) ? format_text("%s (not listed)", meaning->terms) :
					   format_text("none that this CPU lists");
	if (!meaning->name)
		return format_text("%s", meaning->terms ? meaning->terms : "");
	if (meaning->terms)
		return format_text("%s, with %s", meaning->name, meaning->terms);
	if (known_as && !strcasecmp(known_as, meaning->name) &&
	    strcasestr(ppe_event_name(event), known_as))
		return format_text("%s", "");
	return format_text("%s", meaning->name);
}

/* May be NULL. A generic event's own says only what was asked for. */
static const char *description_of(const struct ppe_event *event, const struct ppe_meaning *meaning)
{
	if (meaning->description || meaning->is_unlisted || meaning->quantity || meaning->name)
		return meaning->description;
	return ppe_event_description(event);
}

/* NULL if a name that is shown says as much. */
static const char *quantity_of(const struct ppe_event *event, const struct ppe_meaning *meaning)
{
	if (!meaning->quantity || !strcmp(meaning->quantity, ppe_event_name(event)))
		return NULL;
	return is_generic(event) && meaning->name && !strcmp(meaning->quantity, meaning->name) ?
		       NULL :
		       meaning->quantity;
}

char *meaning_text(const struct ppe_event *event, const struct ppe_meaning *meaning, bool is_whole)
{
	const char *description = description_of(event, meaning),
		   *quantity = quantity_of(event, meaning);
	char *text = own_event_text(event, meaning);

	if (quantity)
		extend_text(&text, *text ? " (%s)" : "%s", quantity);
	if (description && (is_whole || !*text))
		extend_text(&text, "%s%s", *text ? ": " : "", description);
	return text;
}

void put_meaning(struct table_row *row, size_t column, const struct ppe_event *event,
		 const struct ppe_meaning *meaning, bool is_whole)
{
	const char *quantity = quantity_of(event, meaning);

	row->cells[column] =
		is_whole ? meaning_text(event, meaning, true) : own_event_text(event, meaning);
	if (is_whole)
		return;
	row->tail = description_of(event, meaning);
	if (*row->cells[column] && quantity)
		row->aside = format_text("(%s)", quantity);
	else if (!*row->cells[column] && !row->tail)
		row->tail = quantity;
}

char *caveat_text(const struct ppe_event *event, const struct ppe_meaning *meaning)
{
	if (!meaning->caveat || !is_generic(event))
		return NULL;
	return format_text("%s is %s: it %s", ppe_event_known_as(event),
			   meaning->name ? meaning->name : "approximate", meaning->caveat);
}

void print_prose(int indent, const struct ppe_meaning *meaning)
{
	if (meaning->caveat)
		print_line(indent, format_text("caveat: it %s", meaning->caveat));
	if (meaning->long_description)
		print_line(indent, format_text("%s", meaning->long_description));
}

void print_origin(int indent, const struct ppe_event *event, const struct ppe_meaning *meaning)
{
	char *line = origin_text(event);

	if (is_generic(event) && meaning->is_known) {
		extend_text(&line, ", which the driver maps to config=0x%" PRIx64, meaning->config);
		if (meaning->config1)
			extend_text(&line, " config1=0x%" PRIx64, meaning->config1);
	} else if (is_generic(event) && !meaning->is_unlisted) {
		extend_text(&line, "; what this driver maps it to is not known");
	}
	print_line(indent, line);
	if (*ppe_event_unit(event) || ppe_event_scale(event) != 1)
		print_line(indent, format_text("one count is %g %s", ppe_event_scale(event),
					       ppe_event_unit(event)));
}

void print_fields(int indent, const struct ppe_event *event)
{
	const struct ppe_pmu *pmu = ppe_event_pmu(event);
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
}

void print_listed_details(const struct ppe_result *result, size_t index)
{
	enum { INDENT = 6 };
	const struct ppe_event *event = ppe_result_event(result, index);
	const char *unit = ppe_event_unit(event);
	char *encoding = encoding_text(event, false), *counters = counters_text(event);

	/* Each instance has a type of its own. */
	print_line(INDENT, format_text("[%s] %s%s%s", ppe_source_name(ppe_event_source(event)),
				       ppe_event_instances(event) > 1 ? strchr(encoding, ' ') + 1 :
									encoding,
				       *unit ? " in " : "", unit));
	print_prose(INDENT, ppe_result_meaning(result, index));
	if (ppe_event_topic(event))
		print_line(INDENT, format_text("topic: %s", ppe_event_topic(event)));
	if (*counters)
		print_line(INDENT, format_text("runs on: %s", counters));
	free(counters);
	free(encoding);
}
