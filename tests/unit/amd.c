/* The drivers in driver/amd/. */
#include "tests/unit/attrs.h"

#define RAW(code, ...) ON("cpu", .config = (code), __VA_ARGS__)

static void precise_events_go_to_ibs(void)
{
	use_machine(fixture("amd-zen4.txt"));
	KERNEL_SAYS("opens", GENERIC_ON("cpu", .precise_ip = 2, .sample_period = 4096));
	KERNEL_SAYS("opens", RAW(0xc1, .precise_ip = 1, .sample_period = 4096));
	KERNEL_SAYS("0 ENOENT precision-refused",
		    RAW(0xc0, .precise_ip = 1, .sample_period = 4096));
	KERNEL_SAYS("0 EOPNOTSUPP precision-refused",
		    RAW(0x76, .precise_ip = 3, .sample_period = 4096));
	CU_ASSERT(remedy_is(PPE_SET_PRECISE_IP, 2));
}

static void counters(void)
{
	use_machine(fixture("amd-zen4.txt"));
	COPIES_GET("opens", 5, RAW(0xc0));
	COPIES_GET("needs the watchdog's counter", 6, RAW(0xc0));
	COPIES_GET("does not fit", 7, RAW(0xc0));
	COPIES_GET("opens", 2, RAW(0xff03));
	COPIES_GET("does not fit", 4, RAW(0xff03));
}

static void ibs(void)
{
	use_machine(fixture("amd-zen4.txt"));
	KERNEL_SAYS("0 EINVAL exclude-refused", ON("ibs_op", .exclude_guest = 1));
	KERNEL_SAYS("0 EINVAL exclude-refused", ON("ibs_op", .exclude_kernel = 1));
	KERNEL_SAYS("0 EINVAL sampling-refused", ON("ibs_op", .config = 0));
	KERNEL_SAYS("0 EINVAL sampling-refused", ON("ibs_op", .config = 1, .sample_period = 4096));
	KERNEL_SAYS("0 EINVAL config-refused", ON("ibs_op", .config = 1 << 17));
	KERNEL_SAYS("opens", ON("ibs_op", .sample_period = 0x90));
	COPIES_GET("1 EINVAL group-refused", 2, ON("ibs_fetch", .sample_period = 4096));
}

static void ibs_in_linux_7_3(void)
{
	use_machine(machine_of("/proc/sys/kernel/osrelease:7.3.0\n" PMUS "ibs_op/type:11\n" PMUS
			       "ibs_op/format/swfilt:config2:0\n" PMUS
			       "ibs_op/format/ldlat:config1:0-11\n"));
	KERNEL_SAYS("0 EINVAL exclude-refused?",
		    ON("ibs_op", .exclude_kernel = 1, .sample_period = 4096));
	KERNEL_SAYS("opens",
		    ON("ibs_op", .exclude_kernel = 1, .sample_period = 4096, .config2 = 1));
	KERNEL_SAYS("0 EINVAL sampling-refused", ON("ibs_op", .sample_period = 16));
	KERNEL_SAYS("0 EINVAL config-refused", ON("ibs_op", .sample_period = 4096, .config1 = 127));
}

static void uncore_and_iommu(void)
{
	use_machine(fixture("amd-zen4.txt"));
	KERNEL_SAYS("opens", ON("amd_l3", .config = 4));
	KERNEL_SAYS("0 EINVAL exclude-refused", ON("amd_df", .exclude_user = 1));
	KERNEL_SAYS("0 EOPNOTSUPP sampling-refused", ON("amd_umc_0", .sample_period = 1));
	use_machine(machine_of(PMUS "amd_iommu_0/type:20\n"));
	KERNEL_SAYS("0 EINVAL exclude-refused", ON("amd_iommu_0", .exclude_user = 1));
	KERNEL_SAYS("0 EINVAL sampling-refused", ON("amd_iommu_0", .sample_period = 1));
}

SUITE(amd, TEST(precise_events_go_to_ibs), TEST(counters), TEST(ibs), TEST(ibs_in_linux_7_3),
      TEST(uncore_and_iommu));
