"""The PMUs of devices and of the system. The answers were read in their drivers, and not run."""

from support import ROOT, TestCase, ask, ask_each

PMUS = "/sys/bus/event_source/devices"

# By the PMU's context, and the errno with :u, when sampling, and for a second event in a group.
DRIVERS = {
    ("none", "EINVAL", "EOPNOTSUPP", None): (
        "mmdc0 hv_24x7 hv_gpci nmem0 amd_df amd_l3 amd_umc_0 meson_ddr_bw CCI_400 ccn "
        "nvidia_scf_pmu_0 arm_dsu_0 smmuv3_pmcg_ff88840 cxl_pmu_mem0.0 imx8_ddr0 imx9_ddr0 "
        "hisi_pcie0_core0 hisi_sccl3_l3c0 hns3_pmu_sicl_0 mrvl_ddr_pmu_87e1c0000000 "
        "mrvl_pcie_rc_pmu_8e0000 nvidia_nvlink_c2c_pmu_0 nvidia_cmem_latency_pmu_0 l2cache_0 "
    ),
    ("none", "EINVAL", "EINVAL", None): (
        "l2c_310 nest_mcs01_imc core_imc amd_iommu_0 cstate_module uncore_imc_0 power "
        "power_core dsa0 dfl_fme0 dmar0 arm_cmn_0 arm_ni_0_cd_0 dwc_rootport_3018 "
        "mac_iod0_mac0_ch0 l3cache_0_0 uncore_l3c_0 l3c0 "
    ),
    ("software", "EINVAL", "EINVAL", None): ("thread_imc msr "),
    ("software", "EINVAL", None, None): ("trace_imc "),
    ("software", "EINVAL", "EOPNOTSUPP", None): ("kvm-hv vpa_pmu "),
    ("none", "EINVAL", None, "EBUSY"): ("vpa_dtl "),
    ("software", "EOPNOTSUPP", "ENOENT", None): ("cpum_cf "),
    ("software", None, None, None): ("cpum_cf_diag kprobe uprobe "),
    ("task", None, None, None): ("cpum_sf pai_crypto "),
    ("software", None, None, "EBUSY"): ("intel_bts intel_pt cs_etm arm_spe_0 "),
    ("none", "EINVAL", None, None): ("rockchip_ddr "),
    ("none", None, None, None): ("amdgpu_0 "),
    ("none", None, "EINVAL", None): ("i915 xe_0000_00_02.0 "),
    ("software", "EINVAL", None, "EBUSY"): ("hisi_ptt0_2 "),
    ("none", "EINVAL", "EOPNOTSUPP", "EINVAL"): ("ali_drw_21000 arm_dmc620_10008c000 tad "),
    ("none", None, "EOPNOTSUPP", None): ("starfive_starlink_pmu "),
}


def first_errno(answer):
    return next((event["errno"] for event in answer["events"] if "errno" in event), None)


class SystemDrivers(TestCase):
    def ask_about(self, name, context, texts):
        files = {"type": 20, "format/event": "config:0-31"}
        if context == "none":
            files["cpumask"] = 0
        machine = self.write(
            "/sys/devices/system/cpu/online:0-3\n"
            f"{PMUS}/cpu/type:4\n{PMUS}/cpu/format/event:config:0-7\n"
            + "".join(f"{PMUS}/{name}/{path}:{text}\n" for path, text in files.items())
        )
        # These check their configs.
        event = {"cpum_sf": "event=0xb0000", "pai_crypto": "event=0x1000"}.get(name, "event=2")
        texts = [text.replace("PMU", name).replace("event=2", event) for text in texts]
        return ask_each(texts, machine=str(machine))

    def test_each_driver(self):
        texts = ["PMU/event=2/", "PMU/event=2/u", "PMU/event=2,period=4096/S"]
        texts += ["{PMU/event=2/,PMU/event=2/}", "{cpu/event=1/,PMU/event=2/}"]
        for (context, *errnos), names in DRIVERS.items():
            for name in names.split():
                with self.subTest(name):
                    *answers, mixed = self.ask_about(name, context, texts)
                    self.assertEqual([first_errno(a) for a in answers], [None, *errnos])
                    groups = len({event["leader"] for event in mixed["events"]})
                    self.assertEqual(groups, 1 if context == "software" else 2)

    def assert_errnos(self, machine, cases):
        for text, errno in cases.items():
            with self.subTest(text):
                self.assertEqual(first_errno(ask(*text.split(), machine=machine)), errno)

    def test_power10(self):
        cases = {
            "bus-cycles": "EOPNOTSUPP",
            "cycles": None,
            "{r100f2,r100f4}": "EINVAL",
            "{r100f2,r200f2}": None,
            "{r4,r6,r8,ra,r500fa,r600f4}": None,
            "{r4,r6,r8,ra,rc,re,r10,r12}": "EINVAL",
            "{r4:u,r6:k}": "EINVAL",
            "r50004": "EINVAL",
        }
        self.assert_errnos("power10", cases)

    def test_s390(self):
        cases = {
            "cpum_cf/event=300/": "EINVAL",
            "cpum_cf/event=287/": None,
            "--record pai_crypto/KM_DEA/": "EINVAL",
            "--record pai_crypto/CRYPTO_ALL/": None,
            "pai_crypto/KM_DEA/": None,
            "pai_crypto/event=2/": "ENOENT",
        }
        machine = ROOT / "tests/fixtures/reports/s390.txt"
        self.assert_errnos(machine, cases)
        older = machine.read_text().replace(
            "version=3.7 authorization=002f", "version=1.3 authorization=0003"
        )
        self.assert_errnos(
            self.write(older), {"cpum_cf/event=287/": "EOPNOTSUPP", "cpum_cf/event=64/": "ENOENT"}
        )

    def test_arm_cmn(self):
        def home_nodes(count):
            return ",".join(f"arm_cmn_0/type=5,eventid={n + 1}/" for n in range(count))

        cases = {
            f"{{{home_nodes(4)}}}": None,
            f"{{{home_nodes(5)}}}": "EINVAL",
            f"{{{home_nodes(4)},arm_cmn_0/dtc_cycles/}}": None,
            "{arm_cmn_0/dtc_cycles/,arm_cmn_0/dtc_cycles/}": "EINVAL",
        }
        self.assert_errnos("neoverse-n1-server", cases)
