/* Tracepoints, from the machine's tracefs. */
#include "base/text.h"
#include "pmu/events.h"

#include <errno.h>

static int compare_systems(const void *a, const void *b)
{
	return strcmp(((const struct ppe_trace_system *)a)->name,
		      ((const struct ppe_trace_system *)b)->name);
}

static int compare_points(const void *a, const void *b)
{
	return strcmp(((const struct ppe_trace_point *)a)->name,
		      ((const struct ppe_trace_point *)b)->name);
}

static const void *list_systems(const struct ppe_call *call, void *unused)
{
	struct ppe_folder folder =
		ppe_read_folder(call->arena, &call->machine->reader, PPE_AREA_TRACING, "");
	struct ppe_tracefs *tracing = PPE_NEW(call->arena, struct ppe_tracefs);

	(void)unused;
	tracing->error = folder.error;
	tracing->systems = PPE_NEW_ARRAY(call->arena, struct ppe_trace_system, folder.count);
	for (size_t i = 0; i < folder.count; i++)
		if (folder.items[i].may_be_folder)
			tracing->systems[tracing->count++].name = folder.items[i].name;
	ppe_sort(tracing->systems, tracing->count, sizeof(struct ppe_trace_system),
		 compare_systems);
	return tracing;
}

const struct ppe_tracefs *ppe_tracefs(const struct ppe_call *call)
{
	return ppe_cached(call, &call->machine->cache, list_systems, NULL);
}

static void list_points(const struct ppe_call *call, void *object)
{
	struct ppe_trace_system *system = object;
	struct ppe_folder folder = ppe_read_folder(call->arena, &call->machine->reader,
						   PPE_AREA_TRACING, system->name);

	system->error = folder.error;
	system->points = PPE_NEW_ARRAY(call->arena, struct ppe_trace_point, folder.count);
	system->count = 0;
	for (size_t i = 0; i < folder.count; i++) {
		if (folder.items[i].may_be_folder) {
			system->points[system->count].system = system->name;
			system->points[system->count++].name = folder.items[i].name;
		}
	}
	ppe_sort(system->points, system->count, sizeof(struct ppe_trace_point), compare_points);
}

struct ppe_trace_system *ppe_list_trace_system(const struct ppe_call *call,
					       struct ppe_trace_system *system)
{
	ppe_load(call, &system->listed, list_points, system);
	return system;
}

static void load_point(const struct ppe_call *call, void *object)
{
	struct ppe_arena *arena = call->arena;
	struct ppe_trace_point *point = object;
	const char *path = ppe_path(arena, point->system, point->name, "id");
	struct ppe_file file = ppe_read(arena, &call->machine->reader, PPE_AREA_TRACING, path);
	struct ppe_definition *definition;

	point->error = file.error;
	if (file.error == ENOENT)
		return;
	definition = PPE_NEW(arena, struct ppe_definition);
	definition->name = ppe_sprintf(arena, "%s:%s", point->system, point->name);
	definition->source = PPE_SOURCE_TRACEPOINT;
	if (file.error)
		definition->problem = ppe_file_problem(arena, PPE_AREA_TRACING, path, file.error);
	else if (ppe_parse_number(file.text, &definition->config))
		definition->problem = ppe_sprintf(arena, "%s is not a number",
						  ppe_full_path(arena, PPE_AREA_TRACING, path));
	point->definition = definition;
}

struct ppe_trace_system *ppe_trace_system(const struct ppe_call *call, const char *name)
{
	const struct ppe_tracefs *tracing = ppe_tracefs(call);
	const struct ppe_trace_system key = { .name = name };

	return ppe_bsearch(&key, tracing->systems, tracing->count, sizeof(key), compare_systems);
}

struct ppe_trace_point *ppe_trace_point(const struct ppe_trace_system *system, const char *name)
{
	const struct ppe_trace_point key = { .name = name };

	return ppe_bsearch(&key, system->points, system->count, sizeof(key), compare_points);
}

static void add_point(const struct ppe_call *call, struct ppe_trace_point *point,
		      ppe_definitions *found)
{
	if (!point)
		return;
	ppe_load(call, &point->loaded, load_point, point);
	if (point->definition)
		PPE_PUSH(call->arena, found, point->definition);
}

static void find_in_system(const struct ppe_call *call, struct ppe_trace_system *system,
			   const char *name, ppe_definitions *found)
{
	if (!system)
		return;
	ppe_list_trace_system(call, system);
	if (!ppe_is_glob(name)) {
		add_point(call, ppe_trace_point(system, name), found);
		return;
	}
	for (size_t i = 0; i < system->count; i++)
		if (ppe_glob_match(name, system->points[i].name))
			add_point(call, &system->points[i], found);
}

void ppe_find_tracepoints(const struct ppe_call *call, const char *system, const char *name,
			  ppe_definitions *found)
{
	const struct ppe_tracefs *tracing = ppe_tracefs(call);

	if (!ppe_is_glob(system)) {
		find_in_system(call, ppe_trace_system(call, system), name, found);
		return;
	}
	for (size_t i = 0; i < tracing->count; i++)
		if (ppe_glob_match(system, tracing->systems[i].name))
			find_in_system(call, &tracing->systems[i], name, found);
}
