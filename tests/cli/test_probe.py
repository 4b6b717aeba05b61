"""--probe and predictions, against this machine's own kernel."""

import os
import unittest
from pathlib import Path

from support import TestCase, ask, needs_perf_events


@needs_perf_events
class Probe(TestCase):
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
