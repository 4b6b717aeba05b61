"""--machine @NAME, and the command that lists the names."""

import json
import shutil
import subprocess

from support import FIXTURES, ROOT, TOOL, TestCase, ask, codes, run

NAMES = sorted(path.stem for path in (ROOT / "machines").iterdir())


class Catalogue(TestCase):
    def test_machines_lists_them_all(self):
        self.assertEqual(
            run("--names", command="machines").stdout.split(), [f"@{n}" for n in NAMES]
        )
        entries = ask(command="machines")["machines"]
        self.assertEqual([entry["name"] for entry in entries], NAMES)
        self.assertTrue(all(entry["description"] and entry["kernel"] for entry in entries))
        table = run(command="machines").stdout
        self.assertRegex(table, r"(?m)^@sapphirerapids +metal +Intel Sapphire Rapids[^@]* \*$")
        self.assertRegex(table, r"(?m)^@graviton3 +guest ")
        self.assertTrue(
            all(entry["evidence"] and entry["kernel"][:3] == "7.3" for entry in entries)
        )
        self.assertIn("InstLatx64", run("-v", command="machines").stdout)
        self.assertIn("PMU numbers", " ".join(table.split()))
        self.assert_trouble(run("zen4", command="machines"), "no operand")

    def test_each_one_answers(self):
        for name in NAMES:
            with self.subTest(name):
                done = run("--strict", "--json", "cycles", machine=f"@{name}")
                self.assertTrue(json.loads(done.stdout)["ok"])
                self.assertEqual(done.stderr, "")
                self.assertIn("registers were stubbed", (ROOT / f"machines/{name}.txt").read_text())

    def test_a_verdict_needs_no_capture_and_no_table(self):
        self.assertEqual(codes(ask("LLC-loads", machine="@zen4", table=None)), ["generic-unmapped"])

    def test_list_offers_only_what_opens(self):
        def names(machine, pattern):
            return run("--names", pattern, command="list", machine=machine).stdout.split()

        self.assertEqual(names("@zen4", "LLC"), [])
        self.assertEqual(len(names("@icelake", "LLC")), 4)
        self.assertEqual(names("@haswell", "clockticks"), ["uncore_cbox_0/clockticks/"])

    def test_an_unknown_name(self):
        self.assert_trouble(run("cycles", machine="@m1"), "(it has @apple-m1)")
        self.assert_trouble(
            run("cycles", machine="@icelak"), "(it has @icelake, @icelake-x, @icelake-x-guest)"
        )
        self.assert_trouble(run("cycles", machine="@"), "machines' lists them all")

    def test_a_file_of_that_name_wins(self):
        shutil.copy(FIXTURES / "power10.txt", self.tmp / "@zen4")
        done = run("hv_gpci/config=1/", machine="@zen4", cwd=self.tmp)
        self.assertEqual(done.returncode, 0)

    def test_a_bare_cpuid_points_to_its_entry(self):
        for cpuid, name in {
            "GenuineIntel-6-1A-5": "nehalem",
            "genuineintel-6-bd": "lunarlake",
            "GenuineIntel-18-3-0": "novalake",
            "AuthenticAMD-23-8-2": "zen1",
            "AuthenticAMD-23-71-0": "zen2",
            "0x00000000611f0231": "apple-m1",
        }.items():
            self.assertIn(f"--machine @{name}\n", run("--cpuid", cpuid, "cs").stderr)
        self.assertIn("machines' lists others", run("--cpuid", "Other-1-2", "cs").stderr)
        self.assertEqual(run("--cpuid", "GenuineIntel-6-1A", "cs", machine="icelake").stderr, "")

    def test_a_program_without_its_catalogue(self):
        def alone(*args):
            command = [shutil.copy(TOOL, self.tmp), "--no-events", *args]
            return subprocess.run(command, capture_output=True, text=True, check=False)

        self.assertEqual(alone("--cpuid", "GenuineIntel-6-1A", "cs").returncode, 0)

    def test_the_unpacked_fixtures_are_the_catalogues(self):
        for name in "apple-m1", "rk3399":
            tree, entry = (run(command="capture", machine=m).stdout for m in (name, f"@{name}"))
            self.assertEqual(*([x for x in t.split("\n") if x[:1] == "/"] for t in (tree, entry)))
