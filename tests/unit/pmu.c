#include "pmu/pmu.h"
#include "lib/lib.h"
#include "pmu/machine.h"
#include "pmu/table.h"
#include "tests/unit/support.h"

#define CONFIG(machine, text, word) \
	ppe_event_config(ppe_result_event(resolve(machine, text, 0), 0), word)

static void namespaces_never_fall_back(void)
{
	struct ppe_machine *m1 = fixture("apple-m1"), *rk3399 = fixture("rk3399");

	CU_ASSERT_EQUAL(CONFIG(m1, "apple_icestorm_pmu/cycles/", 0), 2);
	CU_ASSERT_EQUAL(CONFIG(m1, "apple_icestorm_pmu/hw:cycles/", 0), 10ULL << 32);
	EXPECT_TEXT(outcome(resolve(rk3399, "armv8_cortex_a53/cycles/", 0)), "!generic-not-on-pmu");
	EXPECT_TEXT(outcome(resolve(rk3399, "armv8_cortex_a53/event=cycles/", 0)),
		    "!generic-not-on-pmu");
	CU_ASSERT_EQUAL(CONFIG(fixture("qemu-biglittle-6.1"), "armv8_cortex_a72/hw:cycles/", 0), 0);
}

static void layers(void)
{
	struct ppe_machine *icelake = fixture("icelake.txt");

	CU_ASSERT_EQUAL(CONFIG(icelake, "cpu/ldlat=30,mem-loads/", 1), 30);
	CU_ASSERT_EQUAL(CONFIG(icelake, "cpu/umask=2,config=0x13c,cache-misses/", 0), 0x23c);
	CU_ASSERT_EQUAL(CONFIG(fixture("power10.txt"), "cpu/mark=1,event=0x400f0/", 0), 0x401f0);
	CU_ASSERT_EQUAL(CONFIG(fixture("damaged.txt"), "odd/split=0x1d/", 0), 0x1000000300000100);
}

static void instance_names(void)
{
	CU_ASSERT(ppe_is_instance_of("uncore_cha_10", "cha") &&
		  ppe_is_instance_of("imx8_ddr0", "imx8_ddr"));
	CU_ASSERT(ppe_is_instance_of("smmuv3_pmcg_27ffe0202", "smmuv3_pmcg"));
	CU_ASSERT(!ppe_is_instance_of("uncore_cha_10", "cha_1") &&
		  !ppe_is_instance_of("cpum_cf", "cpum"));
	CU_ASSERT(!ppe_is_instance_of("uncore_imc_free_running_0", "imc"));
}

static void table_patterns(void)
{
	CU_ASSERT(ppe_pattern_match("a.[0-9A][0-9A]*\\.z*", "ax1A2.", 6));
	CU_ASSERT(!ppe_pattern_match("a.*b", "abc", 3) && !ppe_pattern_match("\\.", "x", 1));
	CU_ASSERT(ppe_pattern_match("ab\ncd", "ab", 2));
}

static void filters(void)
{
	struct ppe_options options = { .size = sizeof(options),
				       .pmu_filter = "cpu_atom",
				       .flags = PPE_FILTER_CORE_ONLY };
	struct ppe_machine *machine = fixture("alderlake.txt");
	struct ppe_result *result;

	ppe_resolve(machine, "cycles,cs,tsc,cpu_core/slots/", &options, &result, NULL);
	EXPECT_TEXT(outcome(result),
		    "cpu_atom/hw:cycles/,context-switches,msr/tsc/,cpu_core/slots/");
	ppe_result_free(result);
	options.flags = 0;
	ppe_resolve(machine, "tsc", &options, &result, NULL);
	EXPECT_TEXT(outcome(result), "!filtered-out");
	ppe_result_free(result);
}

SUITE(pmu, TEST(namespaces_never_fall_back), TEST(layers), TEST(instance_names),
      TEST(table_patterns), TEST(filters));
