/* The drivers in driver/intel/. */
#include "driver/intel/intel.h"
#include "tests/unit/attrs.h"

#define RAW(code, ...) ON("cpu", .config = (code), __VA_ARGS__)

#define CACHE(code) GENERIC_ON("cpu", .type = PPE_TYPE_HW_CACHE, .config = (code))
#define IN_TX (1ULL << 32)

/*
 * On Ice Lake and in the made-up table, LOW takes counters 0-3 and FAR needs an offcore response
 * register.
 */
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
	enum { STORES = 1 << 8, PREFETCHES = 2 << 8, L1I = 1, LLC = 2, ITLB = 4 };

	use_machine(fixture("icelake.txt"));
	KERNEL_SAYS("opens", CACHE(LLC | STORES));
	KERNEL_SAYS("0 ENOENT generic-unmapped", CACHE(LLC | PREFETCHES));
	KERNEL_SAYS("0 EINVAL generic-unmapped", CACHE(L1I | STORES));
	KERNEL_SAYS("0 EINVAL generic-unmapped", CACHE(ITLB));
	/* Each has a value for one of the two offcore response registers. */
	KERNEL_SAYS("does not fit", CACHE(LLC), CACHE(LLC | STORES), CACHE(LLC | 1 << 16));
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
	KERNEL_SAYS("0 opens counts-nothing", RAW(PPE_INTEL_LOAD_LATENCY, .sample_period = 1));
	KERNEL_SAYS("0 opens needs-mem-loads-aux?",
		    RAW(PPE_INTEL_LOAD_LATENCY, .sample_period = 1, .precise_ip = 1));
	KERNEL_SAYS("0 ENODATA needs-mem-loads-aux", RAW(PPE_INTEL_LOAD_LATENCY, .sample_period = 1,
							 .sample_type = PPE_SAMPLE_DATA_SRC));
	CU_ASSERT(remedy_is(PPE_ADD_SIBLING, 0));
	KERNEL_SAYS("opens", RAW(PPE_INTEL_MEM_LOADS_AUX),
		    RAW(PPE_INTEL_LOAD_LATENCY, .sample_period = 1, .precise_ip = 1));
}

static void transactions(void)
{
	use_machine(fixture("cascadelake-2s.txt"));
	KERNEL_SAYS("0 EOPNOTSUPP precision-refused", RAW(ANY | IN_TX | PPE_INTEL_ANY_THREAD));
	KERNEL_SAYS("0 EOPNOTSUPP sampling-refused",
		    RAW(ANY | PPE_INTEL_IN_TX_CP, .sample_period = 1000));
	COPIES_GET("1 EINVAL group-refused", 2, RAW(ANY | PPE_INTEL_IN_TX_CP));
	/* A fixed counter cannot filter by transaction. */
	COPIES_GET("opens", 5, RAW(0xc0));
	COPIES_GET("does not fit", 5, RAW(0xc0 | IN_TX));
}

static void counters(void)
{
	use_machine(fixture("icelake.txt"));
	COPIES_GET("opens", 4, RAW(LOW));
	COPIES_GET("does not fit", 5, RAW(LOW));
	CU_ASSERT(open_errors.items->member == 4 &&
		  open_errors.items->failure->conflict.counters == 0xf);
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
	KERNEL_SAYS("does not fit",
		    RAW(PPE_INTEL_LOAD_LATENCY, .config1 = 4, .sample_period = 1, .precise_ip = 1),
		    RAW(PPE_INTEL_LOAD_LATENCY, .config1 = 8, .sample_period = 1, .precise_ip = 1));
}

