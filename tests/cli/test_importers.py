"""The importers of gen-events.py. The files are made up, in the shapes that the vendors use."""

import json
import plistlib
import subprocess
import sys

from make_table import TREE, event, write_tree
from support import ROOT, TABLE, TestCase, ask, codes, configs, fixture, run, words_of


def intel(name, code, umask, **keys):
    usual = {"Counter": "0,1,2,3", "Errata": "null", "MSRIndex": "0x00", "Speculative": "1"}
    return event(name, code, UMask=umask, **usual | keys)


def uncore(name, unit, code="0x00", umask="0x00", **keys):
    return intel(name, code, umask, **{"Unit": unit, "Filter": "na", "FILTER_VALUE": "0"} | keys)


MAP = """Family-model,Version,Filename,EventType,Core Type,Native Model ID,Core Role Name
GenuineIntel-6-7E,V2,/ICE/events/ice_core.json,core,,,
GenuineIntel-6-7E,V2,/ICE/metrics/ice_metrics.json,metrics,,,
GenuineIntel-6-8F,V3,/SAP/events/sapphire_uncore.json,uncore,,,
GenuineIntel-6-CC,V1,/NEW/events/newlake_small_core.json,hybridcore,0x20,0x4,Atom
GenuineIntel-6-CC,V1,/NEW/events/newlake_big_core.json,hybridcore,0x40,0x4,Core
GenuineIntel-6-2E,V4,/OLD/events/absent_core.json,core,,,
"""
PORT_1 = {"PortMask": "0x0002", "FCMask": "0x07", "UMaskExt": "0x00070020"}
EVENTS = {
    "ICE/events/ice_core.json": [
        intel("ANY.ONE", "0xc9", "0x00"),
        intel("LOW.N0", "0x01", "0x01", Unheard="1"),
        intel("OFFCORE_RESPONSE:request=A:response=B", "0xB7, 0xBB", "0x01"),
    ],
    "NEW/events/newlake_small_core.json": [intel("FAR", "0xB7", "0x01,0x02")],
    "NEW/events/newlake_big_core.json": [intel("FAR", "0xc4", "0x00", UMaskExt="0X01", Equal="1")],
    "SAP/events/sapphire_uncore.json": [
        uncore("UNC_IIO_READ.PART1", "IIO", "0xc0", "0x04", **PORT_1),
        uncore("UNC_IIO_ODD.PART1", "IIO", "0xc0", "0x04", **PORT_1 | {"UMaskExt": "0x00070040"}),
        uncore("UNC_IIO_BANDWIDTH_OUT.PART2_FREERUN", "IIO", CounterType="FREERUN"),
        uncore("UNC_CHA_TOR", "CHA", "0x35", "0x01", UMaskExt="0xc8", Filter="CHAFilter0[5:0]"),
        uncore("UNC_CHA_OPC", "CHA", "0x36", Filter="Filter1", FILTER_VALUE="0x40"),
        uncore("UNC_CHA_MATCH", "CHA", "0x37", Filter="HA_AddrMatch0[31:6]"),
        uncore("UNC_CLOCK.SOCKET", "NCU", umask="0x01", Counter="FIXED"),
    ],
}
BOXES = "".join(
    f"/sys/bus/event_source/devices/uncore_{name}/{line}\n"
    for number, (name, umask) in enumerate(
        {
            "iio_0": "8-15",
            "iio_free_running_0": "8-15",
            "cha_0": "8-15,32-63",
            "clock": "8-15",
        }.items()
    )
    for line in (
        *(f"type:{20 + number}", "format/event:config:0-7", f"format/umask:config:{umask}"),
        *("format/ch_mask:config:36-47", "format/fc_mask:config:48-50"),
    )
)


def telemetry(code, major=0, minor=0):
    product = {"product_name": "Neoverse N1", "implementer": "0x41", "part_num": "0xd0c"}
    return {
        "product_configuration": product | {"major_revision": major, "minor_revision": minor},
        "events": {"IMP_WAIT": {"code": code, "title": "Waiting"}},
        "metrics": {"waits": {"formula": "IMP_WAIT / CPU_CYCLES * 100", "units": "percent"}},
        "groups": {"metrics": {"Topdown_L1": {"description": "The top", "metrics": ["waits"]}}},
    }


KPEP = {
    "INST_BRANCH": {"number": 141, "counters_mask": 224, "description": "Branches"},
    "CORE_ACTIVE_CYCLE": {"number": 2},
    "FIXED_CYCLES": {"fixed_counter": 0, "counters_mask": 1, "fallback": "CORE_ACTIVE_CYCLE"},
}
DRIVER = """enum m1_pmu_events {
\tM1_PMU_PERFCTR_MADE_UP\t= 0x8d,
\tM1_PMU_PERFCTR_UNKNOWN_f5 = 0xf5,
\tM1_PMU_PERFCTR_LAST = M1_PMU_CFG_EVENT,
};
"""


