/* CoreSight trace: etm_event_init() in drivers/hwtracing/coresight/coresight-etm-perf.c. */
#include "driver/driver.h"

#include <errno.h>

const struct ppe_driver ppe_coresight_driver = {
	.names = PPE_NAMES("cs_etm"),
	.kind = PPE_PMU_AUX,
	.capabilities = PPE_CAP_NO_EVENTS | PPE_CAP_AUX_PAUSE,
	.default_period = 1,
	.second_event_error = EBUSY,
	.if_absent = "it needs an Arm kernel with CONFIG_CORESIGHT",
};
