/* The drivers in driver/intel/. */
#include "driver/intel/config.h"
#include "tests/unit/attrs.h"

#define RAW(code, ...) ON("cpu", .config = (code), __VA_ARGS__)

/* In the made-up table, LOW takes counters 0-3 and FAR needs an offcore response register. */
enum { SLOTS = 0x400, RETIRING = 0x8000, HEAVY_OPS = 0x8400, LOW = 0x1d1, ANY = 0xc4, FAR = 0x1b7 };

static void precision(void)
{
	use_machine(fixture("icelake.txt"));
	KERNEL_SAYS("opens", RAW(ANY, .precise_ip = 3, .sample_period = 1000));
	KERNEL_SAYS("0 EINVAL precision-refused", RAW(ANY, .precise_ip = 1));
	CU_ASSERT(remedy_is(PPE_SET_PRECISE_IP, 0));
	use_machine(machine_of(PMUS "cpu_core/type:4\n" PMUS "cpu_core/cpus:0\n" PMUS
				    "cpu_core/caps/max_precise:2\n"));
	KERNEL_SAYS("0 EOPNOTSUPP precision-refused",
		    ON("cpu_core", .precise_ip = 3, .sample_period = 1000));
	CU_ASSERT(remedy_is(PPE_SET_PRECISE_IP, 2));
}

static void generic_events(void)
{
	uint64_t raw;

	use_machine(fixture("icelake.txt"));
	CU_ASSERT_EQUAL(driver_of("cpu")->map_generic(judge.call, loaded_pmu("cpu"),
						      PPE_TYPE_HARDWARE, PPE_HW_CACHE_MISSES, &raw),
			PPE_MAPPED);
	CU_ASSERT_EQUAL(raw, 0x412e);
	KERNEL_SAYS("0 ENOENT generic-unmapped",
		    GENERIC_ON("cpu", .config = PPE_HW_STALLED_FRONTEND));
}

static void topdown(void)
{
	use_machine(fixture("icelake.txt"));
	KERNEL_SAYS("opens", RAW(SLOTS), RAW(ANY), RAW(RETIRING));
	KERNEL_SAYS("2 EINVAL group-refused", RAW(ANY), RAW(SLOTS), RAW(RETIRING));
	CU_ASSERT(remedy_is(PPE_REGROUP, 0));
	KERNEL_SAYS("1 EINVAL group-refused", RAW(SLOTS), RAW(SLOTS));
	KERNEL_SAYS("1 opens metric-unsupported", RAW(SLOTS), RAW(HEAVY_OPS));
	use_machine(fixture("sapphirerapids-2s.txt"));
	KERNEL_SAYS("opens", RAW(SLOTS), RAW(HEAVY_OPS));
	use_machine(fixture("cascadelake-2s.txt"));
	KERNEL_SAYS("opens", RAW(RETIRING));
}

static void load_latency(void)
{
	use_machine(fixture("sapphirerapids-2s.txt"));
	KERNEL_SAYS("0 ENODATA needs-mem-loads-aux",
		    RAW(PPE_INTEL_LOAD_LATENCY, .sample_period = 1));
	CU_ASSERT(remedy_is(PPE_ADD_SIBLING, 0));
	KERNEL_SAYS("opens", RAW(PPE_INTEL_MEM_LOADS_AUX),
		    RAW(PPE_INTEL_LOAD_LATENCY, .sample_period = 1));
}

static void transactions(void)
{
	use_machine(fixture("cascadelake-2s.txt"));
	KERNEL_SAYS("0 EOPNOTSUPP precision-refused",
		    RAW(ANY | PPE_INTEL_IN_TX | PPE_INTEL_ANY_THREAD));
	KERNEL_SAYS("0 EOPNOTSUPP sampling-refused",
		    RAW(ANY | PPE_INTEL_IN_TX_CP, .sample_period = 1000));
	COPIES_GET("1 EINVAL group-refused", 2, RAW(ANY | PPE_INTEL_IN_TX_CP));
	/* A fixed counter cannot filter by transaction. */
	COPIES_GET("opens", 5, RAW(0xc0));
	COPIES_GET("does not fit", 5, RAW(0xc0 | PPE_INTEL_IN_TX));
}

