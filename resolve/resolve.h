/* Syntax tree to events, and what else later stages ask of the resolver. */
#ifndef PPE_RESOLVE_RESOLVE_H
#define PPE_RESOLVE_RESOLVE_H

#include "resolve/event.h"

/* ---- encode.c ---- */

/* Why a PMU cannot take an event. */
enum ppe_lookup_error_kind {
	PPE_LOOKUP_UNKNOWN_EVENT,
	PPE_LOOKUP_NOT_A_CORE_PMU,
	PPE_LOOKUP_UNKNOWN_TERM,
	PPE_LOOKUP_EVENT_NEEDS_FIELD,
	PPE_LOOKUP_NO_CPUS,
	PPE_LOOKUP_TERM_CONFLICT,
	PPE_LOOKUP_TWO_EVENTS,
	PPE_LOOKUP_GENERIC_WITH_CONFIG,
	PPE_LOOKUP_NO_VALUE,
	PPE_LOOKUP_NOT_A_NUMBER,
	PPE_LOOKUP_TOO_WIDE,
	PPE_LOOKUP_PARAMETER,
	PPE_LOOKUP_UNUSABLE_FIELD,
	PPE_LOOKUP_UNUSABLE_EVENT,
	PPE_LOOKUP_UNUSABLE_PMU,
};

/* Each pointer is NULL where it does not apply. */
struct ppe_lookup_error {
	enum ppe_lookup_error_kind kind;
	const struct ppe_config_term *term, *other_term;
	const struct ppe_setting *setting;
	const struct ppe_field *field;
	unsigned int word; /* of a conflict */
};

struct ppe_lookup_errors {
	struct ppe_lookup_error *items;
	size_t count, capacity;
};

struct ppe_encoding {
	struct ppe_pmu *pmu;
	const struct ppe_driver *driver;
	const struct ppe_definition *definition;
	const struct ppe_config_term *naming_term; /* that gave the definition, or NULL */
	const struct ppe_config_term *raw_term;	   /* that was read as a raw code, or NULL */
	const struct ppe_cpuset *cpus;
	struct ppe_config config;
	uint32_t type;
	uint32_t flags; /* enum ppe_event_flag */
};

/* The definition of an event that has no name before its slashes. */
extern const struct ppe_definition ppe_by_terms;

/*
 * Encodes the match's definition with these terms on top. Returns whether there was no lookup
 * error. `lookup_errors` is emptied and then gets them, unless it is NULL.
 */
bool ppe_encode(const struct ppe_call *call, struct ppe_match match, const struct ppe_terms *terms,
		struct ppe_encoding *encoding, struct ppe_lookup_errors *lookup_errors);

/* ---- job.c ---- */

/* On every PMU that has it, in PMU order. */
void ppe_find_bare_name(const struct ppe_call *call, const char *name, struct ppe_matches *found);
/* Whether it is an event of some PMU, or a raw code. */
bool ppe_is_known_name(const struct ppe_call *call, const char *name);

/* ---- resolve.c ---- */

/* Adds the events of a string that is parsed. */
void ppe_resolve_events(struct ppe_evlist *evlist, const struct ppe_string *string);
/* Parses and resolves a text that the library itself has made, such as an event of a metric. */
struct ppe_string ppe_resolve_text(struct ppe_evlist *evlist, const char *text);

/* ---- list.c ---- */

typedef PPE_VECTOR(struct ppe_listed_pmu) ppe_listed_pmus;

typedef bool ppe_event_filter(struct ppe_evlist *evlist, const struct ppe_event *event);

struct ppe_search;

/* Adds the events that can open, each with a name that resolves to it. `search` may be NULL. */
void ppe_list_events(struct ppe_evlist *evlist, const struct ppe_list_options *options,
		     struct ppe_search *search, ppe_event_filter *can_open,
		     ppe_listed_pmus *listed);

/* ---- lint.c ---- */

/* Returns the result's text, which has a line for each file at fault. */
const char *ppe_lint_machine(struct ppe_evlist *evlist);

#endif
