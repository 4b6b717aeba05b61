/* The kernel's own counts: perf_swevent_init() in kernel/events/core.c. */
#include "driver/driver.h"

#include <errno.h>

static struct ppe_refusal *check_number(const struct ppe_opening *opening)
{
	if (opening->attr->config < PPE_SW_COUNT)
		return NULL;
	return ppe_refuse(opening, PPE_CODE_NO_SUCH_COUNTER, ENOENT,
			  "the software events are numbered from 0 to %d", PPE_SW_COUNT - 1);
}

const struct ppe_driver ppe_software_driver = {
	.names = PPE_NAMES("software"),
	.kind = PPE_PMU_SOFTWARE,
	.checks = PPE_CHECKS(ppe_check_no_branch_stack, check_number),
};
