/* Turns the options into what the library is asked: event text, metrics and their files. */
#include "cli/cli.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

struct ppe_options resolve_options(const struct settings *settings)
{
	return (struct ppe_options){
		.size = sizeof(struct ppe_options),
		.flags = (settings->record ? PPE_RECORD : 0) | (settings->strict ? PPE_STRICT : 0) |
			 (settings->foreign ? PPE_FOREIGN : 0) |
			 (settings->keep_going ? PPE_KEEP_GOING : 0) |
			 (settings->all_cpus ? PPE_SYSTEM_WIDE : 0) |
			 (settings->cputype ? PPE_FILTER_CORE_ONLY : 0),
		.pmu_filter = settings->cputype,
	};
}

int open_input(const char *path)
{
	int fd = strcmp(path, "-") ? open(path, O_RDONLY | O_CLOEXEC) : STDIN_FILENO;

	if (fd < 0)
		die("cannot read %s: %s", path, strerror(errno));
	return fd;
}

/* Past the library's limit on event text, which then names it. */
enum { LARGEST_FILE_MIB = 16 };

static bool keep_piece(void *stream, const char *bytes, size_t size)
{
	if (fwrite(bytes, 1, size, stream) != size)
		must(NULL);
	return ftell(stream) <= (long)LARGEST_FILE_MIB << 20;
}

static char *read_text_file(const char *path, size_t *length)
{
	int fd = open_input(path);
	struct ppe_error error;
	char *text;
	FILE *stream = must(open_memstream(&text, length));

	or_die(ppe_read_text(fd, path, keep_piece, stream, &error), &error);
	if (fd != STDIN_FILENO)
		close(fd);
	must(fclose(stream) ? NULL : text);
	if (*length > (size_t)LARGEST_FILE_MIB << 20)
		die("%s is past the limit of %d MiB for a file of text", path, LARGEST_FILE_MIB);
	return text;
}

char *event_text(const struct settings *settings, struct ppe_options *options)
{
	const struct strings *texts = &settings->texts;
	size_t size = 0;
	char *text, *end;

	if (settings->from && texts->count)
		usage_error(settings, "give events on the command line or with --from, not both");
	if (settings->from) {
		options->flags |= PPE_LINES | PPE_COMMENTS | PPE_SEMICOLONS | PPE_EXACT_LENGTH;
		return read_text_file(settings->from, &options->text_length);
	}
	if (!texts->count && settings->metrics.count)
		return must(strdup(""));
	if (!texts->count)
		usage_error(settings, "no event string is given");
	if (texts->count == 1)
		return must(strdup(texts->items[0]));
	/* A line each, so that an unclosed brace or slash cannot reach into the next string. */
	options->flags |= PPE_LINES;
	for (size_t i = 0; i < texts->count; i++)
		size += strlen(texts->items[i]) + 1;
	end = text = must(malloc(size));
	for (size_t i = 0; i < texts->count; i++) {
		if (!*texts->items[i])
			usage_error(settings, "event string %zu is empty", i + 1);
		for (const char *c = texts->items[i]; *c; c++)
			*end++ = (char)(*c == '\n' || *c == '\r' ? ' ' : *c);
		*end++ = i + 1 < texts->count ? '\n' : '\0';
	}
	return text;
}

static const char *text_of(const char *path, const json_t *entry, size_t index, const char *key)
{
	const json_t *value = json_object_get(entry, key);

	if (value && !json_is_string(value) && !json_is_null(value))
		die("%s: in entry %zu, %s is not a string", path, index + 1, key);
	return json_string_value(value);
}

