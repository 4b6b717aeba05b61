/* HiSilicon's PCIe trace: hisi_ptt_pmu_event_init() in drivers/hwtracing/ptt/hisi_ptt.c. */
#include "driver/driver.h"

#include <errno.h>

const struct ppe_driver ppe_hisi_ptt_driver = {
	.names = PPE_NAMES("hisi_ptt*"),
	.kind = PPE_PMU_AUX,
	.capabilities = PPE_CAP_NO_EXCLUDE,
	.default_period = 1,
	.second_event_error = EBUSY,
	.if_absent = "it needs a HiSilicon PTT device, and CONFIG_HISI_PTT",
};
