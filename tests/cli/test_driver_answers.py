"""Replays what real drivers answered in the lab, against the catalogue's machines."""

import json
import sys

from support import ROOT, TestCase, ask, ask_each

sys.path.insert(0, str(ROOT / "tests/lab"))
from kernel import disagreement  # noqa: E402


class Recorded(TestCase):
    def test_each_machine(self):
        entries = sorted((ROOT / "machines").iterdir())
        self.assertGreaterEqual(len(entries), 20)
        for entry in entries:
            lines = (ROOT / f"tests/fixtures/recorded/{entry.stem}.jsonl").read_text().splitlines()
            for record in False, True:
                cases = [case for case in map(json.loads, lines) if case["record"] == record]
                texts, options = [case["text"] for case in cases], ["--record"] * record
                answers = ask_each(texts, *options, machine=str(entry), table=None)
                self.assertTrue(cases)
                for case, answer in zip(cases, answers, strict=True):
                    with self.subTest(f"{entry.stem} {options} {case['text']}"):
                        self.assertIsNone(disagreement(answer, case["kernel"]))

    def test_a_later_fault_comes_before_one_that_acr_mask_brings(self):
        """Linux 7.3 refused the eighth member in the lab, before it had seen acr_mask."""
        members = ["LLC-store-misses", "cpu_atom/event=0x2e,umask=0xbc/ppp", "LLC-store-misses"]
        members += ["cpu_atom/hw:cycles/", "cpu_atom/r100/", "cpu_atom/r17b/", "cpu_atom/r1a75/"]
        members += ["node-load-misses", "cpu_atom/event=0xe,acr_mask=0x5f/", "cpu_atom/r17b/"]
        machine = ROOT / "tests/conformance/machines/lab/lunarlake-7.3.txt"
        answer = ask("--record", "--cputype=atom", "{" + ",".join(members) + "}", machine=machine)
        self.assertIsNone(disagreement(answer, ["ENOENT@7"]))

    def test_an_aux_pmu_stays_taken_by_every_earlier_group(self):
        """Linux 6.12 gave EBUSY in the lab to the third of three groups with these CPUs."""
        pmus = ["cpu_atom", "cpu_core", "cpu_atom"]
        text = ",".join(f"{{intel_pt//,{pmu}/hw:cycles/}}" for pmu in pmus)
        answer = ask(text, machine=ROOT / "machines/meteorlake.txt")
        self.assertIsNone(disagreement(answer, ["runs", "runs", "EBUSY@0"]))
