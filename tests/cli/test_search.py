"""list --search."""

from support import TestCase, ask, ask_each, run

SAPPHIRE = "@sapphirerapids"


def search(words, machine, *options, **more):
    return ask("--search", words, *options, command="list", machine=machine, **more)


def names(words, machine, *options):
    return [row.get("name") for row in search(words, machine, *options)["matches"]]


class Search(TestCase):
    def test_any_order_and_form(self):
        for words in ("L2 misses", "miss l2", "level 2 cache refills", "second-level cache MISS"):
            self.assertEqual(names(words, SAPPHIRE)[0], "l2_rqsts.miss", words)
            self.assertEqual(names(words, "@graviton2")[0], "l2d_cache_refill", words)
        for words in ("branch mispredictions", "mispredicted", "br_misp", "number of mispredicts"):
            self.assertEqual(names(words, "@apple-m1")[0], "branch_mispred_nonspec", words)

    def test_best_first(self):
        answer = search("TLB misses", SAPPHIRE)
        self.assertEqual(answer["events"][0]["name"], "dtlb_load_misses.walk_completed")
        self.assertEqual(
            answer["matches"][0],
            {
                "kind": "event",
                "name": "dtlb_load_misses.walk_completed",
                "event": 0,
                "quantity": "data TLB misses",
                "match": "approximate",
                "reason": "counts only loads",
                "best": True,
            },
        )
        self.assertEqual(
            [e["leader"] for e in answer["events"]], list(range(len(answer["events"])))
        )
        found = names("branch mispredictions", SAPPHIRE)
        self.assertLess(found.index("branch-misses"), found.index("baclears.any"))
        self.assertEqual(names("l2_rqsts.rfo_miss", SAPPHIRE)[0], "l2_rqsts.rfo_miss")

    def test_part_of_a_word(self):
        self.assertEqual(names("aclear", SAPPHIRE), ["baclears.any"])

    def test_metrics_and_their_groups(self):
        self.assertEqual(names("topdown", "@zen4")[0], "PipelineL1")
        self.assertEqual(names("retiring", SAPPHIRE)[0], "tma_retiring")
        answer = search("retiring", SAPPHIRE, "--metrics")
        self.assertEqual(
            ([m["name"] for m in answer["metrics"]], answer["events"]), (["tma_retiring"], [])
        )

    def test_what_is_absent_comes_before_what_shares_its_words(self):
        first = search("L2 misses", "@apple-m1")["matches"][0]
        self.assertEqual((first["match"], first["best"]), ("absent", True))
        first = search("L3 misses", "@zen4", table=None)["matches"][0]
        self.assertEqual(first["reason"], "no vendor event table is loaded")
        self.assertNotIn(None, names("L2 misses", SAPPHIRE, "--pmu=msr"))

    def test_each_type_of_core_is_counted_once(self):
        best = {r["name"] for r in search("branches", "@apple-m1")["matches"] if r["best"]}
        events = ask(",".join(best), machine="@apple-m1")["events"]
        self.assertEqual([e["pmu"] for e in events], ["apple_firestorm_pmu", "apple_icestorm_pmu"])

    def test_a_type_of_core_that_is_left_out_is_named(self):
        arguments = {"command": "list", "machine": "@alderlake"}
        missing = "does not count on cpu_atom"
        self.assertEqual(search("slots", "@alderlake")["matches"][0]["reason"], missing)
        self.assertIn(f"which {missing}", run("--search", "slots", **arguments).stdout)
        self.assertIn(missing, run("--search", "slots", "--emit", **arguments).stderr)
        self.assertNotIn("reason", search("slots", "@alderlake", "--pmu=cpu_core")["matches"][0])
        self.assertNotIn("reason", search("cycles", "@alderlake")["matches"][0])

    def test_a_match_of_words_alone_does_not_pass_for_exact(self):
        for options in (), ("--emit",):
            done = run("--search", "aclear", *options, command="list", machine=SAPPHIRE)
            self.assertIn(
                "only its name or description", " ".join((done.stdout + done.stderr).split())
            )

    def test_every_name_resolves(self):
        for machine in (SAPPHIRE, "@alderlake", "@rk3399", "@neoverse-n1", "@zen4"):
            rows = [r for r in search("misses", machine)["matches"] if r["kind"] == "event"]
            self.assertTrue(rows)
            for answer in ask_each([row["name"] for row in rows], machine=machine):
                self.assertEqual([d for d in answer["diagnostics"] if d["severity"] != "note"], [])

    def test_it_adds_no_name_to_the_grammar(self):
        for text in ("l2-misses-all", "energy", "loads", "'L2 misses'"):
            self.assertFalse(ask(text, machine=SAPPHIRE)["ok"], text)

    def test_emit(self):
        def emit(words, machine):
            done = run("--search", words, "--emit", command="list", machine=machine)
            return done.returncode, done.stdout

        expected = run("--emit", "l2d_cache_refill", machine="@graviton2").stdout
        self.assertEqual(emit("L2 misses", "@graviton2"), (0, expected))
        self.assertRegex(emit("topdown", SAPPHIRE)[1], "slots.*topdown-retiring")
        self.assertEqual(emit("L2 misses", "@apple-m1"), (1, ""))
        self.assert_trouble(run("--emit", command="list"), "--emit needs --search")

    def test_odd_words(self):
        done = run("--search", "\033[31m zzz", command="list", machine=SAPPHIRE)
        self.assertEqual(done.stdout, "")
        self.assertIn("no event or metric matches", done.stderr)
        self.assert_trouble(run("--search", "x " * 33, command="list"), "limit of 32 words")
        self.assertTrue(search("", SAPPHIRE)["events"])
