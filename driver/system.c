/* Each row was read in the event_init() of the file that it names, and none was run. */
#include "driver/driver.h"

#include <errno.h>

/* It counts for a whole device, in every mode. `error` is what sampling gets. */
#define COUNTS(error) \
	.kind = PPE_PMU_UNCORE, .capabilities = PPE_CAP_NO_EXCLUDE, .sampling_error = (error)
/* The same, where it is the perf core that refuses to sample. */
#define HAS_NO_INTERRUPT(context) \
	.kind = (context), .capabilities = PPE_CAP_NO_EXCLUDE | PPE_CAP_NO_INTERRUPT

/* clang-format off */
static const struct ppe_driver drivers[] = {
	/* arch/arm: mach-imx/mmdc.c, mm/cache-l2x0-pmu.c */
	{ .names = PPE_NAMES("mmdc[0-9]*"), COUNTS(EOPNOTSUPP) },
	{ .names = PPE_NAMES("l2c_[23][12]0"), COUNTS(EINVAL) },

	/* arch/powerpc/perf: hv-24x7.c, hv-gpci.c, imc-pmu.c, kvm-hv-pmu.c, vpa-pmu.c, vpa-dtl.c */
	{ .names = PPE_NAMES("hv_24x7", "hv_gpci"), HAS_NO_INTERRUPT(PPE_PMU_UNCORE), .arch = PPE_ARCH_POWERPC,
	  .if_absent = "it needs a PowerVM partition, and CONFIG_HV_PERF_CTRS" },
	{ .names = PPE_NAMES("nest_*_imc", "core_imc"), COUNTS(EINVAL) },
	{ .names = PPE_NAMES("thread_imc"), .kind = PPE_PMU_SOFTWARE, .capabilities = PPE_CAP_NO_EXCLUDE,
	  .sampling_error = EINVAL },
	{ .names = PPE_NAMES("trace_imc"), .kind = PPE_PMU_SOFTWARE, .capabilities = PPE_CAP_NO_EXCLUDE },
	{ .names = PPE_NAMES("kvm-hv", "vpa_pmu"), HAS_NO_INTERRUPT(PPE_PMU_SOFTWARE) },
	{ .names = PPE_NAMES("vpa_dtl"), COUNTS(0), .second_event_error = EBUSY },

	/* arch/s390/kernel/perf_cpum_cf.c */
	{ .names = PPE_NAMES("cpum_cf_diag"), .kind = PPE_PMU_SOFTWARE },

	/* arch/x86/events/amd/iommu.c */
	{ .names = PPE_NAMES("amd_iommu*"), COUNTS(EINVAL),
	  .if_absent = "it needs an AMD IOMMU that is turned on and has counters" },

	/*
	 * drivers: devfreq/event/rockchip-dfi.c, dma/idxd/perfmon.c, fpga/dfl-fme-perf.c,
	 * iommu/intel/perfmon.c, nvdimm/nd_perf.c
	 */
	{ .names = PPE_NAMES("rockchip_ddr"), COUNTS(0) },
	{ .names = PPE_NAMES("dsa[0-9]*", "iax[0-9]*", "dfl_fme[0-9]*", "dmar[0-9]*"), COUNTS(EINVAL) },
	{ .names = PPE_NAMES("nmem[0-9]*"), COUNTS(EOPNOTSUPP) },

	/* drivers/gpu/drm: amd/amdgpu/amdgpu_pmu.c, i915/i915_pmu.c, xe/xe_pmu.c */
	{ .names = PPE_NAMES("amdgpu_*"), .kind = PPE_PMU_UNCORE },
	{ .names = PPE_NAMES("i915*"), .kind = PPE_PMU_UNCORE, .sampling_error = EINVAL,
	  .if_absent = "it needs an Intel GPU that the module i915 drives" },
	{ .names = PPE_NAMES("xe_[0-9a-f]*"), .kind = PPE_PMU_UNCORE, .sampling_error = EINVAL },

	/* drivers/perf: alibaba_uncore_drw_pmu.c, arm_dmc620_pmu.c, marvell_cn10k_tad_pmu.c */
	{ .names = PPE_NAMES("ali_drw_*", "arm_dmc620_*"), COUNTS(EOPNOTSUPP), .second_event_error = EINVAL },
	{ .names = PPE_NAMES("tad"), HAS_NO_INTERRUPT(PPE_PMU_UNCORE), .second_event_error = EINVAL },

	/* drivers/perf: arm-cci.c, arm-ccn.c, arm_cspmu/, arm-ni.c, arm_smmuv3_pmu.c */
	{ .names = PPE_NAMES("CCI_[45]*", "ccn", "ccn_[0-9]*", "arm_cspmu_*", "ampere_mcu_pmu_*"),
	  COUNTS(EOPNOTSUPP) },
	{ .names = PPE_NAMES("arm_ni_*"), COUNTS(EINVAL) },
	{ .names = PPE_NAMES("smmuv3_pmcg*"), COUNTS(EOPNOTSUPP),
	  .if_absent = "it needs an SMMUv3 with counters, and CONFIG_ARM_SMMU_V3_PMU" },

	/*
	 * drivers/perf: amlogic/, cxl_pmu.c, fsl_imx8_ddr_perf.c, fsl_imx9_ddr_perf.c, hisilicon/,
	 * marvell_cn10k_ddr_pmu.c, marvell_pem_pmu.c, nvidia_*.c, qcom_l2_pmu.c
	 */
	{ .names = PPE_NAMES("meson_ddr_bw", "cxl_pmu_*", "imx[89]_ddr*", "hisi_pcie*", "hisi_s*cl[0-9]*",
		    "hns3_pmu_*", "mrvl_ddr_pmu_*", "mrvl_pcie_rc_pmu_*", "nvidia_*_pmu_*",
		    "l2cache_*"),
	  COUNTS(EOPNOTSUPP) },

	/*
	 * drivers/perf: dwc_pcie_pmu.c, fujitsu_uncore_pmu.c, qcom_l3_pmu.c, xgene_pmu.c. The PMUs
	 * of thunderx2_pmu.c have the names and the rules of Intel's uncore.
	 */
	{ .names = PPE_NAMES("dwc_rootport_*", "mac_iod*", "pci_iod*", "l3cache_*", "l3c[0-9]*", "iob[0-9]*",
		    "iob_slow[0-9]*", "mc[0-9]*", "mcb[0-9]*"),
	  COUNTS(EINVAL) },

	/* drivers/perf/starfive_starlink_pmu.c */
	{ .names = PPE_NAMES("starfive_starlink_pmu"), .kind = PPE_PMU_UNCORE, .sampling_error = EOPNOTSUPP },
};
/* clang-format on */

const struct ppe_driver *ppe_system_driver_at(size_t index)
{
	return index < PPE_COUNT(drivers) ? &drivers[index] : NULL;
}
