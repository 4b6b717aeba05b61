/* The events that PMUs list in sysfs. */
#include "base/text.h"
#include "pmu/events.h"

void ppe_add_match(const struct ppe_call *call, struct ppe_matches *found, struct ppe_match match)
{
	size_t at = found->count;

	while (at && found->items[at - 1].pmu->index > match.pmu->index)
		at--;
	if (at && found->items[at - 1].pmu == match.pmu)
		return;
	PPE_PUSH(call->arena, found, match);
	for (size_t i = found->count - 1; i > at; i--)
		found->items[i] = found->items[i - 1];
	found->items[at] = match;
}

void ppe_add_matches(const struct ppe_call *call, struct ppe_matches *found,
		     const struct ppe_matches *more)
{
	size_t size = more->count * sizeof(*more->items);

	/* Copying the instances of an uncore event at once gains 8% in `make bench`. */
	if (!found->count) {
		found->items = memcpy(ppe_alloc(call->arena, size), more->items, size);
		found->count = found->capacity = more->count;
		return;
	}
	for (size_t i = 0; i < more->count; i++)
		ppe_add_match(call, found, more->items[i]);
}

enum side_file { SCALE, UNIT, PER_PACKAGE, SNAPSHOT, SIDE_FILE_COUNT };

static const char *const suffixes[SIDE_FILE_COUNT] = { ".scale", ".unit", ".per-pkg", ".snapshot" };

static int side_file_of(const char *name)
{
	const char *dot = strrchr(name, '.');

	for (int i = 0; dot && i < SIDE_FILE_COUNT; i++)
		if (ppe_equal(dot, suffixes[i]))
			return i;
	return -1;
}

bool ppe_is_side_file(const char *name)
{
	return side_file_of(name) >= 0;
}

static int compare_events(const void *left, const void *right)
{
	const struct ppe_sysfs_event *a = left, *b = right;
	int order = ppe_compare_nocase(a->name, b->name);

	return order ? order : strcmp(a->name, b->name);
}

static int compare_to_event(const void *name, const void *event)
{
	return ppe_compare_nocase(name, ((const struct ppe_sysfs_event *)event)->name);
}

/* Of names that differ in case alone, an exact match wins, and else the first. */
static struct ppe_sysfs_event *search(struct ppe_pmu *pmu, const char *name)
{
	size_t at = ppe_lower_bound(name, pmu->events, pmu->event_count, sizeof(*pmu->events),
				    compare_to_event);
	struct ppe_sysfs_event *found = NULL;

	for (; at < pmu->event_count && ppe_equal_nocase(pmu->events[at].name, name); at++)
		if (!found || ppe_equal(pmu->events[at].name, name))
			found = &pmu->events[at];
	return found;
}

static void list_events(const struct ppe_call *call, void *object)
{
	struct ppe_pmu *pmu = object;
	struct ppe_folder folder;

	if (pmu->origin != PPE_FROM_SYSFS)
		return;
	folder = ppe_read_folder(call->arena, &call->machine->reader, PPE_AREA_PMUS,
				 ppe_path(call->arena, pmu->name, "events", NULL));
	pmu->events = PPE_NEW_ARRAY(call->arena, struct ppe_sysfs_event, folder.count);
	pmu->events_error = folder.error;
	pmu->event_count = 0;
	for (size_t i = 0; i < folder.count; i++) {
		if (side_file_of(folder.items[i].name) < 0) {
			pmu->events[pmu->event_count].name = folder.items[i].name;
			pmu->events[pmu->event_count++].pmu = pmu;
		}
	}
	ppe_sort(pmu->events, pmu->event_count, sizeof(*pmu->events), compare_events);
	for (size_t i = 0; i < folder.count; i++) {
		const char *name = folder.items[i].name;
		int side = side_file_of(name);
		struct ppe_sysfs_event *event;

		if (side < 0)
			continue;
		name = ppe_strndup(call->arena, name, strlen(name) - strlen(suffixes[side]));
		event = search(pmu, name);
		if (event && ppe_equal(event->name, name))
			event->side_files |= 1U << side;
	}
}

size_t ppe_sysfs_event_count(const struct ppe_call *call, struct ppe_pmu *pmu)
{
	ppe_load(call, &pmu->events_listed, list_events, pmu);
	return pmu->event_count;
}

struct ppe_sysfs_event *ppe_sysfs_event(const struct ppe_call *call, struct ppe_pmu *pmu,
					const char *name)
{
	return ppe_sysfs_event_count(call, pmu) ? search(pmu, name) : NULL;
}

