#include "resolve/foreign/generic.h"

#include "base/text.h"
#include "resolve/foreign/dialect.h"

static const struct ppe_renaming irregular[] = {
	{ "perf_count_hw_ref_cpu_cycles", "ref-cycles" },
	{ "perf_count_sw_page_faults_min", "minor-faults" },
	{ "perf_count_sw_page_faults_maj", "major-faults" },
	{ "perf_count_hw_cache_references", "cache-references" },
	{ "perf_count_hw_cache_misses", "cache-misses" },
};

static const char *cache_event(struct ppe_arena *arena, const char *cache,
			       const struct ppe_foreign_spelling *spelling)
{
	const char *operation = NULL, *result = NULL;

	for (size_t i = 0; i < spelling->masks.count; i++) {
		const char *mask = spelling->masks.items[i];
		const char **part =
			ppe_equal(mask, "access") || ppe_equal(mask, "miss") ? &result : &operation;

		if (*part)
			return NULL;
		*part = mask;
	}
	return ppe_sprintf(arena, "%s-%s-%s", ppe_equal(cache, "ll") ? "LLC" : cache,
			   operation ? operation : "read", result ? result : "miss");
}

const char *ppe_name_for_perf_constant(struct ppe_arena *arena,
				       const struct ppe_foreign_spelling *spelling)
{
	static const char *const prefixes[] = { "perf_count_hw_", "perf_count_sw_", "rapl_" };
	const char *cache = ppe_after(spelling->event, "perf_count_hw_cache_");

	for (size_t i = 0; !spelling->masks.count && i < PPE_COUNT(irregular); i++)
		if (ppe_equal(irregular[i].theirs, spelling->event))
			return irregular[i].ours;
	if (cache)
		return cache_event(arena, cache, spelling);
	for (size_t i = 0; !spelling->masks.count && i < PPE_COUNT(prefixes); i++) {
		char *name = ppe_strdup(arena, ppe_after(spelling->event, prefixes[i]));

		for (char *c = name; c && (c = strchr(c, '_'));)
			*c = '-';
		if (name)
			return ppe_equal(name, "energy-dram") ? "energy-ram" : name;
	}
	return NULL;
}
