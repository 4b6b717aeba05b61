"""Permission verdicts, against this machine's own kernel."""

import json
import os
import subprocess
import unittest
from pathlib import Path

from support import TOOL, TestCase, needs_perf_events

PARANOID = Path("/proc/sys/kernel/perf_event_paranoid")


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
