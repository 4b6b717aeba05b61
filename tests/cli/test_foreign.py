"""The spellings of libpfm4 and of Intel's tools. tests/libpfm compares them with libpfm4 itself."""

import subprocess
import sys

from make_table import event, write_tree
from support import ROOT, TestCase, ask, canonical, codes, configs, fixed, run, words_of

INTEL = [
    event("UOPS_ISSUED.ANY", "0x0e", UMask="1"),
    event("MEM_LOAD_RETIRED.L3_MISS", "0xd1", UMask="0x20"),
    event("MEM_LOAD_RETIRED.L1_HIT", "0xd1", UMask="1"),
    event("MEM_LOAD_RETIRED.ALL", "0xd1", UMask="0x7f"),
    event("RESOURCE_STALLS.RS", "0xa2", UMask="4"),
    event("FP_ARITH_INST_RETIRED.SCALAR", "0xc7", UMask="3"),
    event("UOPS_EXECUTED.STALLS", "0xb1", UMask="1", CounterMask="1", Invert="1"),
    event("OCR.READS.L3_HIT.SNOOP_MISS", "0xb7", UMask="1", MSRIndex="0x1a6", MSRValue="0x21"),
    event("L1D.REPLACEMENT", "0x51", UMask="1"),
    event("TOPDOWN.BACKEND_BOUND_SLOTS", "0xa4", UMask="2"),
    event("UNC_CHA_TOR.ALL", "0x35", UMask="1", Unit="CHA"),
]
TREE = {
    "x86/mapfile.csv": "GenuineIntel-6-(7E|55|97),v1,intel,core\nAuthenticAMD-25-.*,v1,zen,core\n",
    "x86/intel/core.json": INTEL,
    "x86/zen/core.json": [
        event("ex_ret_instr", "0xc0"),
        event("l3_lookup_state.all_l3_req_typs", "0x04", UMask="0xff", Unit="L3PMC"),
        event("ls_any_fills_from_sys.local_l2", "0x44", UMask="1"),
        event("fp_ops_retired_by_type.scalar_add", "0x0a", UMask="1"),
        event("fp_ops_retired_by_type.scalar_sub", "0x0a", UMask="2"),
    ],
    "arm64/mapfile.csv": "0x410fd030,v1,arm/both,core\n0x410fd080,v1,arm/both,core\n",
    "arm64/arm/both/core.json": [event("L1D_CACHE_RD", "0x40")],
}
TRANSLATIONS = {
    "icelake": {
        "MEM_LOAD_RETIRED:L3_MISS:u": "mem_load_retired.l3_miss:u",
        "UOPS_ISSUED:ANY:c=1:i=1": "uops_issued.any/cmask=1,inv=1/",
        "UOPS_ISSUED.ANY:c1:i1:SUP": "uops_issued.any/cmask=1,inv=1/k",
        "UOPS_ISSUED.ANY:SUP": "uops_issued.any:k",
        "icl::UOPS_ISSUED:e:c=010:t=0:u=y:k=0:mg": "uops_issued.any/edge=1,cmask=8/uG",
        "UOPS_ISSUED:ANY:u0x3:pp": "uops_issued.any/umask=0x3/pp",
        "UOPS_ISSUED:ANY/period=9/u": "uops_issued.any/period=9/u",
        "UOPS_EXECUTED:STALLS:i=0": "uops_executed.stalls/inv=0/",
        "UNHALTED_CORE_CYCLES:k": "cpu/event=0x3c/k",
        "UOPS_ISSUED:ANY:cpu=0": "uops_issued.any/cpu=0/",
        "UOPS_ISSUED:ANY:precise=2:hw_smpl=1": "uops_issued.any:pp",
        "RESOURCE_STALLS:RS": "resource_stalls.rs",
        "FP_ARITH:SCALAR": "fp_arith_inst_retired.scalar",
        "MEM_LOAD_RETIRED:L3_MISS:L1_HIT": "mem_load_retired.l1_hit/umask=0x21/",
        "MEM_LOAD_RETIRED:0x3": "cpu/event=0xd1,umask=0x3/",
        "OCR:0x10001": "cpu/event=0xb7,umask=0x1,offcore_rsp=0x10001/",
        "OFFCORE_RESPONSE_1:READS_L3_HIT_SNOOP_MISS": "ocr.reads.l3_hit.snoop_miss/event=0xbb/",
        "OCR:request=READS:response=L3_HIT.SNOOP_MISS": "ocr.reads.l3_hit.snoop_miss",
        "FRONTEND_RETIRED:IDQ_2_BUBBLES:fe_thres=8": "cpu/event=0xc6,umask=0x1,frontend=0x200806/",
        "PERF_METRICS.RETIRING": "topdown-retiring",
        "{UOPS_ISSUED:ANY,perf::PERF_COUNT_SW_TASK_CLOCK}:u": "{uops_issued.any,task-clock}:u",
        "PERF_COUNT_HW_CACHE_LL:WRITE:MISS": "LLC-write-miss",
        "perf_raw::r1a:u,rapl::RAPL_ENERGY_PKG": "r1a:u,power/energy-pkg/",
    },
    "cascadelake-2s": {
        "OFFCORE_RESPONSE_1:DMND_RFO:L3_HITM": "cpu/event=0xbb,umask=0x1,offcore_rsp=0x3f80040002/",
        "skx_unc_cha1::UNC_CHA_TOR:ALL": "uncore_cha_1/unc_cha_tor.all/",
    },
    "alderlake": {
        "adl_grt::UOPS_ISSUED:ANY": "cpu_atom/uops_issued.any/",
        "INSTRUCTIONS_RETIRED": "cpu_*/event=0xc0/",
        "PERF_METRICS.RETIRING": "cpu_core/topdown-retiring/",
    },
    "amd-zen4": {
        "amd64_fam19h_zen4::RETIRED_INSTRUCTIONS:u": "ex_ret_instr:u",
        "RETIRED_INSTRUCTIONS:g=0:cpu=1": "ex_ret_instr/cpu=1/",
        "RETIRED_INSTRUCTIONS:G": "ex_ret_instr:G",
        "ANY_DATA_CACHE_FILLS_FROM_SYSTEM:LCL_L2": "ls_any_fills_from_sys.local_l2",
    },
    "rk3399": {"arm_ac72::L1D_CACHE_RD:u": "armv8_cortex_a72/l1d_cache_rd/u"},
}


