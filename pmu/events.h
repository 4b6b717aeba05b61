/* The names of events, and where their definitions come from. */
#ifndef PPE_PMU_EVENTS_H
#define PPE_PMU_EVENTS_H

#include "base/attr.h"
#include "base/similar.h"
#include "pmu/pmu.h"

/* What the name of an event stands for. */
struct ppe_definition {
	const char *name; /* NULL for an event written as numbers */
	enum ppe_source source;
	uint32_t type;	 /* of a generic event */
	uint64_t config; /* before the settings */
	struct ppe_settings settings;
	const struct ppe_encoded *encoded; /* what the settings come to on one PMU, or NULL */
	const char *unit, *description, *problem;
	double scale; /* 0 means 1 */
	uint64_t period;
	uint32_t flags; /* enum ppe_event_flag */
	uint32_t prose; /* where the table has the description */
	uint32_t general_counters;
	uint8_t extra_registers;
	bool fixed_only;
	bool precise_only; /* the vendor defines it only for PEBS */
	bool is_corrected; /* the kernel's JSON has another encoding, which is wrong */
};

typedef PPE_VECTOR(const struct ppe_definition *) ppe_definitions;

static inline double ppe_scale_of(const struct ppe_definition *definition)
{
	return definition->scale ? definition->scale : 1;
}

/* ---- format.c ---- */

struct ppe_config {
	uint64_t words[PPE_CONFIG_WORDS];
	uint64_t written_bits[PPE_CONFIG_WORDS]; /* those that were set, even if to 0 */
};

struct ppe_encoded {
	const struct ppe_pmu *pmu;
	struct ppe_config config;
};

enum ppe_setting_status {
	PPE_SETTING_ENCODED,
	PPE_SETTING_IS_PARAMETER,
	PPE_SETTING_HAS_NO_FIELD,
	PPE_SETTING_FIELD_UNUSABLE,
	PPE_SETTING_TOO_WIDE,
};

/* Sets *found to the field that the setting names, or to NULL. */
enum ppe_setting_status ppe_encode_setting(const struct ppe_call *call, struct ppe_pmu *pmu,
					   const struct ppe_setting *setting,
					   struct ppe_config *config,
					   const struct ppe_field **found);
/* All of a PMU's own event. NULL if the event is unusable or needs parameters. */
const struct ppe_encoded *ppe_encode_definition(const struct ppe_call *call, struct ppe_pmu *pmu,
						const struct ppe_definition *definition);
/* The `config` of a PMU's own event. False if the event is unusable or needs parameters. */
bool ppe_config_of(const struct ppe_call *call, struct ppe_pmu *pmu,
		   const struct ppe_definition *definition, uint64_t *config);

/* ---- names.c ---- */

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
/* False for a generic, software or tool event's name in another case than perf's lexer has. */
bool ppe_has_listed_case(const char *name);
/* Every generic event once, under its usual name. */
void ppe_generic_events(struct ppe_arena *arena, ppe_definitions *events);
/* Of the names that one generic or software event has, the first. Any other event has one. */
const char *ppe_usual_name(const struct ppe_definition *definition);

/* ---- sysfs-events.c ---- */

struct ppe_match {
	struct ppe_pmu *pmu;
	const struct ppe_definition *definition;
};

struct ppe_matches {
	struct ppe_match *items;
	size_t count, capacity;
};

/* Keeps the list in PMU order. A PMU that is in it already has the name from a better source. */
void ppe_add_match(const struct ppe_call *call, struct ppe_matches *found, struct ppe_match match);
void ppe_add_matches(const struct ppe_call *call, struct ppe_matches *found,
		     const struct ppe_matches *more);

struct ppe_sysfs_event {
	const char *name;
	struct ppe_pmu *pmu;
	unsigned int side_files;
	struct ppe_definition *definition;
	atomic_bool loaded;
};

size_t ppe_sysfs_event_count(const struct ppe_call *call, struct ppe_pmu *pmu);
const struct ppe_definition *ppe_sysfs_definition(const struct ppe_call *call,
						  struct ppe_sysfs_event *event);
struct ppe_sysfs_event *ppe_sysfs_event(const struct ppe_call *call, struct ppe_pmu *pmu,
					const char *name);
void ppe_sysfs_find_everywhere(const struct ppe_call *call, const char *name,
			       struct ppe_matches *found);
/* Whether a file of this name says more about an event, as NAME.scale does, and is none itself. */
bool ppe_is_side_file(const char *name);

/* ---- provider.c ---- */

