#include "pmu/tracefs.h"

#include "base/text.h"
#include "resolve/explain/explain.h"
#include "resolve/resolve.h"

#include <errno.h>
#include <stdlib.h>

struct point {
	const char *system, *name;
	struct ppe_definition *definition; /* NULL if the folder has no id */
	int error;
	atomic_bool loaded;
};

struct system {
	const char *name;
	struct point *points;
	size_t count;
	int error;
	atomic_bool listed;
};

struct ppe_tracing {
	struct system *systems;
	size_t count;
	int error;
};

static int compare_systems(const void *a, const void *b)
{
	return strcmp(((const struct system *)a)->name, ((const struct system *)b)->name);
}

static int compare_points(const void *a, const void *b)
{
	return strcmp(((const struct point *)a)->name, ((const struct point *)b)->name);
}

static void list_systems(const struct ppe_call *call, void *unused)
{
	struct ppe_folder folder =
		ppe_read_folder(call->arena, &call->machine->reader, PPE_AREA_TRACING, "");
	struct ppe_tracing *tracing = PPE_NEW(call->arena, struct ppe_tracing);

	(void)unused;
	tracing->error = folder.error;
	tracing->systems = PPE_NEW_ARRAY(call->arena, struct system, folder.count);
	for (size_t i = 0; i < folder.count; i++)
		if (folder.items[i].may_be_folder)
			tracing->systems[tracing->count++].name = folder.items[i].name;
	ppe_sort(tracing->systems, tracing->count, sizeof(struct system), compare_systems);
	call->machine->tracing = tracing;
}

static const struct ppe_tracing *tracing_of(const struct ppe_call *call)
{
	ppe_load(call, &call->machine->tracing_loaded, list_systems, NULL);
	return call->machine->tracing;
}

static void list_points(const struct ppe_call *call, void *object)
{
	struct system *system = object;
	struct ppe_folder folder = ppe_read_folder(call->arena, &call->machine->reader,
						   PPE_AREA_TRACING, system->name);

	system->error = folder.error;
	system->points = PPE_NEW_ARRAY(call->arena, struct point, folder.count);
	system->count = 0;
	for (size_t i = 0; i < folder.count; i++) {
		if (folder.items[i].may_be_folder) {
			system->points[system->count].system = system->name;
			system->points[system->count++].name = folder.items[i].name;
		}
	}
	ppe_sort(system->points, system->count, sizeof(struct point), compare_points);
}

static struct system *listed(const struct ppe_call *call, struct system *system)
{
	ppe_load(call, &system->listed, list_points, system);
	return system;
}

