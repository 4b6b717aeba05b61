/* Decides which of the table's events belong to which of a machine's PMUs. */
#ifndef PPE_PMU_TABLE_MODEL_H
#define PPE_PMU_TABLE_MODEL_H

#include "pmu/pmu.h"
#include "pmu/table/table.h"

/* The table's model for the CPU behind a PMU, or -1. */
int ppe_pmu_model(const struct ppe_call *call, struct ppe_pmu *pmu);
/* As a row of the table would match. */
bool ppe_cpuid_is(const struct ppe_call *call, const char *pattern, const char *cpuid);
/* Whether the model is one of this machine's. The system model always is. */
bool ppe_machine_has_model(const struct ppe_call *call, uint32_t model);
/* The machine's first model, or -1. */
int ppe_machine_model(const struct ppe_call *call);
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

#endif
