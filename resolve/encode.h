/* Lays an event's bits for one PMU. What stands in the way is returned as data, not worded. */
#ifndef PPE_RESOLVE_ENCODE_H
#define PPE_RESOLVE_ENCODE_H

#include "pmu/encode.h"
#include "pmu/owners.h"
#include "resolve/event.h"

/* Why a PMU cannot take an event. */
enum ppe_miss_kind {
	PPE_MISS_UNKNOWN_EVENT,
	PPE_MISS_NOT_A_CORE_PMU,
	PPE_MISS_UNKNOWN_TERM,
	PPE_MISS_EVENT_NEEDS_FIELD,
	PPE_MISS_NO_CPUS,
	PPE_MISS_TERM_CONFLICT,
	PPE_MISS_TWO_EVENTS,
	PPE_MISS_GENERIC_WITH_CONFIG,
	PPE_MISS_NO_VALUE,
	PPE_MISS_NOT_A_NUMBER,
	PPE_MISS_TOO_WIDE,
	PPE_MISS_PARAMETER,
	PPE_MISS_UNUSABLE_FIELD,
	PPE_MISS_UNUSABLE_EVENT,
	PPE_MISS_UNUSABLE_PMU,
};

/* Each pointer is NULL where it does not apply. */
struct ppe_miss {
	enum ppe_miss_kind kind;
	const struct ppe_config_term *term, *other_term;
	const struct ppe_setting *setting;
	const struct ppe_field *field;
	unsigned int word; /* of a conflict */
};

struct ppe_misses {
	struct ppe_miss *items;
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
 * Encodes the match's definition with these terms on top. Returns whether there was no miss.
 * `misses` is emptied and then gets them, unless it is NULL.
 */
bool ppe_encode(const struct ppe_call *call, struct ppe_match match, const struct ppe_terms *terms,
		struct ppe_encoding *encoding, struct ppe_misses *misses);

#endif
