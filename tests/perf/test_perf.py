"""Tests of the perf that `make perf` builds, and of --emit against unmodified perfs."""

import json
import os
import re
import shutil
import subprocess
import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cli"))

from support import BUILD, ROOT, TestCase, ask, fixture, needs_perf_events  # noqa: E402

from snapshots import unpack  # noqa: E402

PERF, STOCK = BUILD / "perf/perf", BUILD / "perf/stock-perf"
ORACLE = os.environ.get("PPE_ORACLE")
BUSY = [sys.executable, "-c", "sum(range(10**7))"]
TESTS_OF_CASES = {"Test event parsing", "Parsing of given PMU events from sysfs"}
SUITES = (
    "Parse event definition",
    "PMU JSON event",
    "PMU events",
    "Sysfs PMU",
    "Roundtrip evsel",
    "Parse and process metrics",
    "Event expansion for cgroups",
    "Simple expression parser",
    "Tool PMU",
    "Hwmon PMU",
    "Event groups",
)


def perf(*args, program=PERF, env=None, cwd=None):
    done = subprocess.run(
        [program, *args],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        env=os.environ | (env or {}),
        cwd=cwd,
        text=True,
        errors="replace",
        timeout=1500,
        check=False,
    )
    return done.returncode, done.stdout


def version_of(program):
    return tuple(map(int, re.findall(r"\d+", perf("--version", program=program)[1])[:2]))


def attrs_in(log):
    """The type and config of each attr that perf tried to open, in order, without its retries."""
    found = []
    # perf tries attrs on itself to learn about the kernel, even while it is printing another.
    log = re.sub(r"-+\nperf_event_attr:\n(  .*\n)*-+\nsys_perf_event_open: pid 0 .*", "", log)
    for block in log.split("perf_event_attr:")[1:]:
        fields = dict(re.findall(r"^  (type|config) +(\w+)", block.split("---")[0], re.MULTILINE))
        attr = (int(fields.get("type", "0"), 0), int(fields.get("config", "0"), 0))
        if attr not in found:
            found.append(attr)
    return found


class OwnTests(TestCase):
    def outcomes(self, program):
        _, listing = perf("test", "list", program=program)
        numbers = [
            n for n, name in re.findall(r"^ *(\d+): (.*)", listing, re.M) if name.startswith(SUITES)
        ]
        _, log = perf("test", "-v", *numbers, program=program, cwd=self.tmp)
        passed = set(re.findall(r"^ *[\d.]+: (.*?) *: Ok$", log, re.MULTILINE))
        return passed, set(re.findall(r"Event test failure: test \d+ '([^']*)'", log)), log

    def test_what_passes_in_stock_perf_passes(self):
        manual = (ROOT / "docs/perf.md").read_text().split("## perf's own tests")[1]
        excused = set(re.findall(r"`([^`]+)`", "".join(re.findall(r"^\|[^|]*", manual, re.M))))
        stock_passed, stock_cases, _ = self.outcomes(STOCK)
        passed, cases, log = self.outcomes(PERF)
        (BUILD / "perf/test.log").write_text(log)
        print(f"perf test: {len(passed)} pass, and {len(stock_passed)} in stock perf")
        self.assertGreater(len(stock_passed), 10)
        self.assertEqual([c for c in cases - stock_cases if not any(e in c for e in excused)], [])
        self.assertLessEqual(stock_passed - passed, TESTS_OF_CASES if cases else set())


