/* The drivers of devices and of the system that a row of a table describes. */
#ifndef PPE_DRIVER_SYSTEM_H
#define PPE_DRIVER_SYSTEM_H

#include "driver/driver.h"

/* NULL past the last. */
const struct ppe_driver *ppe_system_driver_at(size_t index);

#endif
