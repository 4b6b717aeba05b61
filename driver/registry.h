/* Finds a PMU's driver, and asks the questions that any driver might answer. */
#ifndef PPE_DRIVER_REGISTRY_H
#define PPE_DRIVER_REGISTRY_H

#include "driver/driver.h"

/* Loads the PMU. One that no driver claims gets a driver that refuses next to nothing. */
const struct ppe_driver *ppe_driver_of(const struct ppe_call *call, struct ppe_pmu *pmu);
/* The driver whose PMUs have such names, whether or not the machine has one. Else NULL. */
const struct ppe_driver *ppe_driver_for_name(const char *name);
/* In the order of drivers.def, and then of system.c. NULL past the last. */
const struct ppe_driver *ppe_driver_at(size_t index);

/* The PMU's sysfs event under any name that some driver has for the generic one, or NULL. */
const char *ppe_own_equivalent(const struct ppe_call *call, struct ppe_pmu *pmu,
			       const struct ppe_definition *generic);
/* If the name is of an event that only some core PMUs list, says which. Else NULL. */
const char *ppe_if_event_absent(const char *name);
/* Names the kernels that cannot tie a generic event to this core PMU, if this is one. Else NULL. */
const char *ppe_lacks_extended_type(const struct ppe_call *call, struct ppe_pmu *pmu);

/* What a machine needs from the drivers to sort its PMUs. */
extern const struct ppe_driver_facts ppe_driver_facts;

/* The `vendor` of the core driver for this CPU, or NULL if none says. */
const char *ppe_vendor_of_cpuid(const char *cpuid);

#endif