/* Returns false for an event, which a vendor's file may have beside its metrics. */
static bool add_definition(struct definitions *definitions, const char *path, const json_t *entry,
			   size_t index, bool wanted)
{
	const struct ppe_metric_definition definition = {
		.size = sizeof(definition),
		.flags = wanted ? PPE_METRIC_WANTED : 0,
		.name = text_of(path, entry, index, "MetricName"),
		.formula = text_of(path, entry, index, "MetricExpr"),
		.threshold = text_of(path, entry, index, "MetricThreshold"),
		.groups = text_of(path, entry, index, "MetricGroup"),
		.scale_unit = text_of(path, entry, index, "ScaleUnit"),
		.constraint = text_of(path, entry, index, "MetricConstraint"),
		.pmu = text_of(path, entry, index, "Unit"),
		.description = text_of(path, entry, index, "BriefDescription"),
		.long_description = text_of(path, entry, index, "PublicDescription"),
	};
	const size_t size = sizeof(struct ppe_metric_definition *);

	if (!definition.name && !definition.formula &&
	    (json_object_get(entry, "EventName") || json_object_get(entry, "ArchStdEvent")))
		return false;
	if (!definition.name || !*definition.name || !definition.formula)
		die("%s: entry %zu has no %s", path, index + 1,
		    definition.name && *definition.name ? "MetricExpr" : "MetricName");
	definitions->items = must(realloc(definitions->items, (definitions->count + 2) * size));
	definitions->items[definitions->count] = must(malloc(sizeof(definition)));
	*definitions->items[definitions->count++] = definition;
	definitions->items[definitions->count] = NULL;
	return true;
}

static void read_metric_file(struct definitions *definitions, const char *path, bool wanted)
{
	size_t length, index, added = 0;
	char *text = read_text_file(path, &length);
	json_error_t error;
	json_t *file = json_loadb(text, length, JSON_REJECT_DUPLICATES, &error), *entry;

	if (strlen(text) < length)
		die("%s is binary, or UTF-16 with no byte-order mark", path);
	free(text);
	if (!file)
		die("%s:%d:%d: %s", path, error.line, error.column, error.text);
	if (json_is_object(file))
		file = must(json_pack("[o]", file));
	if (!definitions->files)
		definitions->files = must(json_array());
	json_add(definitions->files, file);
	json_array_foreach (file, index, entry)
		added += add_definition(definitions, path, entry, index, wanted);
	if (!added)
		die("%s has no metric: an object with a MetricName and a MetricExpr", path);
}

static void free_definitions(struct definitions *definitions)
{
	for (size_t i = 0; i < definitions->count; i++)
		free(definitions->items[i]);
	free(definitions->items);
	json_decref(definitions->files);
}

bool is_planning(const struct settings *settings)
{
	return settings->command->plans || settings->metrics.count || settings->every_group.count;
}

static bool names_a_file(const char *argument)
{
	const char *dot = strrchr(argument, '.');

	return dot && !strcasecmp(dot, ".json");
}

struct plan_request read_plan_request(const struct settings *settings)
{
	struct plan_request request = { 0 };

	if (settings->command != &list_command && !settings->metrics.count &&
	    settings->metric_files.count)
		usage_error(settings, "--metric-file needs metrics: add -M");
	for (size_t i = 0; i < settings->every_group.count; i++)
		extend_text(&request.every_group, "%s%s", i ? "," : "",
			    settings->every_group.items[i]);
	for (size_t i = 0; i < settings->metric_files.count; i++)
		read_metric_file(&request.definitions, settings->metric_files.items[i], false);
	for (size_t i = 0; i < settings->metrics.count; i++) {
		const char *argument = settings->metrics.items[i];

		if (names_a_file(argument))
			read_metric_file(&request.definitions, argument, true);
		else
			extend_text(&request.metrics, "%s%s", request.metrics ? "," : "", argument);
	}
	request.options = (struct ppe_plan_options){
		.size = sizeof(request.options),
		.in_every_group = request.every_group,
		.metrics = request.metrics,
		.definitions =
			(const struct ppe_metric_definition *const *)request.definitions.items,
		.literals = settings->literals.items,
	};
	return request;
}

void free_plan_request(struct plan_request *request)
{
	free(request->every_group);
	free(request->metrics);
	free_definitions(&request->definitions);
}

struct ppe_result *resolve_or_plan(const struct settings *settings, struct ppe_machine *machine,
				   const char *text, const struct ppe_options *options,
				   const struct ppe_plan_options *plan)
{
	struct ppe_result *result;
	struct ppe_error error;

	if (is_planning(settings))
		or_die(ppe_plan(machine, text, options, plan, &result, &error), &error);
	else
		or_die((plan->flags & PPE_PLAN_EMIT ? ppe_emit : ppe_resolve)(
			       machine, text, options, &result, &error),
		       &error);
	return result;
}
