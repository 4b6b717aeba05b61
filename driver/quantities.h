/* The things that people measure, and the events and metrics for them: see quantities.def. */
#ifndef PPE_DRIVER_QUANTITIES_H
#define PPE_DRIVER_QUANTITIES_H

#include "driver/driver.h"

/* A line of quantities.def. */
struct ppe_measure {
	enum { PPE_QUANTITY, PPE_BY_EVENT, PPE_BY_METRIC, PPE_NO_MEASURE } kind;
	unsigned int families;	     /* enum ppe_cpu_family */
	const char *name;	     /* of a PPE_QUANTITY, its title */
	const char *caveat;	     /* NULL if it is exact; of a PPE_NO_MEASURE, the reason */
	const char *words, *generic; /* of a PPE_QUANTITY */
};

/* Start with NULL. NULL past the last. */
const struct ppe_measure *ppe_next_quantity(const struct ppe_measure *quantity);
/* Start with the quantity. NULL past the last of its rows. */
const struct ppe_measure *ppe_next_measure(const struct ppe_measure *measure);
const struct ppe_measure *ppe_quantity_of(const struct ppe_measure *measure);
/* What someone wants who writes this generic event, in its usual spelling. May be NULL. */
const struct ppe_measure *ppe_quantity_asked_by(const char *generic);
/* The row that best says what a name of any family's measures, or NULL. */
const struct ppe_measure *ppe_measure_named(const char *name, bool is_metric);

/* For any but a core PMU, that of the machine's first core PMU. */
enum ppe_cpu_family ppe_family_of(const struct ppe_call *call, struct ppe_pmu *pmu);
/* Whether the row is for the family of this machine. */
bool ppe_measure_applies(const struct ppe_call *call, const struct ppe_measure *measure);
/* The core PMUs that have the event of a row, or else the other PMUs that do. */
struct ppe_matches ppe_events_of_measure(const struct ppe_call *call,
					 const struct ppe_measure *measure);
/* The reason of the ABSENT row that applies, or NULL. */
const char *ppe_why_family_lacks(const struct ppe_call *call, const struct ppe_measure *quantity);
/* For a quantity that no row gives this machine. */
const char *ppe_why_not_measured(const struct ppe_call *call, const struct ppe_measure *quantity);

/* The row's caveat, unless the generic event asks for just that. `generic` may be NULL. */
const char *ppe_caveat_for(const struct ppe_measure *measure, const char *generic);

/* A row, and the PMU's event for it. */
struct ppe_measured {
	const struct ppe_measure *measure; /* NULL if there is none */
	const struct ppe_definition *definition;
};

/*
 * What the PMU measures with these config words. `generic` is the usual name of the generic event
 * that the driver has mapped to them, or NULL.
 */
struct ppe_measured ppe_measured_by(const struct ppe_call *call, struct ppe_pmu *pmu,
				    const uint64_t words[PPE_CONFIG_WORDS], const char *generic);

#endif