static void uncore(void)
{
	use_machine(fixture("cascadelake-2s.txt"));
	KERNEL_SAYS("0 EINVAL exclude-refused", ON("uncore_cha_0", .exclude_kernel = 1));
	CU_ASSERT(remedy_is(PPE_CLEAR_EXCLUDES, PPE_EXCLUDE_ANY));
	KERNEL_SAYS("0 EINVAL sampling-refused", ON("uncore_cha_0", .sample_period = 1));
	KERNEL_SAYS("1 EINVAL group-refused", ON("uncore_cha_0", .config = 1),
		    ON("uncore_cha_1", .config = 1));
	COPIES_GET("opens", 4, ON("uncore_cha_0", .config = 1));
	COPIES_GET("does not fit", 5, ON("uncore_cha_0", .config = 1));
	COPIES_GET("does not fit", 2, ON("uncore_cha_0", .config = 0x36));
	KERNEL_SAYS("does not fit", ON("uncore_cha_0", .config = 0x35, .config1 = 1ULL << 32),
		    ON("uncore_cha_0", .config = 0x35, .config1 = 2ULL << 32));
	KERNEL_SAYS("opens", ON("uncore_cha_0", .config = 0x35, .config1 = 1ULL << 32),
		    ON("uncore_cha_0", .config = 0x0334, .config1 = 1 << 17));
	KERNEL_SAYS("0 EINVAL no-such-counter", ON("uncore_cha_0", .config = 0xff));
	KERNEL_SAYS("0 EINVAL no-such-counter", ON("uncore_imc_0", .config = 0x10ff));
	KERNEL_SAYS("opens", ON("uncore_imc_0", .config = 1), ON("uncore_imc_0", .config = 0xff));
	COPIES_GET("does not fit", 2, ON("uncore_imc_0", .config = 0xff));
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
	CU_ASSERT_EQUAL(driver_of("intel_pt")->default_config(sim.call, loaded_pmu("intel_pt")),
			0x300e601);
	COPIES_GET("1 EBUSY group-refused", 2, ON("intel_pt", .config = 0));
	COPIES_GET("1 EBUSY group-refused", 2, ON("intel_bts", .config = 0));
	KERNEL_SAYS("1 EBUSY group-refused", ON("intel_pt", .config = 0),
		    ON("intel_bts", .config = 0));
	KERNEL_SAYS("1 EBUSY group-refused", ON("intel_pt", .config = 0),
		    RAW(ANY, .sample_period = 1000, .branch_sample_type = PPE_BRANCH_ANY));
	KERNEL_SAYS("1 EOPNOTSUPP aux-refused", ON("intel_pt", .config = 0),
		    RAW(ANY, .aux_output = 1, .precise_ip = 1, .sample_period = 1000));
	/* pwr_evt, cyc_thresh=15, branch without pt, and a bit of no field. */
	KERNEL_SAYS("0 EINVAL config-refused", ON("intel_pt", .config = 0x10));
	KERNEL_SAYS("0 EINVAL config-refused", ON("intel_pt", .config = 0xf << 19));
	KERNEL_SAYS("0 EINVAL config-refused", ON("intel_pt", .config = 0x2000));
	KERNEL_SAYS("0 EINVAL config-refused", ON("intel_pt", .config = 0x4));
}

static void use_cpu(const char *files)
{
	use_machine(
		machine_of(ppe_sprintf(scratch,
				       PMUS "cpu/type:4\n" PMUS "cpu/format/event:config:0-7\n" PMUS
					    "cpu/format/umask:config:8-15\n" PMUS
					    "cpu/format/pc:config:19\n" PMUS "intel_pt/type:9\n%s",
				       files)));
}

#define NAMED(name) PMUS "cpu/caps/pmu_name:" name "\n"
#define RELEASE(version) "/proc/sys/kernel/osrelease:" version "\n"

static void a_cpu_is_known_by_the_drivers_name_for_it(void)
{
	use_cpu(NAMED("Tremont"));
	COPIES_GET("does not fit", 5, RAW(ANY));
	KERNEL_SAYS("opens", ON("intel_pt", .config = 0),
		    RAW(ANY, .aux_output = 1, .precise_ip = 1, .sample_period = 1000));
	KERNEL_SAYS("0 EINVAL group-refused",
		    RAW(ANY, .aux_output = 1, .precise_ip = 1, .sample_period = 1000));
	use_cpu(NAMED("generic_arch_v5+"));
	KERNEL_SAYS("0 ENOENT generic-unmapped", CACHE(0));
	use_cpu(NAMED("a_later_lake"));
	KERNEL_SAYS("opens", CACHE(0));
	COPIES_GET("opens", 4, RAW(LOW));
	COPIES_GET("does not fit?", 20, RAW(LOW));
	COPIES_GET("does not fit", 2, RAW(0x300));
}

