/* Offers a machine's event names to the search for what a mistyped word meant. */
#ifndef PPE_PMU_SUGGEST_H
#define PPE_PMU_SUGGEST_H

#include "base/similar.h"
#include "pmu/pmu.h"

void ppe_offer_pmu_names(const struct ppe_call *call, struct ppe_pmu *pmu,
			 struct ppe_similar *search);
void ppe_offer_generic_names(const struct ppe_call *call, struct ppe_similar *search);

#endif
