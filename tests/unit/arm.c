/* The drivers in driver/arm/. */
#include "tests/unit/attrs.h"

#define M1(code, ...) ON("apple_icestorm_pmu", .config = (code), .exclude_guest = 1, __VA_ARGS__)
#define A53(code, ...) ON("armv8_cortex_a53", .config = (code), __VA_ARGS__)

static void use_core(const char *name, const char *release)
{
	use_machine(machine_of(ppe_sprintf(scratch,
					   "/proc/sys/kernel/osrelease:%s\n" PMUS "%s/type:8\n" PMUS
					   "%s/cpus:0-3\n" PMUS "%s/format/event:config:0-7\n" PMUS
					   "%s/events/cycles:event=2\n",
					   release, name, name, name, name)));
}

static void apple_and_guests(void)
{
	use_core("apple_icestorm_pmu", "6.12.0");
	CU_ASSERT_EQUAL(driver_of("apple_icestorm_pmu")->default_excludes, PPE_EXCLUDE_GUEST);
	KERNEL_SAYS("opens", M1(2));
	KERNEL_SAYS("0 EOPNOTSUPP exclude-refused", ON("apple_icestorm_pmu", .config = 2));
	CU_ASSERT(remedy_is(PPE_SET_EXCLUDES, PPE_EXCLUDE_GUEST));
	use_core("apple_icestorm_pmu", "7.3.0");
	KERNEL_SAYS("0 EOPNOTSUPP exclude-refused?", ON("apple_icestorm_pmu", .config = 2));
}

static void apple_maps_more_after_6_12(void)
{
	use_core("apple_icestorm_pmu", "6.12.0");
	KERNEL_SAYS(
		"0 ENOENT generic-unmapped",
		GENERIC_ON("apple_icestorm_pmu", .config = PPE_HW_BRANCHES, .exclude_guest = 1));
	use_core("apple_icestorm_pmu", "7.3.0");
	KERNEL_SAYS("opens", GENERIC_ON("apple_icestorm_pmu", .config = PPE_HW_BRANCHES,
					.exclude_guest = 1));
}

static void apple_counters(void)
{
	use_machine(fixture("apple-m1"));
	COPIES_GET("opens", 9, M1(0x02));
	COPIES_GET("does not fit", 10, M1(0x02));
	COPIES_GET("does not fit", 4, M1(0x8d));
	/* Events stay where they are put, so the order matters. */
	KERNEL_SAYS("opens", M1(0x8d), M1(0x8d), M1(0x8d), M1(0x10), M1(0x10), M1(0x10), M1(0x10));
	KERNEL_SAYS("does not fit", M1(0x10), M1(0x10), M1(0x10), M1(0x10), M1(0x8d), M1(0x8d),
		    M1(0x8d));
}

static void the_extended_type_came_in_6_6(void)
{
	use_core("armv8_cortex_a53", "6.5.0");
	KERNEL_SAYS("opens", GENERIC_ON("armv8_cortex_a53", .config = PPE_HW_CYCLES));
	KERNEL_SAYS("0 ENOENT kernel-has-no-pmu",
		    GENERIC_ON("armv8_cortex_a53", .config = 8ULL << 32));
	use_core("armv8_cortex_a53", "6.6.0");
	KERNEL_SAYS("opens", GENERIC_ON("armv8_cortex_a53", .config = 8ULL << 32));
}

static void pmuv3(void)
{
	enum { STORES = 1 << 8, NODE = 6, CHAIN = 0x1e };

	use_machine(fixture("rk3399"));
	KERNEL_SAYS("0 ENOENT generic-unmapped",
		    GENERIC_ON("armv8_cortex_a53", .config = PPE_HW_REF_CYCLES));
	KERNEL_SAYS("opens", GENERIC_ON("armv8_cortex_a53", .type = PPE_TYPE_HW_CACHE,
					.config = NODE | STORES));
	KERNEL_SAYS("0 ENOENT generic-unmapped",
		    GENERIC_ON("armv8_cortex_a53", .type = PPE_TYPE_HW_CACHE, .config = STORES));
	KERNEL_SAYS("0 EINVAL no-such-counter", A53(CHAIN));
	KERNEL_SAYS("0 EOPNOTSUPP exclude-refused", A53(0x11, .exclude_idle = 1));
}

static void pmuv3_counters(void)
{
	use_machine(fixture("rk3399"));
	COPIES_GET("opens", 7, A53(0x11));
	COPIES_GET("does not fit", 7, A53(0x08));
	COPIES_GET("opens", 3, A53(0x08, .config1 = 1));
	COPIES_GET("does not fit", 4, A53(0x08, .config1 = 1));
	use_machine(fixture("neoverse-n1-server.txt"));
	COPIES_GET("opens", 6, ON("armv8_pmuv3_0", .config = 0x08));
}

static void armv7(void)
{
	use_core("armv7_cortex_a7", "6.1.0");
	EXPECT_TEXT(driver_of("armv7_cortex_a7")->lacks_extended_type(sim.call),
		    "Arm before Linux 6.6");
	KERNEL_SAYS("0 EINVAL generic-unmapped",
		    GENERIC_ON("armv7_cortex_a7", .config = PPE_HW_COUNT));
}

static void aux_pmus(void)
{
	use_machine(fixture("neoverse-n1-server.txt"));
	KERNEL_SAYS("opens", ON("arm_spe_0", .sample_period = 4096),
		    ON("armv8_pmuv3_0", .config = 8));
	KERNEL_SAYS("0 EINVAL sampling-refused", ON("arm_spe_0", .freq = 1, .sample_period = 99));
	KERNEL_SAYS("0 EOPNOTSUPP exclude-refused", ON("arm_spe_0", .exclude_idle = 1));
	COPIES_GET("1 EBUSY group-refused", 2, ON("arm_spe_0", .sample_period = 4096));
	KERNEL_SAYS("opens", ON("cs_etm", .config = 0),
		    ON("armv8_pmuv3_0", .aux_action = PPE_AUX_PAUSE));
	KERNEL_SAYS("1 EINVAL group-refused", ON("cs_etm", .config = 0),
		    ON("armv8_pmuv3_0", .aux_sample_size = 4096));
}

static void system_pmus(void)
{
	static const struct {
		const char *name, *if_sampling;
	} pmus[] = {
		{ "arm_cmn_0", "0 EINVAL sampling-refused" },
		{ "arm_dsu_0", "0 EOPNOTSUPP sampling-refused" },
		{ "smmuv3_pmcg_100", "0 EOPNOTSUPP sampling-refused" },
	};

	for (size_t i = 0; i < PPE_COUNT(pmus); i++) {
		use_machine(machine_of(ppe_sprintf(scratch, PMUS "%s/type:20\n", pmus[i].name)));
		KERNEL_SAYS("opens", ON(pmus[i].name, .config = 1));
		KERNEL_SAYS("0 EINVAL exclude-refused", ON(pmus[i].name, .exclude_kernel = 1));
		KERNEL_SAYS(pmus[i].if_sampling, ON(pmus[i].name, .sample_period = 1));
	}
}

SUITE(arm, TEST(apple_and_guests), TEST(apple_maps_more_after_6_12), TEST(apple_counters),
      TEST(the_extended_type_came_in_6_6), TEST(pmuv3), TEST(pmuv3_counters), TEST(armv7),
      TEST(aux_pmus), TEST(system_pmus));