static void counters(void)
{
	use_machine(fixture("icelake.txt"));
	COPIES_GET("opens", 4, RAW(LOW));
	COPIES_GET("does not fit", 5, RAW(LOW));
	CU_ASSERT(judge.fit.conflict.demand == 4 && judge.fit.conflict.counters == 0xf);
	COPIES_GET("opens", 8, RAW(ANY));
	COPIES_GET("does not fit", 9, RAW(ANY));
	COPIES_GET("needs the watchdog's counter", 9, GENERIC_ON("cpu", .config = PPE_HW_CYCLES));
	COPIES_GET("does not fit", 2, GENERIC_ON("cpu", .config = PPE_HW_REF_CYCLES));
}

static void extra_registers(void)
{
	use_machine(fixture("icelake.txt"));
	KERNEL_SAYS("opens", RAW(FAR, .config1 = 1), RAW(FAR, .config1 = 2),
		    RAW(FAR, .config1 = 1));
	KERNEL_SAYS("does not fit", RAW(FAR, .config1 = 1), RAW(FAR, .config1 = 2),
		    RAW(FAR, .config1 = 3));
	KERNEL_SAYS("does not fit", RAW(PPE_INTEL_LOAD_LATENCY, .config1 = 4),
		    RAW(PPE_INTEL_LOAD_LATENCY, .config1 = 8));
}

static void uncore(void)
{
	use_machine(fixture("cascadelake-2s.txt"));
	KERNEL_SAYS("0 EINVAL exclude-refused", ON("uncore_cha_0", .exclude_kernel = 1));
	CU_ASSERT(remedy_is(PPE_CLEAR_EXCLUDES, PPE_EXCLUDE_ANY));
	KERNEL_SAYS("0 EINVAL sampling-refused", ON("uncore_cha_0", .sample_period = 1));
	KERNEL_SAYS("1 EINVAL group-refused", ON("uncore_cha_0", .config = 1),
		    ON("uncore_cha_1", .config = 1));
	/* The made-up table shows two counters. The fixed one is apart from them. */
	COPIES_GET("does not fit", 3, ON("uncore_cha_0", .config = 1));
	KERNEL_SAYS("opens", ON("uncore_cha_0", .config = 1), ON("uncore_cha_0", .config = 2),
		    ON("uncore_cha_0", .config = 0xff));
}

static void cstate(void)
{
	use_machine(fixture("cascadelake-2s.txt"));
	KERNEL_SAYS("opens", ON("cstate_pkg", .config = 0));
	KERNEL_SAYS("0 EINVAL no-such-counter", ON("cstate_pkg", .config = 99));
	KERNEL_SAYS("0 EINVAL exclude-refused", ON("cstate_pkg", .exclude_host = 1));
	KERNEL_SAYS("0 EINVAL sampling-refused", ON("cstate_pkg", .sample_period = 1));
}

static void pt_and_bts(void)
{
	use_machine(fixture("cascadelake-2s.txt"));
	/* pt, mtc, tsc, branch, mtc_period=3 and psb_period=3. */
	CU_ASSERT_EQUAL(driver_of("intel_pt")->default_config(judge.call, loaded_pmu("intel_pt")),
			0x300e601);
	COPIES_GET("1 EBUSY group-refused", 2, ON("intel_pt", .config = 0));
	COPIES_GET("1 EBUSY group-refused", 2, ON("intel_bts", .config = 0));
	KERNEL_SAYS("opens", ON("intel_pt", .config = 0),
		    RAW(ANY, .aux_output = 1, .precise_ip = 1, .sample_period = 1));
	KERNEL_SAYS("1 EINVAL group-refused", ON("intel_bts", .config = 0),
		    RAW(ANY, .aux_output = 1, .precise_ip = 1, .sample_period = 1));
}

SUITE(intel, TEST(precision), TEST(generic_events), TEST(topdown), TEST(load_latency),
      TEST(transactions), TEST(counters), TEST(extra_registers), TEST(uncore), TEST(cstate),
      TEST(pt_and_bts));