static void load_point(const struct ppe_call *call, void *object)
{
	struct ppe_arena *arena = call->arena;
	struct point *point = object;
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

static struct system *system_named(const struct ppe_call *call, const char *name)
{
	const struct ppe_tracing *tracing = tracing_of(call);
	const struct system key = { .name = name };

	return tracing->count ? bsearch(&key, tracing->systems, tracing->count, sizeof(key),
					compare_systems) :
				NULL;
}

static struct point *point_named(const struct system *system, const char *name)
{
	const struct point key = { .name = name };

	return system->count ?
		       bsearch(&key, system->points, system->count, sizeof(key), compare_points) :
		       NULL;
}

static void add_point(const struct ppe_call *call, struct point *point, ppe_definitions *found)
{
	if (!point)
		return;
	ppe_load(call, &point->loaded, load_point, point);
	if (point->definition)
		PPE_PUSH(call->arena, found, point->definition);
}

static void find_in_system(const struct ppe_call *call, struct system *system, const char *name,
			   ppe_definitions *found)
{
	if (!system)
		return;
	listed(call, system);
	if (!ppe_is_glob(name)) {
		add_point(call, point_named(system, name), found);
		return;
	}
	for (size_t i = 0; i < system->count; i++)
		if (ppe_glob_match(name, system->points[i].name))
			add_point(call, &system->points[i], found);
}

void ppe_find_tracepoints(const struct ppe_call *call, const char *system, const char *name,
			  ppe_definitions *found)
{
	const struct ppe_tracing *tracing = tracing_of(call);

	if (!ppe_is_glob(system)) {
		find_in_system(call, system_named(call, system), name, found);
		return;
	}
	for (size_t i = 0; i < tracing->count; i++)
		if (ppe_glob_match(system, tracing->systems[i].name))
			find_in_system(call, &tracing->systems[i], name, found);
}

bool ppe_is_trace_system(const struct ppe_call *call, const char *name)
{
	return system_named(call, name);
}

static const struct ppe_definition *assumed(struct ppe_arena *arena,
					    const struct ppe_event_node *node)
{
	struct ppe_definition *definition = PPE_NEW(arena, struct ppe_definition);

	definition->name =
		ppe_sprintf(arena, "%s:%s", node->head.text, node->tail->parts->name.text);
	definition->source = PPE_SOURCE_TRACEPOINT;
	definition->config = UINT64_MAX;
	return definition;
}

static void report_unreadable(struct ppe_job *job, struct ppe_span span, const char *problem)
{
	ppe_report_help(job->report,
			ppe_report(job->report, PPE_CODE_TRACEFS_UNREADABLE, span,
				   "cannot look up tracepoints in tracefs: %s", problem),
			"run as root, or open tracefs to your group: "
			"mount -o remount,mode=750,gid=GID /sys/kernel/tracing");
}

bool ppe_resolve_tracepoint(struct ppe_job *job, struct ppe_written_event *written)
{
	const struct ppe_event_node *node = written->node;
	const struct ppe_pair *second = node->tail->parts;
	/* Globs can multiply, so their matches are not kept once they have become events. */
	ppe_definitions *found = &job->scratch;

	if (second->value.text || !*second->name.text)
		return false;
	found->count = 0;
	if (job->options.flags & PPE_ASSUME_TRACEPOINTS && !ppe_is_glob(node->head.text) &&
	    !ppe_is_glob(second->name.text))
		PPE_PUSH(job->call.arena, found, assumed(job->call.arena, node));
	else
		ppe_find_tracepoints(&job->call, node->head.text, second->name.text, found);
	if (!found->count)
		return false;
	if (!ppe_read_terms_and_modifiers(job, written, second->next, NULL, true))
		return true;
	for (size_t i = 0; i < found->count && !job->report->stopped; i++) {
		struct ppe_match match = { job->call.machine->tracepoint, found->items[i] };

		if (match.definition->problem) {
			report_unreadable(job, node->span, match.definition->problem);
			break;
		}
		ppe_fan_out(job, written, &(struct ppe_matches){ &match, 1, 1 }, 0);
	}
	return true;
}

static void suggest_in_system(struct ppe_job *job, struct ppe_finding *finding,
			      struct ppe_span span, struct system *system, const char *name)
{
	struct ppe_similar search = ppe_similar_to(name);
	struct ppe_arena *arena = job->call.arena;
	const char *prefixed = ppe_sprintf(arena, "%s_%s", system->name, name);

	listed(&job->call, system);
	for (size_t i = 0; i < system->count; i++)
		ppe_similar_offer(&search, system->points[i].name);
	if (point_named(system, prefixed) || ppe_is_glob(name)) {
		search.best[0] = ppe_is_glob(name) ? name : prefixed;
		search.count = 1;
	}
	for (size_t i = 0; i < search.count; i++)
		ppe_report_fix(job->report, finding, span,
			       ppe_sprintf(arena, "%s:%s", system->name, search.best[i]), NULL);
}

static void suggest(struct ppe_job *job, struct ppe_finding *finding, struct ppe_span span,
		    const char *system, const char *name)
{
	const struct ppe_tracing *tracing = tracing_of(&job->call);
	struct ppe_similar search = ppe_similar_to(system);
	ppe_definitions elsewhere = { 0 };

	for (size_t i = 0; i < tracing->count; i++)
		ppe_similar_offer(&search, tracing->systems[i].name);
	for (size_t i = 0; i < search.count; i++)
		suggest_in_system(job, finding, span, system_named(&job->call, search.best[i]),
				  name);
	if (!finding->fixes && !ppe_is_glob(name))
		ppe_find_tracepoints(&job->call, "*", name, &elsewhere);
	for (size_t i = 0; i < elsewhere.count && i < PPE_MAX_SIMILAR; i++)
		ppe_report_fix(job->report, finding, span, elsewhere.items[i]->name, NULL);
}

void ppe_explain_tracepoint(struct ppe_job *job, const struct ppe_event_node *node)
{
	const struct ppe_tracing *tracing = tracing_of(&job->call);
	struct ppe_word name = node->tail->parts->name;
	struct ppe_span span = ppe_span_join(node->head.span, name.span);
	struct system *system = system_named(&job->call, node->head.text);
	struct ppe_arena *arena = job->call.arena;
	const char *shown = ppe_clipped(arena, ppe_job_text(job, span));
	bool live = ppe_reader_is_live(&job->call.machine->reader);
	struct ppe_finding *finding;

	if (tracing->error == ENOENT) {
		finding = ppe_report(
			job->report, PPE_CODE_TRACEFS_MISSING, span,
			"cannot look up the tracepoint '%s': %s", shown,
			live ? "tracefs is not mounted" :
			       "this machine has no /sys/kernel/tracing/events, so tracefs "
			       "was not mounted or not captured");
		ppe_report_help(job->report, finding,
				"as root%s: mount -t tracefs nodev /sys/kernel/tracing",
				live ? "" : ", before capturing");
	} else if (tracing->error) {
		report_unreadable(job, span,
				  ppe_file_problem(arena, PPE_AREA_TRACING, "", tracing->error));
	} else if (system && listed(&job->call, system)->error) {
		report_unreadable(
			job, span,
			ppe_file_problem(arena, PPE_AREA_TRACING, system->name, system->error));
	} else {
		if (system || ppe_is_glob(node->head.text))
			finding = ppe_report(job->report, PPE_CODE_UNKNOWN_TRACEPOINT, span,
					     "no tracepoint %s '%s'",
					     ppe_is_glob(shown) ? "matches" : "is called", shown);
		else
			finding = ppe_report(job->report, PPE_CODE_UNKNOWN_TRACEPOINT, span,
					     "no event or tracepoint subsystem is called '%s'",
					     ppe_clipped(arena, node->head.text));
		if (finding)
			suggest(job, finding, span, node->head.text, name.text);
	}
}
