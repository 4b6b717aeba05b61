"""What needs this machine's own kernel."""

import json
import os
import shutil
import subprocess
import sys
import unittest
from pathlib import Path

from support import BUILD, TOOL, TestCase, ask, needs_perf_events, run

PARANOID = Path("/proc/sys/kernel/perf_event_paranoid")
TOUCH_PAGES = [sys.executable, "-c", "b'x' * (64 << 20)"]


@needs_perf_events
class Counting(TestCase):
    def count(self, *args):
        done = run("--json", "-o", self.tmp / "out", *args, command="count")
        counts = json.loads((self.tmp / "out").read_text())["counts"]
        return done.returncode, [count["value"] for count in counts]

    def test_counts_and_status(self):
        events = "{task-clock,page-faults}:u,duration_time,user_time"
        status, values = self.count("-e", events, "--", "sh", "-c", "ls / >/dev/null; exit 7")
        self.assertEqual(status, 7)
        self.assertTrue(all(value > 0 for value in values[:3]), values)
        self.assertEqual(self.count("-e", "dummy:u", "sh", "-c", "kill -9 $$")[0], 137)
        self.assertRegex(run("-e", "faults:u", "true", command="count").stderr, r"\d +faults:u")

    def test_the_command_is_not_run_in_vain(self):
        done = run("-e", "4000:1:u", "touch", self.tmp / "ran", command="count")
        self.assertEqual((done.returncode, list(self.tmp.iterdir())), (1, []))
        self.assertIn("ENOENT: no PMU has the type 4000", done.stderr)
        self.assertEqual(self.count("--keep-going", "-e4000:1:u,dummy:u", "true"), (0, [None, 0]))
        self.assertEqual(run("-e", "cs:u", "/absent", command="count").returncode, 127)

    @unittest.skipIf(os.geteuid(), "counting whole CPUs needs root")
    def test_whole_cpus(self):
        for target in (["-a"], ["-C", "0"]):
            self.assertGreater(self.count(*target, "-e", "cpu-clock", "true")[1][0], 0)

    @unittest.skipUnless(shutil.which("perf") and not os.geteuid(), "needs perf, and root")
    def test_page_faults_agree_with_perf(self):
        stat = ["perf", "stat", "-x,", "-e", "page-faults", *TOUCH_PAGES]
        theirs = int(subprocess.run(stat, capture_output=True, check=True).stderr.split(b",")[0])
        ours = self.count("-e", "page-faults", "--", *TOUCH_PAGES)[1][0]
        self.assertAlmostEqual(ours, theirs, delta=theirs * 0.05)

    def test_probe(self):
        groups = ask("--probe", "cs:u,4000:1:u,{cs:u,faults:uD}")["probe"]
        answers = [(group["predicted"], group["kernel"]) for group in groups]
        self.assertEqual(answers, [("opens",) * 2, ("ENOENT",) * 2, ("EINVAL",) * 2])

    @unittest.skipIf(os.geteuid(), "counting in the kernel needs root")
    def test_predictions_for_breakpoints_and_msr(self):
        events = [
            f"mem:{address}/{length}:{access}"
            for address in ("0x1000", "0x1002")
            for length in (1, 2, 3, 4, 8)
            for access in ("r", "w", "rw", "x")
        ]
        if Path("/sys/bus/event_source/devices/msr").exists():
            events += [f"msr/tsc/{modifier}" for modifier in ("", "u", "k", "I", "G", "H")]
        for event in events:
            (group,) = ask("--probe", event)["probe"]
            self.assertEqual(group["predicted"], group["kernel"], event)

    def test_example(self):
        output = subprocess.check_output([BUILD / "examples/count-self"], text=True)
        self.assertGreater(float(output.split()[3]), 0)

    def test_the_example_that_explains_its_own_failure(self):
        done = subprocess.run(
            [BUILD / "examples/explain-open"], capture_output=True, text=True, check=False
        )
        self.assertRegex(
            done.stderr, "Invalid argument\n.*inherit must be the same.*\n.*set inherit"
        )


@needs_perf_events
class Permissions(TestCase):
    def test_without_capabilities(self):
        """Whatever perf_event_paranoid is here, the kernel must answer as predicted."""
        drop = [] if os.geteuid() else ["setpriv", "--bounding-set=-all", "--inh-caps=-all"]
        level = int(PARANOID.read_text())

        def tool(*args):
            return subprocess.run([*drop, TOOL, *args], capture_output=True, text=True, check=False)

        answer = json.loads(tool("--json", "--probe", "faults").stdout)
        expected = "EACCES" if level > 1 else "opens"
        self.assertEqual(
            [(g["predicted"], g["kernel"]) for g in answer["probe"]], [(expected,) * 2]
        )
        fixes = [fix["text"] for found in answer["diagnostics"] for fix in found["fixes"]]
        self.assertEqual(fixes, [":u"] if level == 2 else [])
        whole = tool("count", "-a", "-e", "cs:u", "true")
        self.assertEqual(f"perf_event_paranoid is {level}" in whole.stderr, level > 0)
        self.assertEqual(whole.returncode != 0, level > 0)

    @unittest.skipIf(os.geteuid(), "needs root, to keep CAP_PERFMON")
    def test_kernel_breakpoints_need_more_than_perfmon(self):
        drop = ["setpriv", "--bounding-set=-sys_admin", "--inh-caps=-sys_admin"]
        probe = [*drop, TOOL, "--probe", "mem:0xffffc90000000000/1:w"]
        self.assertRegex(subprocess.run(probe, capture_output=True).stdout, b"EPERM +EPERM")
