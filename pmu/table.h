/* The vendor table. */
#ifndef PPE_PMU_TABLE_H
#define PPE_PMU_TABLE_H

#include "pmu/events.h"

#include <stdbool.h>
#include <stddef.h>

/* ---- table.c ---- */

/*
 * The vendor event table, mapped and searched in place. docs/contributing.md gives the layout. Each
 * block is checked against its checksum when first touched; damage throws EBADMSG.
 */

struct ppe_table_array {
	uint32_t offset, count;
};

struct ppe_table {
	const char *path;
	const unsigned char *bytes; /* NULL if there is no table */
	bool is_mapped;
	size_t whole_size;
	uint32_t size; /* without the checksums */
	atomic_bool *checked;
	struct ppe_table_array cpus, units, models, index, metric_names;
	struct ppe_table_array metrics; /* by model; empty in a table that was made without them */
	struct ppe_table_array sources;
};

enum { PPE_SYSTEM_MODEL = 0, PPE_PLACE_SIZE = 8 };

/* Where one model defines a name, and for which kind of PMU. */
struct ppe_place {
	uint32_t model, unit, record;
};

struct ppe_places {
	const char *name;
	const unsigned char *bytes;
	uint32_t count;
};

struct ppe_model {
	const char *name, *vendor;
	struct ppe_table_array events, counters;
};

/* A text that is absent is empty. */
struct ppe_metric_row {
	const char *name, *formula, *groups, *threshold, *scale_unit, *constraint, *compat;
	const char *aggregation, *summary, *details;
	bool has_unit;
	uint32_t unit;
};

struct ppe_cpu_row {
	const char *arch, *pattern;
	uint32_t model;
};

/* A missing file is an error only if `required`. A NULL path gives an empty table. */
void ppe_table_open(const struct ppe_call *call, const char *path, bool required);
/* The bytes must outlive the machine. */
void ppe_table_borrow(const struct ppe_call *call, const void *bytes, size_t size);
/* Accepts NULL. */
void ppe_table_close(struct ppe_table *table);

static inline bool ppe_has_table(const struct ppe_call *call)
{
	return call->machine->table->bytes;
}

/* What the table was made from, in words. NULL past the last. */
const char *ppe_table_source(const struct ppe_call *call, size_t index);
/* Where the index has a name, in any case; or PPE_NO_SLOT, which has no places. */
#define PPE_NO_SLOT UINT32_MAX
uint32_t ppe_table_slot(const struct ppe_call *call, const char *name);
struct ppe_places ppe_table_places(const struct ppe_call *call, uint32_t slot);
struct ppe_cpu_row ppe_table_cpu(const struct ppe_call *call, uint32_t index);
const char *ppe_table_unit(const struct ppe_call *call, uint32_t unit);
/* Whether some CPU has a metric, or a group of metrics, of this name. */
bool ppe_table_has_metric(const struct ppe_call *call, const char *name);
/* False past the model's last. */
bool ppe_table_metric(const struct ppe_call *call, uint32_t model, uint32_t index,
		      struct ppe_metric_row *metric);
/* The description of one of the model's groups of metrics, or NULL. */
const char *ppe_table_metric_group(const struct ppe_call *call, uint32_t model, const char *name);
struct ppe_model ppe_table_model(const struct ppe_call *call, uint32_t model);
/* Of the model's event at `index`. The place has only its unit and its record. */
struct ppe_place ppe_table_event_place(const struct ppe_call *call, const struct ppe_model *model,
				       uint32_t index);
const char *ppe_table_event_name(const struct ppe_call *call, const struct ppe_model *model,
				 uint32_t index);
/* The number of general counters, or 0 if the table does not say. */
uint32_t ppe_table_counters(const struct ppe_call *call, uint32_t model, uint32_t unit);

struct ppe_definition *ppe_table_definition(const struct ppe_call *call, const char *name,
					    uint32_t record);
/* False if the record has more than a code, such as a counter mask or an offcore response. */
bool ppe_table_plain_code(const struct ppe_call *call, uint32_t record, uint64_t *event,
			  uint64_t *umask);
/* The identifier patterns of a system PMU's event, one to a line. */
const char *ppe_table_compat(const struct ppe_call *call, uint32_t record);

enum ppe_prose { PPE_PROSE_SUMMARY, PPE_PROSE_DETAILS, PPE_PROSE_TOPIC };
const char *ppe_table_prose(const struct ppe_call *call, uint32_t prose, enum ppe_prose which);

static inline uint32_t ppe_le32(const unsigned char *bytes)
{
	return bytes[0] | bytes[1] << 8 | bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static inline struct ppe_place ppe_place_at(const struct ppe_places *places, uint32_t index)
{
	const unsigned char *bytes = places->bytes + (size_t)index * PPE_PLACE_SIZE;
	uint32_t both = ppe_le32(bytes);

	return (struct ppe_place){ both & 0xffff, both >> 16, ppe_le32(bytes + 4) };
}

/* ---- table-model.c ---- */

/* Matches the first `length` bytes of `text` against a table pattern, up to its line's end. */
bool ppe_pattern_match(const char *pattern, const char *text, size_t length);

/* The table's model for the CPU behind a PMU, or -1. */
int ppe_pmu_model(const struct ppe_call *call, struct ppe_pmu *pmu);
/* As a row of the table would match. */
bool ppe_cpuid_is(const struct ppe_call *call, const char *pattern, const char *cpuid);
/* Whether the model is one of this machine's. The system model always is. */
bool ppe_machine_has_model(const struct ppe_call *call, uint32_t model);
/* The machine's first model, or -1. */
int ppe_machine_model(const struct ppe_call *call);
/* Whether that is the model of a row for a whole x86 family, which may be a later core's. */
bool ppe_matches_only_family(const struct ppe_call *call);
/* How many general counters the table gives the PMU, or 0 if it does not say. */
uint32_t ppe_pmu_counter_count(const struct ppe_call *call, struct ppe_pmu *pmu);
/* The PMUs that a table unit such as "uncore_cha" stands for. */
const struct ppe_pmus *ppe_unit_pmus(const struct ppe_call *call, uint32_t unit);
bool ppe_is_core_unit(const struct ppe_call *call, uint32_t unit);
bool ppe_unit_covers(const struct ppe_call *call, uint32_t unit, const struct ppe_pmu *pmu);
/* Whether the PMU's identifier matches one of the patterns, which have a line each. */
bool ppe_is_compatible(const struct ppe_call *call, struct ppe_pmu *pmu, const char *patterns);
/* Whether a PMU of the place's unit has the right CPU or identifier for it. */
bool ppe_place_suits(const struct ppe_call *call, struct ppe_place place, struct ppe_pmu *pmu);
/* The identity of one CPU that has the model of this name, such as graniterapids. Else NULL. */
const char *ppe_cpuid_of_model(const struct ppe_call *call, const char *name);

struct ppe_vendor_event {
	const char *name;
	struct ppe_matches matches; /* in PMU order; never empty */
	atomic_bool shadow_loaded;
	bool shadowed;
};

/* NULL unless the table gives the name to a PMU of this machine. */
struct ppe_vendor_event *ppe_vendor_event(const struct ppe_call *call, const char *name);
/* Whether one of its PMUs has the name in sysfs too. */
bool ppe_is_shadowed(const struct ppe_call *call, struct ppe_vendor_event *event);

/* ---- events.c ---- */

/* The commonest name of the code on the cores of this architecture, and where it has that code. */
struct ppe_places ppe_places_of_code(const struct ppe_call *call, struct ppe_event_code code);

#endif