class Foreign(TestCase):
    def setUp(self):
        super().setUp()
        write_tree(self.tmp / "arch", TREE)
        self.table = self.tmp / "table"
        command = [sys.executable, ROOT / "tools/gen-events.py", self.tmp, "-o", self.table]
        subprocess.run(command, check=True, capture_output=True)

    def ask(self, *args, machine="icelake", **options):
        return ask(*args, machine=machine, table=self.table, **options)

    def test_each_resolves_as_its_translation_does(self):
        for machine, translations in TRANSLATIONS.items():
            for theirs, ours in translations.items():
                with self.subTest(theirs):
                    foreign = self.ask("--foreign", theirs, machine=machine)
                    native = self.ask(ours, machine=machine)
                    self.assertTrue(foreign["ok"] and native["ok"])
                    self.assertEqual(*([e["attr"] for e in a["events"]] for a in (foreign, native)))
                    self.assertFalse(self.ask(theirs, machine=machine)["ok"])
                    for options in ([], ["--foreign"]):
                        repaired = self.ask(*options, theirs, machine=machine, command="fix")
                        self.assertEqual(repaired["output"], ours)

    def test_an_event_keeps_its_name_and_place(self):
        (_, found) = self.ask("--foreign", "cs, UOPS_ISSUED:ANY:c=1")["events"]
        self.assertEqual(
            [found[k] for k in ("name", "start", "end")], ["UOPS_ISSUED:ANY:c=1", 4, 23]
        )
        emitted = self.ask("--foreign", "--emit", "UNHALTED_CORE_CYCLES,UOPS_ISSUED:ANY:u")[
            "output"
        ]
        self.assertEqual(configs(self.ask(emitted)), [0x3C, 0x10E])
        plan = self.ask("--foreign", "UOPS_ISSUED:ANY,FP_ARITH:SCALAR", command="plan")
        self.assertEqual([event["leader"] for event in plan["events"]], [0, 0])

    def test_perfs_strings_keep_their_meaning(self):
        text = (
            "uops_issued.any:e,cycles:H,sched:sched_switch,cpu/event=1/,mem:8:w,4:0x3c,r1a:u,iTLB"
        )
        self.assertEqual(self.ask("--foreign", text), self.ask(text))
        answer = self.ask("--foreign", "L1D")
        self.assertEqual((configs(answer), codes(answer)), ([0x151], ["translated"]))
        self.assertEqual(self.ask("L1D", command="fix")["output"], "L1D")

    def test_a_period_makes_the_event_sample(self):
        for text, wanted in (
            ("UOPS_ISSUED:ANY:period=1000", {"sample_period": 1000}),
            ("UOPS_ISSUED:ANY:freq=99", {"sample_freq": 99, "freq": 1}),
            ("UOPS_ISSUED.ANY:sa=1000", {}),
        ):
            with self.subTest(text):
                attr = self.ask("--foreign", text)["events"][0]["attr"]
                rate = [k for k in ("sample_period", "sample_freq", "freq") if k in attr]
                self.assertEqual({k: int(str(attr[k]), 0) for k in rate}, wanted)
        self.assertFalse(self.ask("--foreign", "UOPS_ISSUED:ANY:period=9:freq=9")["ok"])

    def test_amds_l3(self):
        for text in "amd64_fam19h_zen3_l3::UNC_L3_REQUESTS:ALL", "UNC_L3_REQUESTS":
            (found,) = self.ask("--foreign", text, machine="@zen3")["events"]
            self.assertEqual((found["pmu"], found["attr"]["config"]), ("amd_l3", "0xff04"))
        answer = self.ask("--foreign", "amd64_fam19h_zen3_l3::UNC_L3_REQUESTS", machine="@zen4")
        self.assertIn("another CPU", words_of(answer["diagnostics"][0]))

    def test_a_difference_from_libpfm4_is_noted(self):
        answer = self.ask("--foreign", "TOPDOWN:BACKEND_BOUND_SLOTS")
        self.assertEqual((configs(answer), codes(answer)), ([0x2A4], ["libpfm-differs"]))

    def test_mistakes_name_their_cause(self):
        for machine, text, words in (
            ("amd-zen4", "RETIRED_INSTRUCTIONS:g=1", "write mg"),
            ("icelake", "spr::UOPS_ISSUED:ANY", "for another CPU than this, which is GenuineIntel"),
            ("icelake", "xyz::UOPS_ISSUED:ANY", "not known as a PMU of libpfm4"),
            ("icelake", "icl_unc_m2m7::UOPS_ISSUED:ANY", "has no PMU for"),
            ("icelake", "MEM_LOAD_RETIRED:NONE", "unit masks of mem_load_retired are"),
            ("icelake", "MEM_LOAD_RETIRED:ALL:L1_HIT", "has no"),
            ("icelake", "MEM_LOAD_RETIRED", "are all, l1_hit, l3_miss"),
            ("icelake", "UOPS_ISSUED:ANY:", "has no"),
            ("icelake", "UOPS_ISSUED:ANY:c=1:c=2", "two values"),
            ("icelake", "UOPS_ISSUED:ANY:i=2", "at most 1"),
            ("icelake", "UOPS_ISSUED:ANY:k=0", "count nothing"),
            ("icelake", "UOPS_ISSUED:ANY:smpl=1", "no equivalent"),
            ("icelake", "UOPS_ISSUED:ANY:fe_thres=2", "bubbles"),
            ("icelake", "UOPS_ISSUED:ANY:c=256", "cmask"),
            ("icelake", "{UOPS_ISSUED:ANY}:z", "'z'"),
            ("amd-zen4", "UNHALTED_CORE_CYCLES", "no event"),
            ("amd-zen4", "RETIRED_FP_OPS_BY_TYPE:SCALAR_ADD:SCALAR_SUB", "has no"),
        ):
            with self.subTest(text):
                (found,) = self.ask("--foreign", text, machine=machine)["diagnostics"]
                self.assertIn(words, words_of(found))
                self.assertLessEqual(found["end"], len(text))

    def test_the_tool_says_how_to_get_them_taken(self):
        done = run("UNHALTED_CORE_CYCLES", machine="icelake", table=None)
        self.assertIn("try: cpu/event=0x3c/", done.stderr)
        self.assertIn(
            "--foreign", run("FP_ARITH:SCALAR", machine="icelake", table=self.table).stderr
        )

    def test_a_fix_of_a_verdict_never_changes_the_event(self):
        answer = self.ask("--foreign", "cs,rapl::RAPL_ENERGY_PKG:u")
        (found,) = answer["diagnostics"]
        self.assertEqual((found["errno"], fixed(answer, found)), ("EINVAL", []))
        self.assertEqual(canonical(answer), "context-switches,power/energy-pkg/u")
