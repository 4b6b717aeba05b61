"""tools/gen-events.py, and the library's reading of what it writes."""

import os
import subprocess
import sys

from eventtable.patterns import simplify
from make_table import TREE, event, write_tree
from support import ROOT, TABLE, TOOL, TestCase, ask, codes, configs, fixture, run

PMUS = "/sys/bus/event_source/devices"


def pmu(name, *files):
    lines = ("type:20", "format/event:config:0-31", *files)
    return "".join(f"{PMUS}/{name}/{line}\n" for line in lines)


EVENTS = "tools/perf/pmu-events"


class Generator(TestCase):
    def generate(self, changes, *options, source=None):
        write_tree(self.tmp / EVENTS / "arch", TREE | changes)
        command = [sys.executable, ROOT / "tools/gen-events.py", source or self.tmp]
        command += ["-o", self.tmp / "out"]
        return subprocess.run([*command, *options], capture_output=True, text=True, check=False)

    def test_reproducible(self):
        self.assertEqual(self.generate({}).stderr, "")
        self.assertEqual((self.tmp / "out").read_bytes(), TABLE.read_bytes())

    def test_an_unknown_key_disables_its_event(self):
        events = [
            event("NEW", "1", UMaskExt="0x2"),
            event("NEW_MSR", "1", MSRIndex="0x999"),
            event("FINE", "2", Equal="0", PublicDescrition="A misspelt key"),
        ]
        changes = {"x86/ice/new.json": events}
        self.assertRegex(self.generate(changes).stderr, "new.json: unknown key UMaskExt")
        options = {"machine": "icelake", "table": self.tmp / "out"}
        self.assertEqual(codes(ask("new,new_msr,fine", **options)), ["bad-machine-file"] * 2)
        self.assertEqual(self.generate(changes, "--strict").returncode, 1)

    def write_scripts(self, folder):
        script = """import json, sys
metric = {"MetricName": f"for_{sys.argv[-2]}", "MetricExpr": "cycles", "MetricGroup": "Made"}
print(json.dumps({"Made": "By a script"} if "-metricgroups" in sys.argv else [metric]))"""
        for name in "intel", "amd", "arm64":
            self.write(script, f"{folder}/{name}_metrics.py")

    def test_scripts_run_only_inside_a_named_tree(self):
        self.write("raise SystemExit('ran')", f"{EVENTS}/intel_metrics.py")
        self.assertIn("failed for cascade: ran", self.generate({}).stderr)
        for source, options, why in (
            (self.tmp, ["--no-scripts"], "--no-scripts"),
            (self.tmp / EVENTS / "arch", [], "not inside a kernel tree"),
        ):
            done = self.generate({}, *options, source=source)
            self.assertEqual(done.returncode, 0, done.stderr)
            self.assertRegex(done.stderr, f"not running .*intel_metrics.py.*{why}")

    def test_only_a_table_is_replaced(self):
        self.write("a letter", "out")
        done = self.generate({})
        self.assertEqual((done.returncode, (self.tmp / "out").read_text()), (1, "a letter"))
        self.assertIn("is not a table", done.stderr)

    def test_the_users_own_table_comes_first(self):
        write_tree(self.tmp / "arch", TREE | {"x86/ice/own.json": [event("MY.OWN", "0x77")]})
        env = {"XDG_DATA_HOME": str(self.tmp / "data")}
        command = [sys.executable, ROOT / "tools/gen-events.py", self.tmp / "arch"]
        subprocess.run(command, env=os.environ | env, capture_output=True, check=True)
        self.assertTrue((self.tmp / "data/perf-parse-event/events.ppe").is_file())
        for environment, status in (env, 0), ({}, 1):
            done = subprocess.run(
                [TOOL, "--machine", fixture("icelake"), "my.own"],
                env=os.environ | environment,
                capture_output=True,
            )
            self.assertEqual(done.returncode, status, done.stderr)

    def test_the_trees_scripts_add_metrics(self):
        self.write_scripts(EVENTS)
        built = [{"MetricName": "built", "MetricExpr": "cycles", "MetricGroup": "Made"}]
        self.assertEqual(self.generate({"x86/cascade/extra-metrics.json": built}).returncode, 0)
        for machine, names in (
            ("icelake", ["for_ice"]),
            ("amd-zen4", ["for_zen"]),
            ("rk3399", ["for_little", "for_big"]),
            ("cascadelake-2s", ["built"]),
        ):
            answer = ask("list", "--metrics", "made", machine=machine, table=self.tmp / "out")
            self.assertEqual(
                [m["name"] for m in answer["metrics"] if m.get("groups") == "Made"], names
            )
            self.assertEqual(answer["metric_groups"][0]["description"], "By a script")
        self.write("raise SystemExit('broken')", f"{EVENTS}/intel_metrics.py")
        self.assertRegex(self.generate({}).stderr, r"intel_metrics.py failed for \w+: broken")

    def test_bad_input_keeps_the_old_table(self):
        self.write(TABLE.read_bytes(), "out")
        for content in ("[{", "{}", [{"ArchStdEvent": "none"}], [{"EventName": 1}]):
            done = self.generate({"x86/ice/bad.json": content})
            self.assertEqual(done.returncode, 1)
            self.assertRegex(done.stderr, r"\Agen-events.py: error: .*bad.json")
        self.assertEqual((self.tmp / "out").read_bytes(), TABLE.read_bytes())

    def test_patterns(self):
        self.assertEqual(simplify("^a(b|c[01]{2})d+$"), ("abdd*", "ac[01][01]dd*"))
        for unsupported in ("(a", "a)", "(a)*", "[^a]", r"\d"):
            self.assertRaises(ValueError, simplify, unsupported)


