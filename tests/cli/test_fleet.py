"""Several machines at once."""

import json
import resource
import shutil

from support import ROOT, SANITIZED, TestCase, ask, fixture, run

THREE = ("--machine=@sapphirerapids", "--machine=@zen4", "--machine=@neoverse-n1")


def rows(printed):
    return [line.split() for line in printed.partition("\n\n")[0].splitlines()]


class Grid(TestCase):
    def copy(self, name, *copies):
        for copy in copies or [name]:
            shutil.copy(fixture(name), self.tmp / f"{copy}.txt")

    def test_a_folder_of_snapshots_gives_a_grid(self):
        for name in ("icelake", "alderlake", "amd-zen4"):
            self.copy(name)
        self.write("These are our servers.", "README")
        done = run("cs,slots,LLC-loads", machine=self.tmp)
        self.assertEqual(
            done.stdout,
            "              alderlake  amd-zen4   icelake\n"
            "cs            ok         ok         ok\n"
            "slots         warning 1  error 2    ok\n"
            "LLC-loads     ok         refused 3  ok\n"
            "time running  100%       100%       100%\n"
            "\n"
            "  1: 'slots' counts only on cpu_core, and not while a task runs on the other\n"
            "     cores; try cpu_core/slots/\n"
            "  2: no event on this machine is called 'slots'\n"
            "  3: the driver of cpu maps no event to the generic 'LLC-loads' (ENOENT)\n"
            "3 machines: 1 ok; 1 with warnings; 1 with errors\n",
        )
        self.assertRegex(done.stderr, "left out: .*README")
        self.assertEqual((done.returncode, len(ask("cs", machine=self.tmp)["machines"])), (1, 3))
        self.assertIn("[cpu: type=4 config=0x400]", run("-v", "slots", machine=self.tmp).stdout)

    def test_machines_that_answer_alike_share_a_column(self):
        self.copy("icelake", *(f"web{n}" for n in range(12)))
        self.copy("amd-zen4", "db1")
        printed = run("cs,LLC-loads,cs", machine=self.tmp).stdout
        self.assertEqual(
            rows(printed)[:4],
            [
                ["db1", "web0", "+11"],
                ["cs", "ok", "ok"],
                ["LLC-loads", "refused", "1", "ok"],
                ["cs", "ok", "ok"],
            ],
        )
        self.assertIn("web0 +11: web0, web1, web2, web3 and 8 more\n", printed)
        self.assertIn("web9, web10", run("-v", "cs", machine=self.tmp).stdout)

    def test_a_wide_grid_goes_on_below(self):
        machines = [f"--machine=@graviton3 --counters={n}".split() for n in range(1, 7)]
        text = ",".join(f"r{n}" for n in range(1, 6))
        printed = run(*sum(machines, []), text).stdout
        self.assertLessEqual(max(map(len, printed.splitlines())), 80)
        self.assertEqual(printed.count("time running"), 3)

    def test_a_name_that_means_different_things(self):
        done = run(*THREE, "cycles,cache-misses")
        self.assertEqual(rows(done.stdout)[2], ["cache-misses", *["differs", "1"] * 3])
        self.assertIn(
            "L3 misses on @sapphirerapids; L2 misses on @zen4; L1 data misses on @neoverse-n1",
            " ".join(done.stdout.split()),
        )
        self.assertEqual(done.returncode, 0)
        answer = ask(*THREE, "--strict", "cache-misses")
        self.assertEqual(
            (answer["ok"], answer["diagnostics"][0]["code"]), (False, "meaning-differs")
        )
        self.assertEqual(ask(*THREE, "--strict", "cycles,instructions")["diagnostics"], [])

    def test_a_refusal_and_a_note_differ_in_colour(self):
        printed = run(*THREE, "--color", "cs,LLC-load-misses").stdout
        self.assertRegex(printed, "\033\\[1;31mrefused 1.*\033\\[36mnote 2")

    def test_plans_metrics_and_perf(self):
        self.assertIn(
            ["groups", "1", "2"],
            rows(run(*THREE[:2], "plan", "r1c2,r2c2,r3c2,r4c2,r5c2,r6c2").stdout),
        )
        done = run(*THREE[:2], "-M", "TopdownL1")
        self.assertEqual(
            (done.returncode, rows(done.stdout)[1]), (1, ["TopdownL1", "ok", "error", "1"])
        )
        self.assertIn("try\n     PipelineL1", done.stdout)
        answers = ask(*THREE[:2], "-M", "insn_per_cycle")["machines"]
        self.assertEqual([a["metrics"][0]["name"] for a in answers], ["insn_per_cycle"] * 2)
        done = run(*THREE[:2], "perf", "stat", "-e", "cycles,slots", "true")
        self.assertEqual(
            (done.returncode, rows(done.stdout)[2]), (1, ["slots", "ok", "error", "1"])
        )

    def test_metrics_on_standard_input_are_read_once(self):
        own = json.dumps([{"MetricName": "mine", "MetricExpr": "cycles / 2"}])
        self.assertTrue(ask(*THREE, "--metric-file=-", "-M", "mine", stdin=own)["ok"])

    def test_list(self):
        printed = run(*THREE, "list", "l2*miss").stdout
        self.assertIn(["l2_rqsts.miss", "yes", "-"], rows(printed))
        self.assertEqual(run(*THREE, "list", "--names", "--pmus", "--pmu=s*").stdout, "software\n")
        self.assertIn("AuthenticAMD-25", run(*THREE, "list", "--facts").stdout)

    def test_the_best_event_of_each(self):
        search = (*THREE, "--machine=@apple-m1", "list", "--search=L2 misses")
        self.assertEqual(
            rows(run(*search).stdout)[1:],
            [
                ["@sapphirerapids", "exact", "l2_rqsts.miss"],
                ["@zen4", "approximate", "1", "l2_cache_req_stat.ic_dc_miss_in_l2"],
                ["@neoverse-n1", "exact", "l2d_cache_refill"],
                ["@apple-m1", "absent", "2"],
            ],
        )
        self.assertEqual([len(a["events"]) for a in ask(*search)["machines"]], [1, 1, 1, 0])
        done = run(*search, "--emit")
        strings = dict(line.split("\t") for line in done.stdout.splitlines())
        self.assertEqual((done.returncode, len(strings)), (1, 3))
        self.assertRegex(strings["@neoverse-n1"], "^armv8_pmuv3_0/l2d_cache_refill[,/]")
        self.assertRegex(done.stderr, "@zen4: the match is not exact(.|\n)*@apple-m1: ")

    def test_emit_gives_each_machines_string(self):
        done = run(*THREE[:2], "--emit", "cycles,topdown-retiring")
        alone = run(THREE[0], "--emit", "cycles,topdown-retiring").stdout
        self.assertEqual((done.returncode, done.stdout), (1, f"@sapphirerapids\t{alone}"))
        self.assertIn("@zen4: error: ", done.stderr)

    def test_fleet_as_json(self):
        answer = ask("--machine", fixture("rk3399"), "slots,dummy", machine="icelake")
        self.assertEqual([len(m["events"]) for m in answer["machines"]], [2, 1])
        self.assertFalse(answer["ok"])

    def test_one_bad_capture_costs_no_other_answer(self):
        self.copy("icelake", "a", "c")
        self.write("", "b.txt")
        done = run("cs,faults", machine=self.tmp)
        self.assert_trouble(done, "b.txt")
        self.assertIn("3 machines: 2 ok; 1 cannot be read", done.stdout)
        answer = json.loads(run("--json", "cs", machine=self.tmp).stdout)
        self.assertEqual(["error" in m for m in answer["machines"]], [False, True, False])
        self.assertFalse(answer["ok"])

    def test_a_mistake_of_an_option_is_said_once(self):
        self.copy("icelake", "a", "b")
        done = run("cs", machine=self.tmp, table=self.tmp / "missing")
        self.assertEqual((done.returncode, len(done.stderr.splitlines())), (2, 1))

    def test_machines_do_not_stay_open(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_NOFILE, (32, 32))
            if not SANITIZED:
                resource.setrlimit(resource.RLIMIT_AS, (64 << 20, 64 << 20))

        for number in range(300):
            (self.tmp / f"{number}.txt").symlink_to(ROOT / "machines/sapphirerapids.txt")
        done = run("cycles,cs", machine=self.tmp, preexec_fn=limit)
        self.assertIn("300 machines: 300 ok", done.stdout)
