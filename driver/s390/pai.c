/* s390's counters of crypto and AI: pai_event_valid() in arch/s390/kernel/perf_pai.c. */
#include "base/text.h"
#include "driver/driver.h"

#include <errno.h>

static struct ppe_refusal *check_event(const struct ppe_opening *opening)
{
	enum { CRYPTO_ALL = 0x1000, NNPA_ALL = 0x1800 };
	const bool is_crypto = ppe_equal(opening->pmu->name, "pai_crypto");
	const unsigned int all = is_crypto ? CRYPTO_ALL : NNPA_ALL;
	const struct ppe_attr *attr = opening->attr;
	struct ppe_refusal *refusal;

	if (attr->sample_period && attr->config != all) {
		refusal = ppe_refuse(opening, PPE_CODE_SAMPLING_REFUSED, EINVAL,
				     "%s samples only the sum of its counters, which is event %#x",
				     opening->pmu->name, all);
		refusal->help = "each sample of that event has the counters one by one";
		return refusal;
	}
	if (attr->config < all)
		return ppe_refuse(opening, PPE_CODE_NO_SUCH_COUNTER, ENOENT,
				  "the events of %s are numbered from %#x", opening->pmu->name,
				  all);
	return is_crypto ? NULL : ppe_refuse_excludes(opening, PPE_EXCLUDE_USER, EINVAL);
}

const struct ppe_driver ppe_pai_driver = {
	.names = PPE_NAMES("pai_crypto", "pai_ext"),
	.kind = PPE_PMU_OTHER,
	.arch = PPE_ARCH_S390,
	.checks = PPE_CHECKS(check_event),
};