class Sources(TestCase):
    def generate(self, *sources, status=0):
        command = [sys.executable, ROOT / "tools/gen-events.py", *sources, "-o", self.tmp / "out"]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stderr

    def ask(self, machine, *args):
        return ask(*args, machine=machine, table=self.tmp / "out")

    def perfmon(self):
        files = {name: {"Header": {}, "Events": events} for name, events in EVENTS.items()}
        write_tree(self.tmp / "perfmon", files | {"mapfile.csv": MAP})
        return self.tmp / "perfmon"

    def kpep(self, name, form=plistlib.FMT_BINARY):
        return self.write(plistlib.dumps({"system": {"cpu": {"events": KPEP}}}, fmt=form), name)

    def test_intels_cores(self):
        self.assertIn("unknown key Unheard", self.generate(self.perfmon()))
        answer = self.ask("@pantherlake", "far")
        self.assertEqual(configs(answer), [0x1B7, 1 << 40 | 1 << 36 | 0xC4])
        self.assertEqual(configs(self.ask("icelake", "offcore_response.a.b")), [0x1B7])

    def test_intels_uncore(self):
        self.assertIn("needs the filter HA_AddrMatch0", self.generate(self.perfmon()))
        machine = self.write(BOXES)
        for name, expected in (
            ("unc_iio_read.part1", [7 << 48 | 2 << 36 | 0x4C0]),
            ("unc_iio_odd.part1", []),
            ("unc_iio_bandwidth_out.part2_freerun", [0x32FF]),
            ("unc_cha_tor", [0xC8 << 32 | 0x135]),
            ("unc_cha_match", []),
            ("unc_clock.socket", [0xFF]),
        ):
            self.assertEqual(configs(self.ask(machine, "--cpuid=sapphire", name)), expected, name)
        (found,) = self.ask(machine, "--cpuid=sapphire", "unc_cha_opc")["events"]
        self.assertEqual(found["attr"]["config1"], "0x40")

    def test_the_later_source_wins_for_its_own_cpus_and_names(self):
        self.generate(TABLE, self.perfmon())
        self.assertEqual(
            configs(self.ask("icelake", "any.one,low.n0,low.n1")), [0xC9, 0x1D1, 0x2D1]
        )
        self.assertEqual(
            configs(self.ask("icelake", "--cpuid=GenuineIntel-6-7D", "any.one")), [0xC4]
        )
        self.assertTrue(self.ask("icelake", "-M", "Made_Up_Rate")["ok"])
        self.generate(self.perfmon(), TABLE)
        self.assertEqual(
            configs(self.ask("icelake", "any.one,offcore_response.a.b")), [0xC4, 0x1B7]
        )

    def test_a_row_for_a_whole_family_lends_nothing_to_a_newer_model(self):
        files = {
            "x86/mapfile.csv": "AuthenticAMD-25-11,v1,next,core",
            "x86/next/a.json": [event("A", "1")],
        }
        write_tree(self.tmp / "arch", files)
        self.generate(TABLE, self.tmp / "arch")
        self.assertEqual(configs(self.ask("amd-zen4", "--keep-going", "a,zen.wide")), [1])

    def test_a_table_is_read_back_whole(self):
        self.generate(TABLE)
        self.assertEqual((self.tmp / "out").read_bytes(), TABLE.read_bytes())

    def test_arms_events_and_metrics_by_revision(self):
        later = self.write(json.dumps(telemetry("0x0109", 3, 0)), "arm/n1-r3p0.json")
        first = self.write(json.dumps(telemetry("0x0108", 2, 1)).encode("utf-16"), "arm/n1.json")
        self.write("{}", "arm/schema.json")
        for sources in ([later, first], [first.parent]):
            self.generate(*sources)
            for midr, code in ("0x410fd0c0", 0x108), ("0x413fd0c1", 0x109):
                answer = self.ask("@neoverse-n1", f"--cpuid={midr}", "imp_wait")
                self.assertEqual(configs(answer), [code])
        (metric,) = self.ask("@neoverse-n1", "-M", "TopdownL1")["metrics"]
        self.assertEqual((metric["name"], metric["unit"]), ("waits", "percent"))

    def test_apples_database(self):
        self.kpep("kpep/haswell.plist")
        for source in (
            self.kpep("kpep/cpu_100000c_2_1b588bb3.plist").parent,
            self.kpep("a14.plist", plistlib.FMT_XML),
        ):
            self.generate(source)
            answer = self.ask("@apple-m1", "apple_firestorm_pmu/inst_branch/,fixed_cycles")
            self.assertEqual(configs(answer), [0x8D, 2, 2])
            self.assertFalse(self.ask("@apple-m2", "inst_branch")["ok"])

    def test_a_kernel_tree_gives_apples_names_and_its_version(self):
        write_tree(self.tmp / "linux/tools/perf/pmu-events/arch", TREE | {"arm64/mapfile.csv": ""})
        self.write(DRIVER, "linux/drivers/perf/apple_m1_cpu_pmu.c")
        self.write(
            "VERSION = 9\nPATCHLEVEL = 1\nSUBLEVEL = 0\nEXTRAVERSION =\nNAME = x", "linux/Makefile"
        )
        self.generate(self.tmp / "linux", self.perfmon())
        for machine in "@apple-m1", "@apple-m2":
            answer = self.ask(machine, "--keep-going", "made_up,unknown_f5,last")
            self.assertEqual(configs(answer), [0x8D, 0x8D])
        self.assertEqual(
            run("--version", table=self.tmp / "out").stdout.splitlines()[2:],
            ["  made from: Linux 9.1.0", "  made from: Intel perfmon: ICE V2, NEW V1, SAP V3"],
        )
        self.assertIn("vendor table: none", run("--version", table=None).stdout)
        self.assertIn("not an event table", run("--version", table=fixture("icelake")).stdout)

    def test_a_cpu_that_the_table_lacks(self):
        for machine, source in (
            ("@pantherlake", "perfmon"),
            ("@neoverse-n1", "telemetry-solution"),
            ("@apple-m2", "kpep"),
            ("@zen5", "linux"),
        ):
            for name in "any.one", "nonesuch.at_all":
                answer = ask(name, machine=machine)
                words = words_of(answer["diagnostics"][0])
                self.assertIn("has no events for this CPU", words, codes(answer))
                self.assertIn(f"gen-events.py --extend {source}", words)

    def test_lost_bits_are_put_back_only_where_they_are_lost(self):
        name = "BR_INST_RETIRED.FAR_BRANCH"
        for umask, config, notes in (
            ("0x0", 1 << 40 | 0xC4, ["stock-differs"]),
            ("0x40", 0x40C4, []),
        ):
            tree = {
                "x86/mapfile.csv": "Family-model\nGenuineIntel-6-CC,v1,pantherlake,core\n",
                "x86/pantherlake/core.json": [event(name, "0xc4", UMask=umask, Unit="cpu_core")],
            }
            write_tree(self.tmp / "arch", tree)
            self.generate(self.tmp / "arch")
            answer = self.ask("@pantherlake", "fix", f"cpu_core/{name}/")
            self.assertEqual((configs(answer), codes(answer)), ([config], notes))

    def test_perfmon_keeps_the_kernels_filter(self):
        lookup = event("UNC_CHA_TOR", "0x35", UMask="0xc801", Unit="CHA", Filter="filter_state=0x1")
        write_tree(self.tmp / "arch", TREE | {"x86/sapphire/uncore.json": [lookup]})
        self.generate(self.tmp / "arch", self.perfmon())
        answer = self.ask("sapphirerapids-2s", "unc_cha_tor")
        self.assertIn("filter_state", words_of(answer["diagnostics"][0]))

    def test_a_name_in_both_sysfs_and_the_table(self):
        write_tree(self.tmp / "arch", TREE | {"x86/ice/more.json": [event("MEM-STORES", "0x78")]})
        self.generate(self.tmp / "arch")
        note = self.ask("icelake", "fix", "mem-stores")["diagnostics"][-1]
        self.assertIn("0x78 in stock perf, which takes the vendor's", note["message"])

    def test_a_file_that_is_skipped_is_named(self):
        self.kpep("kpep/a14.plist")
        self.kpep("kpep/as4-1.plist")
        self.assertIn("as4-1", self.generate(self.tmp / "kpep"))

    def test_a_table_that_may_be_too_old(self):
        words = words_of(ask("any.one", machine="@pantherlake")["diagnostics"][0])
        self.assertIn("may be too old", words)
        self.assertNotIn("only on other CPUs", words)

    def test_bad_sources_are_named(self):
        half = {"product_configuration": {"major_revision": 0, "minor_revision": 0}}
        for source, words in (
            (self.tmp / "absent", "no such file"),
            (self.perfmon() / "ICE", "none of these"),
            (self.perfmon() / "ICE/events/ice_core.json", "none of these"),
            (self.write(json.dumps(half), "half.json"), "lacks 'product_name'"),
            (self.write("{", "cut.json"), "cut.json:1"),
            (self.write(b"bplist00\0", "a14.plist"), "not a property list"),
            (self.write(plistlib.dumps({"system": 1}), "a15.plist"), "malformed"),
            (self.kpep("a99.plist"), "chip is not known"),
            (self.write(TABLE.read_bytes()[:-9], "cut.ppe"), "damaged"),
        ):
            self.assertRegex(self.generate(source, status=1), f"^gen-events.py: error: .*{words}")
        self.assertFalse((self.tmp / "out").exists())
