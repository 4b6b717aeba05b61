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

    def test_each_server_has_the_pmus_of_its_bandwidth_metrics(self):
        intel = "broadwell skylake-x cascadelake icelake-x sapphirerapids emeraldrapids "
        for names, metrics in (
            ("sandybridge-ep ivybridge-ep knightslanding", "lpm_mem_bw_ddr_total"),
            ("broadwell", "qpi_data_transmit_bw,llc_data_read_demand_plus_prefetch_miss_latency"),
            (intel + "graniterapids sierraforest clearwaterforest", "memory_bandwidth_total"),
            (intel.partition(" ")[2] + "graniterapids sierraforest", "upi_data_transmit_bw"),
            ("zen3", "nps1_die_to_dram"),
            ("genoa turin", "umc_mem_bandwidth,l3_read_miss_latency"),
            ("neoverse-n1 neoverse-v1 neoverse-n2 neoverse-v2 ampereone", "hnf_message_retry_rate"),
        ):
            for name in names.split():
                with self.subTest(name, metrics=metrics):
                    answer = ask("-a", "-M", metrics, machine=f"@{name}", table=TABLE)
                    self.assertTrue(answer["ok"], answer["diagnostics"])
                    self.assertFalse([event for event in answer["events"] if "errno" in event])

    def values(self, metrics, machine, counts):
        """By name, where each event's count is by its own name or else 1000."""
        options = {"machine": machine, "table": TABLE}
        events = ask("-M", metrics, **options)["events"]
        lines = [f"{counts.get(e.get('known_as'), 1000)},,{e['name']},1,100.00\n" for e in events]
        answer = ask("-M", metrics, "--counts=-", stdin="".join(lines), **options)
        return {metric["name"]: metric["value"] for metric in answer["metrics"]}

    def test_arms_topdown_has_a_value(self):
        for name in [
            "neoverse-v1",
            "neoverse-n2",
            "neoverse-v2",
            "neoverse-v3",
            "grace",
            "graviton4",
        ]:
            values = self.values("TopdownL1", f"@{name}", {})
            self.assertEqual(len(values), 4, name)
            self.assertNotIn(None, values.values(), name)

    def test_topdown_in_a_guest_without_slots(self):
        counts = {
            "topdown.slots_p": 1000,
            "uops_retired.slots": 400,
            "topdown.backend_bound_slots": 300,
            "idq_bubbles.core": 210,
            "int_misc.uop_dropping": 10,
        }
        values = self.values("TopdownL1", "@sapphirerapids-guest", counts)
        expected = {
            "retiring": 40,
            "backend_bound": 30,
            "frontend_bound": 20,
            "bad_speculation": 10,
        }
        for name, value in expected.items():
            self.assertAlmostEqual(values[f"tma_{name}"], value)
        answer = ask("-M", "TopdownL1", machine="@icelake-x-guest", table=TABLE)
        self.assertIn("topdown-from-events", codes(answer))
        answer = ask("-M", "tma_heavy_operations", machine="@sapphirerapids-guest", table=TABLE)
        self.assertRegex(str(answer["diagnostics"]), "topdown-heavy-ops.*(guest|hypervisor)")

    def test_a_model_with_its_familys_pattern_can_be_named(self):
        options = {"machine": "@zen4", "table": TABLE}
        guessed = ask("--cpuid=AuthenticAMD-25-F0-0", "ex_ret_brn", **options)
        self.assertEqual([fact["value"] for fact in guessed["assumed"]], ["amdzen4"])
        for cpuid in "amdzen2", "amdzen4", "amdzen6", "AuthenticAMD-25-61-2":
            answer = ask("--cpuid", cpuid, "ex_ret_brn", **options)
            self.assertEqual((answer["ok"], answer.get("assumed")), (True, None), cpuid)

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
