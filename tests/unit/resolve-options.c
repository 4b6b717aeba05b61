/* What a caller says of itself: how it opens events, and what it will sample. */
#include "lib/lib.h"
#include "tests/unit/support.h"

#include <errno.h>
#include <linux/perf_event.h>

struct answer {
	int status, error_number;
	size_t diagnostics;
	struct perf_event_attr attr;
};

static struct answer sample(const char *machine, const char *text, struct ppe_options options)
{
	struct ppe_result *result;
	struct answer answer = { 0 };

	options.size = sizeof(options);
	options.flags = PPE_RECORD;
	answer.status = ppe_resolve(fixture(machine), text, &options, &result, NULL);
	if (answer.status)
		return answer;
	answer.diagnostics = ppe_result_diagnostic_count(result);
	if (answer.diagnostics)
		answer.error_number = ppe_result_diagnostic(result, 0)->error_number;
	CU_ASSERT_EQUAL(
		ppe_event_attr(ppe_result_event(result, 0), &answer.attr, sizeof(answer.attr)), 0);
	ppe_result_free(result);
	return answer;
}

static void the_sample_type_settles_an_assumption(void)
{
	static const char server[] = "sapphirerapids-2s.txt", loads[] = "cpu/mem-loads/pp";
	const struct ppe_options plain = { .sample_type = PERF_SAMPLE_IP },
				 memory = { .sample_type = PERF_SAMPLE_DATA_SRC };

	CU_ASSERT_EQUAL(sample(server, loads, (struct ppe_options){ 0 }).diagnostics, 1);
	CU_ASSERT_EQUAL(sample(server, loads, plain).diagnostics, 0);
	CU_ASSERT_EQUAL(sample(server, loads, memory).error_number, ENODATA);
	CU_ASSERT_EQUAL(sample(server, "{mem-loads-aux,mem-loads}:pp", memory).diagnostics, 0);
}

static void an_event_s_terms_win(void)
{
	const struct ppe_options options = { .sample_type = PERF_SAMPLE_CALLCHAIN,
					     .sample_period = 5000 };
	struct perf_event_attr attr = sample("icelake.txt", "cycles", options).attr;

	CU_ASSERT(!attr.freq && attr.sample_period == 5000);
	CU_ASSERT_EQUAL(attr.sample_type, PERF_SAMPLE_CALLCHAIN);
	attr = sample("icelake.txt", "cycles/freq=9,call-graph=no/", options).attr;
	CU_ASSERT(attr.freq && attr.sample_freq == 9);
	CU_ASSERT_EQUAL(attr.sample_type, PERF_SAMPLE_PERIOD);
	CU_ASSERT_EQUAL(sample("icelake.txt", "cycles",
			       (struct ppe_options){ .sample_period = 1, .sample_freq = 1 })
				.status,
			-EINVAL);
}

static void branch_stacks_are_asked_of_samplers_alone(void)
{
	const struct ppe_options options = { .sample_type = PERF_SAMPLE_BRANCH_STACK,
					     .branch_sample_type = PERF_SAMPLE_BRANCH_ANY };

	CU_ASSERT_EQUAL(sample("icelake.txt", "cpu-clock", options).error_number, EOPNOTSUPP);
	CU_ASSERT_EQUAL(sample("icelake.txt", "dummy,intel_pt//", options).diagnostics, 0);
}

static void without_cpu_binding_the_pmu_s_own_event_stands_in(void)
{
	struct ppe_machine *old = fixture("qemu-biglittle-6.1");
	const struct ppe_result *result =
		resolve(old, "armv8_cortex_a72/hw:cycles/u", PPE_NO_CPU_BINDING);

	EXPECT_TEXT(outcome(result), "armv8_cortex_a72/cpu_cycles/u");
	CU_ASSERT_FALSE(ppe_event_flags(ppe_result_event(result, 0)) & PPE_EVENT_BIND_TO_CPUS);
	EXPECT_TEXT(outcome(resolve(old, "armv8_cortex_a72/hw:node-loads/", PPE_NO_CPU_BINDING)),
		    "!no-own-equivalent");
	EXPECT_TEXT(outcome(resolve(fixture("rk3399"), "armv8_cortex_a72/hw:cycles/",
				    PPE_NO_CPU_BINDING)),
		    "armv8_cortex_a72/hw:cycles/");
}

static void events_are_described_only_on_request(void)
{
	static const char text[] = "cache-misses,LLC-loads";
	const struct ppe_result *plain = resolve(fixture("amd-zen4.txt"), text, 0),
				*described = resolve(fixture("amd-zen4.txt"), text, PPE_DESCRIBE);

	CU_ASSERT_PTR_NULL(ppe_result_meaning(plain, 0));
	CU_ASSERT_EQUAL(ppe_result_outcome(plain, 0), PPE_OUTCOME_UNKNOWN);
	EXPECT_TEXT(ppe_result_meaning(described, 0)->quantity, "L2 misses");
	CU_ASSERT_EQUAL(ppe_result_meaning(described, 0)->config, 0x964);
	CU_ASSERT_EQUAL(ppe_result_outcome(described, 0), PPE_COUNTS);
	CU_ASSERT_EQUAL(ppe_result_share(described, 0), 1);
	CU_ASSERT_EQUAL(ppe_result_outcome(described, 1), PPE_REFUSED);
	CU_ASSERT_PTR_NULL(ppe_result_meaning(described, 2));
	CU_ASSERT_PTR_NULL(ppe_result_meaning(NULL, 0));
	CU_ASSERT_PTR_NULL(ppe_result_search_row(described, 0));
}

SUITE(resolve_options, TEST(events_are_described_only_on_request),
      TEST(the_sample_type_settles_an_assumption), TEST(an_event_s_terms_win),
      TEST(branch_stacks_are_asked_of_samplers_alone),
      TEST(without_cpu_binding_the_pmu_s_own_event_stands_in));
