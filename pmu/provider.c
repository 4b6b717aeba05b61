/* PMUs and events that the calling program supplies. */
#include "base/text.h"
#include "pmu/events.h"

#include <errno.h>

enum { EVENT_FLAGS = PPE_EVENT_PER_PACKAGE | PPE_EVENT_SNAPSHOT | PPE_EVENT_DEPRECATED };

struct ppe_sink {
	const struct ppe_call *call;
	ppe_definitions *events; /* NULL while PMUs are being listed */
	union {
		struct ppe_provided_pmu pmu;
		struct ppe_provided_event event;
	};
	int status;
};

/* Of two fields with one name, the one that was given first is found. */
static int compare_fields(const void *left, const void *right)
{
	const char *const *a = *(const char *const *const *)left,
			  *const *b = *(const char *const *const *)right;
	int order = ppe_compare_natural(*a, *b);

	return order ? order : (a > b) - (a < b);
}

static void add_fields(struct ppe_arena *arena, struct ppe_pmu *pmu, const char *const *fields)
{
	PPE_VECTOR(const char *const *) pairs = { 0 };

	for (; fields && fields[0]; fields += 2) {
		if (!fields[1])
			ppe_throw(arena, EINVAL,
				  "the provider gave no bits for the field '%s' of %s", fields[0],
				  pmu->name);
		PPE_PUSH(arena, &pairs, fields);
	}
	PPE_SORT(&pairs, compare_fields);
	pmu->formats = PPE_NEW_ARRAY(arena, struct ppe_format, pairs.count);
	pmu->format_count = pairs.count;
	for (size_t i = 0; i < pairs.count; i++) {
		struct ppe_field *field = &pmu->formats[i].field;
		const char *why;

		field->name = ppe_strdup(arena, pairs.items[i][0]);
		field->bits = ppe_strdup(arena, pairs.items[i][1]);
		why = ppe_parse_format(arena, field->bits, field);
		if (why)
			field->problem = ppe_sprintf(arena, "the provider's format %s", why);
		pmu->formats[i].loaded = true;
	}
}

static void add_pmu(void *argument)
{
	const struct ppe_sink *sink = argument;
	const struct ppe_provided_pmu *given = &sink->pmu;
	struct ppe_arena *arena = sink->call->arena;
	const char *problem = NULL;
	struct ppe_pmu *pmu;

	if (sink->events || !given->name || !*given->name || given->kind > PPE_PMU_TOOL ||
	    given->type > UINT32_MAX)
		ppe_throw(arena, EINVAL, "the provider gave a malformed PMU");
	if (ppe_check_flags(given->flags, PPE_FLAGS_OF_PROVIDED_PMU, NULL))
		ppe_throw(arena, EINVAL, "the provider gave the PMU %s an unknown flag",
			  given->name);
	if (ppe_pmu_named(sink->call->machine, given->name))
		return;
	pmu = ppe_machine_add_pmu(sink->call, ppe_strdup(arena, given->name), PPE_FROM_PROVIDER);
	pmu->type = given->type;
	pmu->kind = given->kind;
	if (given->flags & PPE_PROVIDED_CATCH_ALL)
		sink->call->machine->catch_all = pmu;
	if (given->cpus && !(pmu->cpus = ppe_cpuset_parse(arena, given->cpus, &problem)))
		ppe_throw(arena, EINVAL, "the provider's CPUs for %s are %s", pmu->name, problem);
	add_fields(arena, pmu, given->fields);
}

static void add_event(void *argument)
{
	const struct ppe_sink *sink = argument;
	const struct ppe_provided_event *given = &sink->event;
	struct ppe_arena *arena = sink->call->arena;
	struct ppe_definition *definition = PPE_NEW(arena, struct ppe_definition);
	const char *why;

	if (!sink->events || !given->name || !given->terms)
		ppe_throw(arena, EINVAL, "the provider gave a malformed event");
	if (given->flags & ~(uint64_t)EVENT_FLAGS)
		ppe_throw(arena, EINVAL, "the provider gave the event %s an unknown flag",
			  given->name);
	definition->name = ppe_strdup(arena, given->name);
	definition->source = PPE_SOURCE_PROVIDER;
	definition->unit = ppe_strdup(arena, given->unit);
	definition->description = ppe_strdup(arena, given->description);
	definition->scale = given->scale;
	definition->flags = given->flags;
	why = ppe_parse_settings(arena, given->terms, &definition->settings);
	if (why)
		definition->problem = ppe_sprintf(arena, "the provider's encoding %s", why);
	for (size_t i = 0; i < definition->settings.count; i++)
		if (ppe_equal(definition->settings.items[i].name, "period"))
			definition->period = definition->settings.items[i].value;
	PPE_PUSH(arena, sink->events, definition);
}

/* A failure is kept until the provider returns: unwinding through its frames would leak. */
static int take(struct ppe_sink *sink, void *ours, size_t size, const void *given,
		void (*work)(void *))
{
	struct ppe_arena *arena = sink->call->arena;

	if (!sink->status)
		sink->status = ppe_copy_sized(ours, size, given, arena->error_context->error);
	if (!sink->status)
		sink->status = ppe_arena_try(arena, work, sink);
	return sink->status;
}

int ppe_sink_take_pmu(struct ppe_sink *sink, const struct ppe_provided_pmu *pmu)
{
	return take(sink, &sink->pmu, sizeof(sink->pmu), pmu, add_pmu);
}

int ppe_sink_take_event(struct ppe_sink *sink, const struct ppe_provided_event *event)
{
	return take(sink, &sink->event, sizeof(sink->event), event, add_event);
}

static void finish(const struct ppe_sink *sink, int status)
{
	if (sink->status)
		ppe_rethrow(sink->call->arena, -sink->status);
	if (status < 0)
		ppe_throw(sink->call->arena, -status, "the provider failed: %s", strerror(-status));
}

void ppe_provider_add_pmus(const struct ppe_call *call)
{
	const struct ppe_provider *provider = &call->machine->provider;
	struct ppe_sink sink = { .call = call };

	if (provider->list_pmus)
		finish(&sink, provider->list_pmus(provider->context, &sink));
}

void ppe_provider_events(const struct ppe_call *call, const struct ppe_pmu *pmu, const char *name,
			 ppe_definitions *found)
{
	const struct ppe_provider *provider = &call->machine->provider;
	struct ppe_sink sink = { .call = call, .events = found };

	if (provider->list_events && ppe_pmu_exists(pmu))
		finish(&sink, provider->list_events(provider->context, pmu->name, name, &sink));
}
