/* The names that mean the same on every machine: generic, software and tool events. */
#ifndef PPE_PMU_NAMES_H
#define PPE_PMU_NAMES_H

#include "pmu/definition.h"

/* The configs of the tool events that are times. */
enum ppe_tool_time { PPE_DURATION_TIME = 1, PPE_USER_TIME, PPE_SYSTEM_TIME, PPE_TOOL_TIME_END };

struct ppe_name_list {
	const struct ppe_definition *items;
	size_t count;
};

/* Where an event has two names, the usual one comes first. */
extern const struct ppe_name_list ppe_hardware_names, ppe_software_names, ppe_tool_names;

const struct ppe_definition *ppe_name_in(const struct ppe_name_list *list, const char *name);

/* A hardware or cache name, or NULL. */
const struct ppe_definition *ppe_generic_named(struct ppe_arena *arena, const char *name);
/* By type and config, less the extended type. NULL if it has no name. */
const struct ppe_definition *ppe_generic_numbered(struct ppe_arena *arena, uint32_t type,
						  uint64_t config);
/* Whether the name would be a cache event if that cache had that operation. */
bool ppe_is_impossible_cache_event(const char *name);
/* Every generic event once, under its usual name. */
void ppe_generic_events(struct ppe_arena *arena, ppe_definitions *events);
/* Of the names that one generic or software event has, the first. Any other event has one. */
const char *ppe_usual_name(const struct ppe_definition *definition);
#endif
