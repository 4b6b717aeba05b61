/* Auto counter reload, which acr_mask and ratio-to-prev ask for: intel_pmu_hw_config(). */
#ifndef PPE_DRIVER_INTEL_RELOAD_H
#define PPE_DRIVER_INTEL_RELOAD_H

#include "driver/driver.h"

/* Whether any member of the group asks for it. */
bool ppe_intel_reloads(const struct ppe_opening *opening);
struct ppe_refusal *ppe_intel_check_reload(const struct ppe_opening *opening);
void ppe_intel_constrain_reload(const struct ppe_opening *opening,
				struct ppe_event_constraint *constraint);

#endif