@needs_perf_events
class Commands(TestCase):
    def stat(self, *args):
        status, log = perf("stat", "-x;", *args, "--", *BUSY)
        self.assertEqual(status, 0, log)
        rows = [line.split(";") for line in log.splitlines() if line.count(";") > 3]
        return {row[2]: (float(row[0]), row[1]) for row in rows if row[0][:1].isdigit()}

    def test_stat(self):
        events = "{faults:u,cs/name=switches/},syscalls:sys_enter_read,mem:0x1000/8:w,duration_time"
        counts = self.stat("-e", "task-clock", "-e", events)
        self.assertEqual(counts["task-clock"][1], "msec")
        self.assertLessEqual({"switches", "mem:0x1000/8:w"}, set(counts))
        for name in ("task-clock", "faults:u", "syscalls:sys_enter_read"):
            self.assertGreater(counts[name][0], 0, name)
        # Stock perf 7.3 reads 0 here.
        stock = perf("stat", "-x;", "-e", events, "--", *BUSY, program=STOCK)[1]
        stock_duration = int(re.search(r"(\d+);\w*;duration_time", stock)[1])
        self.assertEqual(counts["duration_time"][0] > 0, stock_duration > 0)

    @unittest.skipUnless(Path("/sys/bus/event_source/devices/msr").exists(), "needs the msr PMU")
    def test_msr_and_verdicts(self):
        self.assertGreater(self.stat("-e", "msr/tsc/")["msr/tsc/"][0], 0)
        self.assertIn("cannot tell privilege levels apart", perf("stat", "-e", "tsc:k", "true")[1])

    def test_filter_applies_to_the_last_e(self):
        reads, closes = "syscalls:sys_enter_read", "syscalls:sys_enter_close"
        counts = self.stat("-e", closes, "-e", reads, "--filter", "fd == 9999")
        self.assertTrue(counts[closes][0] > 0 and counts[reads][0] == 0, counts)

    def test_record_and_report(self):
        data = self.tmp / "perf.data"
        events = "cpu-clock/period=100000,call-graph=fp/,syscalls:sys_enter_read,mem:0x1000:w"
        for options, expected in ((["-e", events], "sys_enter_read"), ([], "Samples")):
            self.assertEqual(perf("record", "-o", data, *options, "--", *BUSY)[0], 0)
            self.assertIn(expected, perf("report", "--stdio", "-i", data)[1])
            if options:
                self.assertRegex(perf("evlist", "-v", "-i", data)[1], r"}: 100000,.*CALLCHAIN")

    def test_list(self):
        self.assertEqual(perf("list", "--raw-dump"), perf("list", "--raw-dump", program=STOCK))

    def test_a_metric_counts_as_in_stock_perf(self):
        # This machine may have no PMU that a metric needs, so msr/smi/ is made to be page-faults.
        pmus = {"cpu/type": "4", "msr/type": "1", "msr/format/event": "config:0-63"}
        for name, text in (pmus | {"msr/events/smi": "event=2"}).items():
            self.write(f"{text}\n", f"sys/bus/event_source/devices/{name}")
        self.write("0\n", "sys/devices/system/cpu/online")
        env = {"SYSFS_PATH": str(self.tmp / "sys"), "PERF_CPUID": "GenuineIntel-6-7E-5"}

        def smi_num(program):
            status, log = perf("stat", "-x;", "-M", "smi_num", *BUSY, program=program, env=env)
            self.assertEqual(status, 0, log)
            return float(re.search(r";([\d.]+);[^;]*smi_num", log)[1])

        stock = smi_num(STOCK)
        self.assertGreater(stock, 100)
        self.assertAlmostEqual(smi_num(PERF), stock, delta=stock * 0.1)

    def test_errors_have_the_library_s_text(self):
        status, log = perf("stat", "-e", "task-clok", "true")
        self.assertNotEqual(status, 0)
        self.assertRegex(log, "no event on this machine is called 'task-clok'\n+try: task-clock")