class Identity(TestCase):
    def test_each_architecture(self):
        s390 = (
            "/proc/sysinfo:Manufacturer:   IBM\n/proc/sysinfo:Type:   3931\n"
            "/proc/sysinfo:Model:   704    A01\n"
            "/proc/service_levels:CPU-MF: Counter facility: version=3.7 authorization=002f\n"
        )
        riscv = "".join(
            f"/proc/cpuinfo:{line}\n"
            for line in ("mvendorid\t: 0x489", "marchid\t: 0x8000000000000007", "mimpid\t: 0x1")
        )
        power = fixture("power10").read_text()
        arrow_lake = fixture("alderlake").read_text().replace(": 151", ": 197")
        for machine, name, expected in (
            (pmu("cpum_cf") + s390, "z_cycles", [32]),
            (pmu("cpu") + riscv, "rv_loads", [0x200]),
            (power, "pm_made_up", [0x1001E]),
            (power.replace("pmu_name:POWER10", "pmu_name:ISAv3"), "pm_made_up", [0x1E]),
            (arrow_lake + pmu("cpu_lowpower", "cpus:24"), "any.one", [0xC5, 0xC4, 0xC6]),
            (pmu("hisi_sccl3_l3c7", "identifier:0x30"), "l3_read", [9]),
            (pmu("hisi_sccl3_l3c7", "identifier:0x31"), "l3_read", []),
        ):
            self.assertEqual(configs(ask(name, machine=self.write(machine))), expected, name)

    def test_each_instance_encodes_with_its_own_fields(self):
        second = pmu("uncore_imc_1").replace("type:20", "type:21").replace("0-31", "8-31")
        machine = self.write(pmu("uncore_imc_0") + second)
        answer = ask("--cpuid=GenuineIntel-6-55-7", "unc.bytes,unc.bytes", machine=machine)
        self.assertEqual(configs(answer), [4, 0x400] * 2)


class Damage(TestCase):
    def test_no_table(self):
        self.assertTrue(ask("cycles,slots", machine="icelake", table=None)["ok"])
        self.assertIn("gen-events.py", run("any.one", machine="icelake", table=None).stderr)

    def test_truncated_or_foreign(self):
        whole = TABLE.read_bytes()
        for content, words in (
            (b"", "empty"),
            (whole[:20], "truncated"),
            (whole[:-1], "truncated"),
            (whole + b"\0", "corrupt"),
            (b"#!/bin/sh\n" * 9, "not an event table"),
            (whole[:8] + b"\2" + whole[9:], "newer"),
        ):
            self.assert_trouble(run("cs", table=self.write(content)), words)
        self.assert_trouble(run("cs", table=self.tmp / "absent"), "No such file")

    def test_a_flipped_bit_never_changes_an_answer(self):
        whole, refusals = TABLE.read_bytes(), 0
        expected = run("far.hit,low.n3", machine="icelake").stdout
        for at in range(0, len(whole), 97):
            flipped = whole[:at] + bytes([whole[at] ^ 4]) + whole[at + 1 :]
            done = run("far.hit,low.n3", machine="icelake", table=self.write(flipped))
            refusals += done.returncode == 2 and "event table" in done.stderr
            self.assertTrue(done.returncode == 2 or done.stdout == expected, at)
        self.assertGreater(refusals, 10)
