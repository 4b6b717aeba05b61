"""Output and input for lists as long as real ones, and hints for what is no event."""

import shutil

from support import TestCase, ask, codes, fixed, fixture, groups, run, with_code, words_of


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


class Semicolons(TestCase):
    def ask(self, text):
        return ask("--from=-", machine="icelake", stdin=text)

    def test_groups(self):
        for text, expected in (
            ("# a; b\r\ncs, # c;\r\n\r\nfaults;\r\ndummy;", [["cs", "faults"], ["dummy"]]),
            (
                "cs\nfaults,\n;cs,faults;dummy\ncs",
                [["cs", "faults"], ["cs", "faults"], ["dummy"], ["cs"]],
            ),
            (
                "{cs,faults};\n;\ncpu/event=1,\numask=2,name='a;b'/,\nfaults:u;\n",
                [["cs", "faults"], ["a;b", "faults:u"]],
            ),
        ):
            answer = self.ask(text)
            self.assertEqual((groups(answer), codes(answer)), (expected, []), text)

    def test_mistakes_keep_their_lines_and_get_fixes(self):
        answer = self.ask("cs,\nfaults;\ncs,\ncylces;\n")
        self.assertEqual([(d["line"], d["column"]) for d in answer["diagnostics"]], [(4, 1)])
        answer = self.ask("cs;\n" + ",\n".join(f"low.n{n}" for n in range(5)) + ";\ncs,faults;\n")
        after = self.ask(fixed(answer, with_code(answer, "too-few-counters"))[0])
        self.assertEqual(
            ([len(group) for group in groups(after)], codes(after)), ([1, 4, 1, 2], [])
        )

    def test_only_in_a_file(self):
        self.assertEqual(codes(ask("cs;faults", machine="icelake")), ["stray-character"])


class Machines(TestCase):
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


class Words(TestCase):
    def test_list_in_full(self):
        (event,) = ask("-v", "mem_load_retired", command="list", machine="icelake")["events"]
        self.assertEqual(
            [event[key] for key in ("long_description", "topic", "counters")],
            ["At length", "memory", "counters 0-3"],
        )
        printed = run("list", "-v", "mem_load_retired", machine="icelake").stdout
        self.assertRegex(printed, r"At length\s+topic: memory\s+runs on: counters 0-3")
        answer = ask("-v", "cycles,slots,cs", machine="icelake")
        self.assertEqual(
            [e.get("counters") for e in answer["events"]],
            ["counters 0-7 and fixed counter 1", "fixed counter 3", None],
        )

    def test_options_before_a_command(self):
        self.assertEqual(
            ask("list", "slots", machine="icelake"), ask("slots", command="list", machine="icelake")
        )
        for args in (["-e", "list"], ["--", "list"], ["cs", "list"]):
            self.assertEqual(codes(ask(*args, machine="icelake")), ["unknown-event"])

    def test_hints(self):
        for *args, words in (
            ("help", "--help"),
            ("lsit", "'list'"),
            ("decoed", "r1", "'decode'"),
            ("captur", "'capture'"),
            ("lsit", "--pmu", "cpu", "'list'"),
            ("stat", "-a", "perf stat"),
        ):
            done = run(*args, machine="icelake")
            self.assertTrue(done.returncode)
            self.assertIn(words, done.stderr)
            self.assertNotIn("no event", done.stderr)

    def test_what_perf_has_that_is_no_event(self):
        for text, words in (
            ("made_up_rate", "a metric.*-M made_up_rate"),
            ("Pipeline", "a metric"),
            ("tma_retiring", "a metric"),
            ("TopdownL1", "a metric"),
            ("temp1", "hwmon event.*only inside perf"),
            ("temp_cpu", "hwmon event"),
            ("hwmon_nvme/temp1/", "hwmon PMU"),
            ("drm-engine-render", "drm event.*only inside perf"),
            ("drm_i915/drm-total-system0/", "drm PMU"),
        ):
            (error,) = ask(text, machine="icelake")["diagnostics"]
            self.assertRegex(words_of(error), words)
        self.assertNotIn("hwmon", str(ask("in_flight", machine="icelake")))

    def test_an_event_as_a_metric_spells_it(self):
        answer = ask(r"cs,cpu@event\=0x3c\,umask\=1@k,msr@tsc@", machine="icelake")
        self.assertEqual(codes(answer), ["foreign-syntax"] * 2)
        self.assertEqual(
            run("fix", answer["text"], machine="icelake").stdout,
            "cs,cpu/event=0x3c,umask=1/k,msr/tsc/\n",
        )
