"""How answers are folded and cut, their last line, and colour."""

import subprocess

from support import TestCase, ask, codes, run


class Folding(TestCase):
    def test_uncore_instances(self):
        text = "{cha/event=1/,cha/event=2/},cha/event=3/,cha_0/event=3/,cha_1/event=3/"
        instances = len(ask("cha/event=3/", machine="sapphirerapids-2s")["events"])
        printed = run(text, machine="sapphirerapids-2s").stdout
        self.assertEqual(printed.count(f"uncore_cha_* ({instances})"), 3)
        self.assertIn("5 events open", printed)
        self.assertIn(
            f"uncore_cha_0 to uncore_cha_{instances - 1} ({instances} instances): type=",
            run("cha/event=3/", machine="sapphirerapids-2s").stdout,
        )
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


def last_line(*args, **options):
    return run(
        *args, stderr=subprocess.STDOUT, env={"COLUMNS": "200"}, **options
    ).stdout.splitlines()[-1]


class Verdicts(TestCase):
    def test_the_last_line(self):
        seven = ",".join(f"r{n}c2" for n in range(7))
        for machine, text, expected in (
            ("icelake", "cycles", "1 event opens, with no multiplexing"),
            ("@zen4", seven, "7 events open; they multiplex, 71% of the time each"),
            (
                "@zen4",
                f"{{{seven}}}:W",
                "7 events open; they multiplex, 71% of the time each; 1 warning",
            ),
            ("@zen4", f"cs,{seven}", "8 events open; 7 multiplex, 71% of the time each"),
            ("@zen4", "cs,LLC-loads", "1 of 2 events opens; 1 will be refused; 1 warning"),
            (
                "@zen4",
                "{cs,LLC-loads}",
                "1 event will be refused; 1 fails with its group; 1 warning",
            ),
            ("icelake", "cs:u", "1 event opens; 1 will never count; 1 warning"),
            (
                "@graviton3",
                "r1,r2,r3",
                "3 events open, with no multiplexing, if the counters are as assumed",
            ),
            ("@neoverse-v3", "{r1,r2,r3,r4,r5,r8,r10}", "7 events may not count"),
            ("icelake", "nosuch,neither", "rejected: 2 errors"),
        ):
            self.assertEqual(last_line(text, machine=machine), expected, text)

    def test_perf_says_whether_it_would_run(self):
        self.assertEqual(
            last_line("perf stat -e cycles true", machine="@zen4"),
            "perf would run: 1 event opens, with no multiplexing",
        )
        self.assertEqual(
            last_line("perf stat -e nosuch true", machine="@zen4"), "perf would stop: 1 error"
        )

    def test_outcomes_and_shares_in_json(self):
        answer = ask("cycles,{branches,LLC-loads},cs:u", machine="@zen4")
        self.assertEqual(
            [event["outcome"] for event in answer["events"]],
            ["counts", "group-refused", "refused", "never-counts"],
        )
        answer = ask(",".join(["branches"] * 7), machine="@zen4")
        self.assertEqual({round(event["share"], 3) for event in answer["events"]}, {0.714})

    def test_the_attr_is_shown_where_it_is_the_question(self):
        for args, count in (["cycles"], 1), (["cycles,cs"], 0), (["-v", "cycles,cs"], 2):
            self.assertEqual(run(*args, machine="icelake").stdout.count("    type="), count)

    def test_a_string_for_a_script_has_no_verdict(self):
        self.assertEqual(run("--emit", "cycles", machine="icelake").stdout, "cycles\n")


class Colour(TestCase):
    def test_the_option(self):
        for args, env, is_coloured in (
            ([], {}, False),
            (["--color"], {"NO_COLOR": "1"}, True),
            (["--color=always"], {}, True),
            (["--color", "always"], {}, True),
            (["--color", "never"], {}, False),
            (["--color=auto"], {}, False),
        ):
            done = run(*args, "cs:u", machine="icelake", env=env)
            self.assertEqual(["\033[" in done.stdout, "\033[" in done.stderr], [is_coloured] * 2)
            self.assertEqual(done.returncode, 0)
        self.assertIn("\033[", run("--color", "list", "cycles", machine="icelake").stdout)
        self.assertNotIn("\033", run("--color", "--json", "cs:u", machine="icelake").stdout)
        self.assert_trouble(run("--color=blue", "cs"), "always, never or auto")
