"""Replays what real drivers answered in the lab, against the catalogue's machines."""

import json
import sys

from support import ROOT, TestCase, ask, ask_each

sys.path.insert(0, str(ROOT / "tests/lab"))
from kernel import assumes_shape, disagreement  # noqa: E402


class Recorded(TestCase):
    def test_each_machine(self):
        files = sorted((ROOT / "tests/fixtures/recorded").iterdir())
        self.assertGreaterEqual(len(files), 50)
        for file in files:
            runs = {}
            for case in map(json.loads, file.read_text().splitlines()):
                runs.setdefault((case["linux"], case["record"]), []).append(case)
            self.assertEqual({linux for linux, _ in runs}, {"5.10", "6.1", "6.12", "7.3"})
            for (linux, record), cases in runs.items():
                options = ["--kernel", linux, *["--record"] * record]
                texts = [case["text"] for case in cases]
                answers = ask_each(texts, *options, machine=f"@{file.stem}", table=None)
                for case, answer in zip(cases, answers, strict=True):
                    with self.subTest(f"{file.stem} {options} {case['text']}"):
                        # A guest's entry does not keep its counters, which decide the member.
                        by_member = not assumes_shape(answer)
                        self.assertIsNone(disagreement(answer, case["kernel"], by_member))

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