/* Reads the event's file, or one beside it. Returns NULL, or what is wrong with it. */
static const char *read_part(const struct ppe_call *call, const struct ppe_sysfs_event *event,
			     int side, struct ppe_definition *definition)
{
	struct ppe_arena *arena = call->arena;
	const char *name =
		side < 0 ? event->name : ppe_sprintf(arena, "%s%s", event->name, suffixes[side]);
	const char *path = ppe_path(arena, event->pmu->name, "events", name);
	struct ppe_file file = ppe_read(arena, &call->machine->reader, PPE_AREA_PMUS, path);
	const char *why = NULL;

	if (file.error)
		return ppe_file_problem(arena, PPE_AREA_PMUS, path, file.error);
	if (side < 0)
		why = ppe_parse_settings(arena, file.text, &definition->settings);
	else if (side == SCALE && !ppe_parse_positive_real(file.text, &definition->scale))
		why = "is not a number above zero";
	else if (side == UNIT)
		definition->unit = file.text;
	else if (side != SCALE && strcmp(file.text, "0") != 0)
		definition->flags |= side == SNAPSHOT ? PPE_EVENT_SNAPSHOT : PPE_EVENT_PER_PACKAGE;
	return why ? ppe_sprintf(arena, "%s %s", ppe_full_path(arena, PPE_AREA_PMUS, path), why) :
		     NULL;
}

static void load_event(const struct ppe_call *call, void *object)
{
	struct ppe_definition *definition = PPE_NEW(call->arena, struct ppe_definition);
	struct ppe_sysfs_event *event = object;

	definition->name = event->name;
	definition->source = PPE_SOURCE_SYSFS;
	for (int side = -1; side < SIDE_FILE_COUNT && !definition->problem; side++)
		if (side < 0 || event->side_files & 1U << side)
			definition->problem = read_part(call, event, side, definition);
	for (size_t i = 0; i < definition->settings.count; i++)
		if (ppe_equal(definition->settings.items[i].name, "period"))
			definition->period = definition->settings.items[i].value;
	event->definition = definition;
}

const struct ppe_definition *ppe_sysfs_definition(const struct ppe_call *call,
						  struct ppe_sysfs_event *event)
{
	ppe_load(call, &event->loaded, load_event, event);
	return event->definition;
}

struct indexed {
	uint32_t hash;
	struct ppe_sysfs_event *event;
};

static int compare_hashes(const void *left, const void *right)
{
	const struct indexed *a = left, *b = right;

	return (a->hash > b->hash) - (a->hash < b->hash);
}

static int compare_indexed(const void *left, const void *right)
{
	const struct ppe_sysfs_event *a = ((const struct indexed *)left)->event;
	const struct ppe_sysfs_event *b = ((const struct indexed *)right)->event;
	int order = compare_hashes(left, right);

	if (!order && a->pmu != b->pmu)
		return a->pmu->index < b->pmu->index ? -1 : 1;
	return order ? order : compare_events(a, b);
}

/* Every PMU's events, by hash and then by PMU. Sorting by name costs 14% in `make bench`. */
typedef PPE_VECTOR(struct indexed) event_index;

static const void *make_index(const struct ppe_call *call, void *unused)
{
	struct ppe_machine *machine = call->machine;
	event_index *index = PPE_NEW(call->arena, event_index);

	(void)unused;
	for (size_t i = 0; i < machine->pmus.count; i++) {
		struct ppe_pmu *pmu = machine->pmus.items[i];
		size_t count = ppe_sysfs_event_count(call, pmu);

		for (size_t j = 0; j < count; j++) {
			struct ppe_sysfs_event *event = &pmu->events[j];
			uint32_t hash = ppe_hash_nocase(event->name, strlen(event->name));

			PPE_PUSH(call->arena, index, ((struct indexed){ hash, event }));
		}
	}
	PPE_SORT(index, compare_indexed);
	return index;
}

void ppe_sysfs_find_everywhere(const struct ppe_call *call, const char *name,
			       struct ppe_matches *found)
{
	const event_index *index = ppe_cached(call, &call->machine->cache, make_index, NULL);
	const struct indexed key = { ppe_hash_nocase(name, strlen(name)), NULL };

	for (size_t at = PPE_LOWER_BOUND(&key, index, compare_hashes);
	     at < index->count && index->items[at].hash == key.hash; at++) {
		struct ppe_sysfs_event *event = index->items[at].event;
		struct ppe_match match = { event->pmu, NULL };
		bool exact = ppe_equal(event->name, name);

		if (!exact && !ppe_equal_nocase(event->name, name))
			continue;
		if (!found->count || found->items[found->count - 1].pmu != event->pmu)
			PPE_PUSH(call->arena, found, match);
		else if (!exact)
			continue;
		found->items[found->count - 1].definition = ppe_sysfs_definition(call, event);
	}
}
