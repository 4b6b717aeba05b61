/* Which counters and extra registers the events of an Intel core may take. */
#ifndef PPE_DRIVER_INTEL_CONSTRAINTS_H
#define PPE_DRIVER_INTEL_CONSTRAINTS_H

#include "driver/driver.h"

/* What the driver will program, less the bits that say when to count. The event is mapped. */
uint64_t ppe_intel_hardware_config(const struct ppe_opening *opening);
bool ppe_intel_is_guest_lbr(const struct ppe_opening *opening);
struct ppe_hw_counters ppe_intel_counters(const struct ppe_opening *opening);
void ppe_intel_constrain(const struct ppe_opening *opening,
			 struct ppe_event_constraint *constraint);
struct ppe_refusal *ppe_intel_check_register(const struct ppe_opening *opening);
struct ppe_refusal *ppe_intel_check_some_counter(const struct ppe_opening *opening);

struct ppe_refusal *ppe_intel_check_register_in_effect(const struct ppe_opening *opening);
bool ppe_intel_needs_register(const struct ppe_opening *opening);

#endif
