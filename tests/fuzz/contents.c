/* The parsers of single sysfs files. */
#include "sysfs/reader.h"

#include "base/attr.h"
#include "base/cpuset.h"
#include "base/text.h"
#include "pmu/pmu.h"
#include "tests/fuzz/common.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct ppe_arena arena = { 0 };
	const char *text = ppe_strndup(&arena, (const char *)data, size), *problem;
	const struct ppe_cpuset *cpus = ppe_cpuset_parse(&arena, text, &problem);
	struct ppe_settings settings;
	struct ppe_field field;
	uint64_t bits;
	double scale;

	if (cpus && !ppe_cpuset_equal(cpus, ppe_cpuset_parse(&arena, cpus->text, &problem)))
		abort();
	if (!ppe_parse_format(&arena, text, &field) && ppe_deposit(size, field.mask, &bits) &&
	    ppe_extract(bits, field.mask) != size)
		abort();
	ppe_parse_settings(&arena, text, &settings);
	ppe_parse_positive_real(text, &scale);
	ppe_info_value(&arena, text, "model");
	ppe_arena_release(&arena);
	return 0;
}
