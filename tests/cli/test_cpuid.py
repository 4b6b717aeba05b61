"""Holds the catalogue to CPUID dumps of real machines. tests/hardware/README.md credits them."""

import re

from support import ROOT, TestCase, counters_of, hardware_rows

PMUS = "/sys/bus/event_source/devices"


def leaf(row, name):
    """EAX, EBX, ECX and EDX."""
    return [int(register, 16) for register in (row[name] or "0:0:0:0").split(":")]


def pmu_of(row, entry):
    if f"{PMUS}/cpu/type" in entry:
        return "cpu"
    if row["1a.0"].startswith("20000002:") and f"{PMUS}/cpu_lowpower/type" in entry:
        return "cpu_lowpower"
    return "cpu_atom" if row["1a.0"].startswith("2") else "cpu_core"


def dumped_entries():
    """Each x86 entry on bare metal, its text, and the rows of the dump that it names."""
    dumps = hardware_rows("cpuid.tsv")
    for path in sorted((ROOT / "machines").iterdir()):
        text = path.read_text()
        if "runs on: bare metal" in text and "vendor_id" in text:
            name = re.search(r"# evidence: The CPUID dump (\S+),", text)
            rows = [row for row in dumps if name and row["dump"].startswith(f"{name[1]}_CPUID")]
            yield f"@{path.stem}", text, rows


class Cpuid(TestCase):
    def test_every_cpu_that_has_a_dump_is_made_from_one(self):
        guessed = [name for name, _, rows in dumped_entries() if not rows]
        self.assertEqual(
            guessed, ["@clearwaterforest", "@diamondrapids", "@novalake", "@sierraforest"]
        )
        published = {row["cpuid"].rpartition("-")[0] for row in hardware_rows("cpuid.tsv")}
        for name in guessed:
            cpuids = re.search("# cpuids: (.*)", (ROOT / f"machines/{name[1:]}.txt").read_text())
            self.assertFalse(published & set(cpuids[1].split()), name)

    def test_the_counters_are_the_dumps(self):
        for name, entry, rows in dumped_entries():
            for row in rows:
                with self.subTest(name, dump=row["dump"]):
                    if row["23.1"]:
                        count = leaf(row, "23.1")[0].bit_count()
                    elif row["a.0"]:
                        count = leaf(row, "a.0")[0] >> 8 & 0xFF
                    else:
                        count = leaf(row, "80000022.0")[1] & 0xF or 6
                    # Alder Lake's leaf has what both cores share, and the driver adds two.
                    if pmu_of(row, entry) == "cpu_core" and not row["23.1"]:
                        count += 2
                    self.assertEqual(counters_of(name)[pmu_of(row, entry)], (count, "read"))

    def test_the_fields_and_features_are_the_dumps(self):
        for name, entry, rows in dumped_entries():
            for row in filter(lambda row: row["23.0"], rows):
                with self.subTest(name, dump=row["dump"]):
                    folder = f"{PMUS}/{pmu_of(row, entry)}"
                    has_umask2, has_eq = (bool(leaf(row, "23.0")[1] & bit) for bit in (1, 2))
                    self.assertEqual(f"{folder}/format/eq:" in entry, has_eq)
                    self.assertEqual(
                        f"{folder}/format/umask:config:8-15,40-47" in entry, has_umask2
                    )
                    logs_counts = all(leaf(each, "1c.0")[2] >> 16 & 0xF for each in rows)
                    self.assertEqual(f"{folder}/caps/branch_counter_nr:" in entry, logs_counts)

    def test_the_fabric_of_every_amd_cpu_has_the_dumps_counters(self):
        for row in hardware_rows("cpuid.tsv"):
            if count := leaf(row, "80000022.0")[1] >> 10 & 0x3F:
                found = counters_of("@zen4", "--cpuid", row["cpuid"])
                self.assertEqual(found["amd_df"][0], count, row["cpuid"])
