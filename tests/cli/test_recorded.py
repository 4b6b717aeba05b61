"""Replays what real drivers answered in the lab, against the catalogue's machines."""

import json
import sys

from support import ROOT, TestCase, ask_each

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
