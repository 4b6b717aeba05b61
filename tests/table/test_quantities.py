"""driver/quantities.def against the vendors' real events."""

import re
import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cli"))

from support import BUILD, ROOT, TestCase, ask, fixed, run  # noqa: E402

REAL = BUILD / "events.ppe"
DATA = (ROOT / "driver/quantities.def").read_text()


def listed(machine, *args):
    return ask(*args, command="list", machine=machine, table=REAL)


class Quantities(TestCase):
    def test_searches(self):
        for machine, words, name in (
            ("@sapphirerapids", "TLB misses", "dtlb_load_misses.walk_completed"),
            ("@neoverse-n1", "L2 misses", "l2d_cache_refill"),
            ("@zen4", "L3 misses", "l3_lookup_state.l3_miss"),
            ("@apple-m2", "branch mispredictions", "branch_mispred_nonspec"),
        ):
            self.assertEqual(listed(machine, "--search", words)["events"][0]["known_as"], name)

    def test_every_name_exists(self):
        known = {e["known_as"] for e in listed("@zen5", "--cpuid=amdzen6")["events"]}
        for machine in run("--names", command="machines").stdout.split():
            known |= {event["known_as"] for event in listed(machine)["events"]}
            metrics = run("--metrics", "--names", command="list", machine=machine, table=REAL)
            known |= set(metrics.stdout.split())
        names = set(re.findall(r'^(?:EXACT|ABOUT)\w*\([^,]*, "([^"]*)"', DATA, re.MULTILINE))
        self.assertGreater(len(names), 100)
        self.assertEqual(names - known, set())

    def test_each_title_finds_its_own_quantity(self):
        titles = re.findall(r'^QUANTITY\("([^"]*)"', DATA, re.MULTILINE)
        self.assertGreater(len(titles), 25)
        for title in titles:
            rows = listed("@zen4", "--search", title)["matches"]
            self.assertEqual(next(row["quantity"] for row in rows if "quantity" in row), title)

    def test_neoverse_n1_has_descriptions(self):
        events = listed("@neoverse-n1", "--pmu=armv8_pmuv3_0")["events"]
        of_sysfs = [event for event in events if event["source"] == "sysfs"]
        self.assertGreater(len(of_sysfs), 40)
        self.assertEqual([e["name"] for e in of_sysfs if "description" not in e], [])

    def test_a_part_is_not_offered_for_the_whole(self):
        answer = ask("l2_rqsts.miss", machine="@sandybridge", table=REAL)
        self.assertEqual(fixed(answer, answer["diagnostics"][0]), ["l2_lines_in.all"])

    def test_cores_that_share_a_model(self):
        for name, midr in ("neoverse-v2", "d4f0"), ("neoverse-n2", "d490"), ("cortex-a72", "d080"):
            facts = listed("@grace", "--facts", "--cpuid", name)["facts"]
            self.assertIn(f"0x00000000410f{midr}", [fact["value"] for fact in facts])

    def test_topdown_fits_on_a_screen(self):
        for machine in "@sapphirerapids", "@icelake":
            command = "perf stat -M TopdownL2 true"
            done = run(command, machine=machine, table=REAL, stderr=subprocess.STDOUT)
            self.assertIn("perf would run", done.stdout)
            self.assertLessEqual(len(done.stdout.splitlines()), 24)