class OnFixtures(TestCase):
    def log(self, machine, *args, program=PERF, cpuid=None):
        root = fixture(machine)
        if root.is_file():
            unpack(root, root := self.tmp / machine)
        env = {"SYSFS_PATH": f"{root}/sys"} | ({"PERF_CPUID": cpuid} if cpuid else {})
        if program == ORACLE:
            return subprocess.check_output([ORACLE], input=args[0], env=env, text=True)
        return perf("stat", "-vv", *args, "true", program=program, env=env)[1]

    def assert_opens(self, machine, expected, *args, **options):
        log = self.log(machine, *args, **options)
        self.assertEqual([attr for attr in attrs_in(log) if attr in expected], expected, log)
        return log

    def test_apple_and_cortex(self):
        self.assert_opens("apple-m1", [(10, 2)], "-e", "apple_icestorm_pmu/cycles/")
        self.assert_opens("rk3399", [(0, 10 << 32)], "-e", "armv8_cortex_a53/hw:cycles/")
        self.assert_opens("qemu-biglittle-6.1", [(9, 0x11)], "-e", "armv8_cortex_a72/hw:cycles/")
        log = self.log("rk3399", "-e", "armv8_cortex_a53/cycles/")
        self.assertIn("try: armv8_cortex_a53/cpu_cycles/", log)

    def test_topdown_and_cstate(self):
        self.assertIn("added slots", self.assert_opens("icelake", [(4, 0x400)], "-e", "r8000"))
        group = "{cstate_pkg/c2-residency/,msr/tsc/}"
        log = self.assert_opens("cascadelake-2s", [(35, 0), (13, 0)], "-a", "-e", group)
        self.assertNotRegex(log, r"group_fd \d")

    def test_cputype_and_perf_s_own_vendor_table(self):
        log = self.assert_opens("alderlake", [(0, 10 << 32)], "--cputype=atom", "-e", "cycles")
        self.assertNotIn((0, 4 << 32), attrs_in(log)[-1:])
        ice_lake = {"cpuid": "GenuineIntel-6-7E-5"}
        self.assert_opens("icelake", [(4, 0x20D1)], "-e", "mem_load_retired.l3_miss", **ice_lake)

    def test_metrics_find_their_events(self):
        log = self.log("icelake", "-M", "tma_info_thread_ipc", cpuid="GenuineIntel-6-7E-5")
        self.assertIn((4, 0xC0), attrs_in(log))

    EMITTED = (
        ("rk3399", "armv8_cortex_a53/hw:cycles/,armv8_cortex_a72/hw:L1-dcache-loads/u,cpu_cycles"),
        ("apple-m1", "cycles,apple_icestorm_pmu/instructions/"),
        ("alderlake", "cpu_core/hw:cycles/,cpu_atom/any.one/"),
        ("icelake", "cycles,instructions,cpu/mem-loads,ldlat=30/,far.hit,mem:0x1000/8:w,r1a,cs:k"),
        ("icelake", "cpu/event=1,edge/,topdown-retiring"),
        ("cascadelake-2s", "{cstate_pkg/c2-residency/,msr/tsc/},imc/cas_count_read/"),
    )

    def test_emit_for_the_system_s_and_this_tree_s_stock_perf(self):
        for program in filter(None, (shutil.which("perf"), STOCK)):
            for machine, text in self.EMITTED:
                # From 6.5 perf asks the running kernel about the extended type, and it has none.
                if machine == "alderlake" and (program == STOCK or version_of(program) >= (6, 5)):
                    continue
                with self.subTest(program=program, text=text):
                    answer = ask("--emit", text, machine=machine)
                    # This kernel refuses a foreign leader, so perf never tries its members.
                    leaders = [e for n, e in enumerate(answer["events"]) if e["leader"] == n]
                    expected = [(e["attr"]["type"], int(e["attr"]["config"], 16)) for e in leaders]
                    # It opens them CPU by CPU, and so in any order.
                    log = self.log(machine, "-a", "-e", answer["output"], program=program)
                    self.assertLessEqual(set(expected), set(attrs_in(log)), log)

    def check_emit_for_the_oracle(self):
        def essence(event):
            attr = {key: int(str(value), 0) for key, value in event["attr"].items()}
            return event["leader"], {key: value for key, value in attr.items() if value}

        for machine, text in (
            *self.EMITTED,
            # perf 6.1 tries a cache event on the running kernel while it parses.
            ("alderlake", "cpu_atom/hw:LLC-loads/"),
            ("alderlake", "{instructions,topdown-fe-bound,cs}:uD"),
        ):
            ours = ask("--emit", text, machine=machine)
            theirs = json.loads(self.log(machine, ours["output"], program=ORACLE))
            self.assertEqual(*([essence(e) for e in side["events"]] for side in (ours, theirs)))

    # An extra check for those who have a filter that runs perf 7.3's parser.
    if ORACLE:
        test_emit_for_the_oracle = check_emit_for_the_oracle
