#include "cli/metric-file.h"

#include "cli/input.h"
#include "cli/terminal.h"

#include <stdlib.h>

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

void read_metric_file(struct definitions *definitions, const char *path, bool wanted)
{
	size_t length, index, added = 0;
	char *text = read_text_file(path, &length);
	json_error_t error;
	json_t *file = json_loadb(text, length, JSON_REJECT_DUPLICATES, &error), *entry;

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

void free_definitions(struct definitions *definitions)
{
	for (size_t i = 0; i < definitions->count; i++)
		free(definitions->items[i]);
	free(definitions->items);
	json_decref(definitions->files);
}
