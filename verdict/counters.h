/* Which hardware counters a PMU has, and which of them each event may use. */
#ifndef PPE_VERDICT_COUNTERS_H
#define PPE_VERDICT_COUNTERS_H

#include "verdict/verdict.h"

/* Bits 0-31 of a mask are general counters, and bits from 32 up are fixed ones. */
enum { PPE_FIRST_FIXED = 32, PPE_COUNTER_BITS = 64 };

#define PPE_FIXED(number) (1ULL << (PPE_FIRST_FIXED + (number)))

enum ppe_register {
	PPE_NO_REGISTER,
	PPE_OFFCORE_REGISTER,
	PPE_LATENCY_REGISTER,
	PPE_FRONTEND_REGISTER
};

struct ppe_demand {
	const struct ppe_event *event; /* NULL for the NMI watchdog */
	uint64_t counters;
	bool takes_pair;
	enum ppe_register extra; /* holds its config1 */
	unsigned int extra_count;
};

struct ppe_counter_info {
	uint64_t general; /* 0 if nothing is known */
	bool first_fit;	  /* the driver places events in opening order and never moves one */
	bool assumed;
	bool widened; /* SMT may be off, which doubles the table's counters */
	PPE_VECTOR(struct ppe_constraint) constraints;
};

const struct ppe_counter_info *ppe_counters_of(const struct ppe_call *call, struct ppe_pmu *pmu);
/* False if the event takes no counter. */
bool ppe_demand_of(const struct ppe_call *call, const struct ppe_event *event,
		   struct ppe_demand *demand);
/* False if no watchdog holds one of this PMU's counters. */
bool ppe_watchdog_demand(const struct ppe_call *call, struct ppe_pmu *pmu,
			 struct ppe_demand *demand);
/* "0-3 and fixed 1" */
const char *ppe_counter_names(struct ppe_arena *arena, const struct ppe_pmu *pmu,
			      uint64_t counters);

#endif
