"""A plan that stock perf counts must give the values that it prints for the same metrics."""

import re

from perfs import PERFS_TABLE, STOCK, Pretence
from support import TestCase, ask, codes

CASES = (
    ("sapphirerapids-2s", "GenuineIntel-6-8F-8", "TopdownL1,TopdownL2,memory_bandwidth_total"),
    ("cascadelake-2s", "GenuineIntel-6-55-7", "TopdownL1,TopdownL2,memory_bandwidth_total"),
    ("alderlake", "GenuineIntel-6-97-2", "TopdownL1"),
    ("amd-zen4", "AuthenticAMD-25-11-1", "PipelineL1,PipelineL2"),
)
PRINTED = re.compile(r'"metric-value" : "?(-?[\d.]+)"?, "metric-unit" : "[^"]*?(\w+)"')


class Metrics(TestCase):
    def test_values_through_stock_perf(self):
        for name, cpuid, metrics in CASES:
            with self.subTest(name):
                machine = Pretence(name, self.tmp, cpuid)
                options = {"machine": name, "table": PERFS_TABLE}
                emitted = ask("-a", "-M", metrics, "--emit", **options)["output"]
                counts = machine.run("stat", "-a", "-x,", "-e", emitted, program=STOCK)[1]
                answer = ask("-a", "-M", metrics, "--counts=-", stdin=counts, **options)
                self.assertNotIn("counts-differ", codes(answer))
                printed = machine.run("stat", "-a", "-j", "-M", metrics, program=STOCK)[1]
                perfs = PRINTED.findall(printed)
                self.assertGreaterEqual(len(answer["metrics"]), 8)
                for metric in answer["metrics"]:
                    values = [float(value) for value, about in perfs if about == metric["name"]]
                    nearest = min(values, key=lambda value, m=metric: abs(value - m["value"]))
                    self.assertAlmostEqual(metric["value"], nearest, delta=0.06, msg=metric["name"])