void ppe_provider_add_pmus(const struct ppe_call *call);
/* Never call this from a loader: the provider may take locks of its own. */
void ppe_provider_events(const struct ppe_call *call, const struct ppe_pmu *pmu, const char *name,
			 ppe_definitions *found);

/* The provider's callbacks. They return 0 or a negated errno, and never throw. */
int ppe_sink_take_pmu(struct ppe_sink *sink, const struct ppe_provided_pmu *pmu);
int ppe_sink_take_event(struct ppe_sink *sink, const struct ppe_provided_event *event);

/* ---- tracefs.c ---- */

struct ppe_trace_point {
	const char *system, *name;
	struct ppe_definition *definition; /* NULL if the folder has no id */
	int error;
	atomic_bool loaded;
};

struct ppe_trace_system {
	const char *name;
	struct ppe_trace_point *points;
	size_t count;
	int error;
	atomic_bool listed;
};

struct ppe_tracefs {
	struct ppe_trace_system *systems;
	size_t count;
	int error;
};

const struct ppe_tracefs *ppe_tracefs(const struct ppe_call *call);
/* NULL if there is none. Its points are not listed yet. */
struct ppe_trace_system *ppe_trace_system(const struct ppe_call *call, const char *name);
struct ppe_trace_system *ppe_list_trace_system(const struct ppe_call *call,
					       struct ppe_trace_system *system);
/* In a system that has been listed. NULL if there is none. */
struct ppe_trace_point *ppe_trace_point(const struct ppe_trace_system *system, const char *name);
/* Those that match both names or globs, in name order. Unusable ones have a problem set. */
void ppe_find_tracepoints(const struct ppe_call *call, const char *system, const char *name,
			  ppe_definitions *found);

/* ---- events.c ---- */

/*
 * Each PMU's own namespace: sysfs first, then the vendor table, then the provider. No lookup here
 * ever gives a generic event.
 */

const struct ppe_definition *ppe_find_on_pmu(const struct ppe_call *call, struct ppe_pmu *pmu,
					     const char *name);
/* What the vendor table has for the name, even if sysfs hides that. */
const struct ppe_definition *ppe_find_in_table(const struct ppe_call *call,
					       const struct ppe_pmu *pmu, const char *name);
/* In PMU order. */
void ppe_find_everywhere(const struct ppe_call *call, const char *name, struct ppe_matches *found);
/* Every event of the PMU, each name once. */
void ppe_pmu_events(const struct ppe_call *call, struct ppe_pmu *pmu, ppe_definitions *events);
/* The same without the provider's, for a loader, which holds the machine's lock. */
void ppe_pmu_unprovided_events(const struct ppe_call *call, struct ppe_pmu *pmu,
			       ppe_definitions *events);
/* NULL if it has none. */
const char *ppe_definition_summary(const struct ppe_call *call,
				   const struct ppe_definition *definition);

struct ppe_named_config {
	const struct ppe_definition *definition;
	uint64_t words[PPE_CONFIG_WORDS];
};

typedef PPE_VECTOR(struct ppe_named_config) ppe_named_configs;

/* Of the events that sysfs, tracefs or the table gives the PMU, and that need no parameter. */
const ppe_named_configs *ppe_pmu_configs(const struct ppe_call *call, struct ppe_pmu *pmu);

/* The event that has exactly these words, by preference a vendor's that is not deprecated. */
const struct ppe_definition *ppe_event_with_config(const struct ppe_call *call, struct ppe_pmu *pmu,
						   const uint64_t words[PPE_CONFIG_WORDS]);
/* For an event of sysfs, the vendor's event that has its encoding. Else `definition` itself. */
const struct ppe_definition *ppe_described_as(const struct ppe_call *call, struct ppe_pmu *pmu,
					      const struct ppe_definition *definition);

/* What tells a core PMU's events apart, less their filters. */
struct ppe_event_code {
	uint64_t event, umask;
};

/* False if the PMU has no `event` field. */
bool ppe_event_code_of(const struct ppe_call *call, struct ppe_pmu *pmu, uint64_t config,
		       struct ppe_event_code *code);
/* False if the table does not know the PMU's CPU. Unit masks of one event may be combined. */
bool ppe_pmu_lacks_code(const struct ppe_call *call, struct ppe_pmu *pmu,
			struct ppe_event_code code);

void ppe_offer_pmu_names(const struct ppe_call *call, struct ppe_pmu *pmu,
			 struct ppe_similar *search);
void ppe_offer_generic_names(const struct ppe_call *call, struct ppe_similar *search);

#endif
