"""The table that set-up makes from Debian's newest kernel."""

import sys
from pathlib import Path

sys.path[:0] = [str(Path(__file__).resolve().parents[2] / path) for path in ("tests/cli", "tools")]

from eventtable.corrections import read_corrections  # noqa: E402
from eventtable.table import read_table  # noqa: E402
from support import BUILD, ROOT, TestCase, ask, codes, configs  # noqa: E402

TABLE = BUILD / "events.ppe"


class DefaultTable(TestCase):
    def test_the_catalogue_has_vendor_events(self):
        # Linux 7.3 drives Diamond Rapids, and has no list of its events.
        for path in set((ROOT / "machines").glob("*.txt")) - {ROOT / "machines/diamondrapids.txt"}:
            events = ask("list", machine=path, table=TABLE)["events"]
            self.assertIn("vendor", {event["source"] for event in events}, path.name)

    def test_granite_rapids_has_topdown(self):
        answer = ask("-M", "TopdownL1", machine="@graniterapids", table=TABLE)
        self.assertIn("tma_retiring", [metric["name"] for metric in answer["metrics"]])

    def test_no_known_wrong_value_is_left(self):
        models = read_table(TABLE).models
        settings = {(m.name, e.pmu, e.name): dict(e.settings) for m in models for e in m.events}
        found = [c for c in read_corrections() if (c.model, c.pmu, c.event) in settings]
        self.assertGreater(len(found), 700)
        for known in found:
            self.assertNotEqual(settings[known[:3]].get(known.field, 0), known.wrong, known)

    def test_panther_lakes_far_branches(self):
        answer = ask("cpu_core/br_inst_retired.far_branch/", machine="@pantherlake", table=TABLE)
        self.assertEqual(configs(answer), [1 << 40 | 0xC4])

    def test_an_event_with_no_right_encoding_is_an_error(self):
        answer = ask("unc_iio_num_tgt_matched_req_of_cpu", machine="@sapphirerapids", table=TABLE)
        self.assertEqual(codes(answer), ["value-too-wide"])

    def test_plans_for_topdown_stay_small(self):
        for deepest, most in (3, 7), (4, 15), (6, 21):
            request = ",".join(f"TopdownL{level + 1}" for level in range(deepest))
            answer = ask("-a", "-M", request, machine="sapphirerapids-2s", table=TABLE)
            (core,) = (part for part in answer["plan"] if part["pmu"] == "cpu")
            self.assertLessEqual(len(core["groups"]), most)
