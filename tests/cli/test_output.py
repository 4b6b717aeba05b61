"""How long answers are folded, cut and laid out in a grid."""

import shutil

from support import TestCase, ask, codes, fixture, run


class Folding(TestCase):
    def test_uncore_instances(self):
        text = "{cha/event=1/,cha/event=2/},cha/event=3/,cha_0/event=3/,cha_1/event=3/"
        instances = len(ask("cha/event=3/", machine="sapphirerapids-2s")["events"])
        printed = run(text, machine="sapphirerapids-2s").stdout
        self.assertIn(f"groups 1 to {instances}:", printed)
        self.assertEqual(
            printed.count(
                f"uncore_cha_0 to uncore_cha_{instances - 1} ({instances} instances): type="
            ),
            3,
        )
        self.assertEqual(printed.count("config="), 5)
        self.assertEqual(
            run("-v", text, machine="sapphirerapids-2s").stdout.count("config=0x"),
            3 * instances + 2,
        )

    def test_repeated_mistakes(self):
        path = self.write(
            "".join(f"{pmu}/event={n}/\n" for n in range(70) for pmu in ("nosuch", "neither"))
        )
        printed = run("--from", path, machine="icelake").stderr
        self.assertEqual(printed.count("error:"), 2)
        self.assertIn("also: 69 more times, on lines 3, 5, 7,", printed)
        self.assertEqual(len(codes(ask("--from", path, machine="icelake"))), 140)
        printed = run("msr/tsc/u,msr/tsc/k,msr/tsc/h", machine="icelake").stderr
        self.assertIn("2 more times, for 'msr/tsc/k', 'msr/tsc/h'", printed)

    def test_a_long_string_shows_what_matters(self):
        done = run("cs," * 3000 + "cylces,cpu/umsk=1/" + ",cs" * 3000, machine="icelake")
        self.assertLessEqual(max(map(len, done.stderr.splitlines())), 80)
        self.assertRegex(done.stderr, r"try: \.\.\..*,cycles,.*\.\.\.\n(.*\n)+.*try: .*umask=1")


class Grid(TestCase):
    def test_a_folder_of_snapshots_gives_a_grid(self):
        for name in ("icelake", "alderlake", "amd-zen4"):
            shutil.copy(fixture(name), self.tmp)
        self.write("These are our servers.", "README")
        done = run("cs,slots,LLC-loads", machine=self.tmp)
        self.assertEqual(
            done.stdout,
            "           alderlake  amd-zen4  icelake\n"
            "cs         ok         ok        ok\n"
            "slots      warn 1     no 2      ok\n"
            "LLC-loads  ok         warn 3    ok\n"
            "\n"
            "  1: 'slots' counts only on cpu_core, and not while a task runs on the other\n"
            "     cores\n"
            "  2: no event on this machine is called 'slots'\n"
            "  3: the driver of cpu maps no event to the generic 'LLC-loads'\n",
        )
        self.assertRegex(done.stderr, "left out: .*README")
        self.assertEqual((done.returncode, len(ask("cs", machine=self.tmp)["machines"])), (1, 3))
        self.assertIn(
            "  icelake    ok    cpu: type=4 config=0x400",
            run("-v", "slots", machine=self.tmp).stdout,
        )

    def test_a_wide_grid_goes_on_below(self):
        for number in range(12):
            shutil.copy(fixture("icelake"), self.tmp / f"server-{number}.txt")
        lines = run(
            "cpu/event=0xd1,umask=0x20,cmask=1,inv/,cs", machine=self.tmp
        ).stdout.splitlines()
        self.assertLessEqual(max(map(len, lines)), 80)
        self.assertEqual(" ".join(lines).split().count("ok"), 24)

    def test_fleet_as_json(self):
        answer = ask("--machine", fixture("rk3399"), "slots,dummy", machine="icelake")
        self.assertEqual([len(m["events"]) for m in answer["machines"]], [2, 1])
        self.assertFalse(answer["ok"])