static void a_cpu_newer_than_the_models_follows_the_table(void)
{
	use_cpu(NAMED(
		"skylake") "/proc/cpuinfo:vendor_id : GenuineIntel\n/proc/cpuinfo:cpu family : 6\n"
			   "/proc/cpuinfo:model : 254\n" PMUS
			   "cpu/format/offcore_rsp:config1:0-63\n");
	COPIES_GET("opens", 8, RAW(ANY));
	COPIES_GET("does not fit", 9, RAW(ANY));
	COPIES_GET("does not fit", 5, RAW(LOW));
	KERNEL_SAYS("does not fit", RAW(FAR, .config1 = 1), RAW(FAR, .config1 = 2),
		    RAW(FAR, .config1 = 3));
}

static void what_the_machine_does_not_tell_is_assumed(void)
{
	enum { LOW_IN_7_3 = 0x05a3 };

	use_cpu(NAMED("sapphire_rapids") RELEASE("6.12.1"));
	COPIES_GET("opens", 5, RAW(LOW_IN_7_3));
	use_cpu(NAMED("sapphire_rapids") RELEASE("6.17.0"));
	COPIES_GET("does not fit?", 5, RAW(LOW_IN_7_3));
	COPIES_GET("does not fit", 9, RAW(LOW_IN_7_3));
	use_cpu(NAMED("sapphire_rapids") RELEASE("7.3.0"));
	COPIES_GET("does not fit", 5, RAW(LOW_IN_7_3));
	use_cpu(NAMED("skylake"));
	COPIES_GET("does not fit?", 5, RAW(ANY));
	use_cpu(NAMED("haswell") "/sys/devices/system/cpu/smt/active:1\n");
	COPIES_GET("has half of the counters", 3, RAW(LOW));
}

static void pinned_groups_keep_their_counters(void)
{
	use_machine(fixture("icelake.txt"));
	KERNEL_SAYS("opens", RAW(LOW, .pinned = 1), RAW(LOW), RAW(LOW));
	KERNEL_SAYS("opens", RAW(LOW), RAW(ANY));
	KERNEL_SAYS("is starved", RAW(LOW), RAW(LOW));
	KERNEL_SAYS("is shut out", RAW(ANY, .pinned = 1, .exclusive = 1));
	use_machine(fixture("icelake.txt"));
	KERNEL_SAYS("opens", RAW(ANY, .pinned = 1, .exclusive = 1));
	KERNEL_SAYS("is shut out", RAW(ANY));
}

#define RECORDS(code, type, ...) \
	RAW(code, .sample_period = 1000, .branch_sample_type = (type), __VA_ARGS__)

static void events_share_the_branch_filter(void)
{
	enum { INSTRUCTIONS = 0xc0, NO_INFO = PPE_BRANCH_NO_FLAGS | PPE_BRANCH_NO_CYCLES };

	use_machine(fixture("icelake.txt"));
	KERNEL_SAYS("opens", RECORDS(ANY, PPE_BRANCH_ANY), RECORDS(LOW, PPE_BRANCH_ANY));
	KERNEL_SAYS("does not fit", RECORDS(ANY, PPE_BRANCH_ANY), RECORDS(LOW, PPE_BRANCH_COND));
	KERNEL_SAYS("does not fit", RECORDS(ANY, PPE_BRANCH_ANY),
		    RECORDS(LOW, PPE_BRANCH_ANY | NO_INFO));
	/* The driver gives this its fixed counter before it thinks of the filter. */
	KERNEL_SAYS("opens", RECORDS(ANY, PPE_BRANCH_ANY),
		    RECORDS(INSTRUCTIONS, PPE_BRANCH_COND, .precise_ip = 3));
	use_machine(fixture("sapphirerapids-2s.txt"));
	KERNEL_SAYS("opens", RECORDS(ANY, PPE_BRANCH_ANY), RECORDS(LOW, PPE_BRANCH_ANY | NO_INFO));
}

SUITE(intel, TEST(events_share_the_branch_filter), TEST(precision), TEST(generic_events),
      TEST(topdown), TEST(load_latency), TEST(transactions), TEST(counters), TEST(extra_registers),
      TEST(uncore), TEST(cstate), TEST(pt_and_bts), TEST(a_cpu_is_known_by_the_drivers_name_for_it),
      TEST(a_cpu_newer_than_the_models_follows_the_table),
      TEST(what_the_machine_does_not_tell_is_assumed), TEST(pinned_groups_keep_their_counters));
