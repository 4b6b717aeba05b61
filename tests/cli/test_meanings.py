"""What a generic event, a raw code or an event of sysfs is said to count, and fixes that agree."""

from support import TestCase, ask, assumed, codes, fixed, run, with_code

SAPPHIRE = "@sapphirerapids"


def meaning(text, machine, *options):
    return ask(*options, text, machine=machine)["events"][0]["meaning"]


def reasons(diagnostic):
    return [fix.get("reason") for fix in diagnostic["fixes"]]


class Meanings(TestCase):
    def test_cache_misses_are_of_three_caches(self):
        for machine, event, quantity in (
            (SAPPHIRE, "longest_lat_cache.miss", "L3 misses"),
            ("@zen4", "l2_cache_req_stat.ic_dc_miss_in_l2", "L2 misses"),
            ("@neoverse-n1", "l1d_cache_refill", "L1 data misses"),
            ("@goldmont", "cache-misses", "L2 misses"),
        ):
            found = meaning("cache-misses", machine)
            self.assertEqual((found["event"], found["quantity"]), (event, quantity))
        printed = run("cache-misses", machine=SAPPHIRE).stdout
        self.assertRegex(printed, r"longest_lat_cache.miss \(L3 misses\): Made-up")
        self.assertIn("errata for it: XY1, XY2.", printed)

    def test_the_last_level_of_arm(self):
        self.assertIn("may be the L2", meaning("LLC-load-misses", "@neoverse-n1")["caveat"])
        printed = run("LLC-load-misses,cs", machine="@neoverse-n1").stdout
        self.assertIn("caveat: LLC-load-misses is ll_cache_miss_rd", printed)

    def test_a_core_with_a_cache_map_of_its_own(self):
        self.assertEqual(meaning("armv8_cortex_a53/hw:node-loads/", "@rk3399")["config"], "0x60")

    def test_a_map_that_depends_on_the_kernel(self):
        for kernel, config1, facts in (
            ("6.12", "0x10c000001", []),
            ("7.3", "0x104000001", []),
            ("6.18", "0x10c000001", ["kernel"]),
        ):
            answer = ask("--kernel", kernel, "node-loads", machine=SAPPHIRE)
            self.assertEqual(
                (answer["events"][0]["meaning"]["config1"], assumed(answer)), (config1, facts)
            )

    def test_a_kernel_of_the_lab_is_not_assumed(self):
        self.assertNotIn("kernel", assumed(ask("--kernel=6.12", "cycles", machine="@apple-m2")))

    def test_raw_codes(self):
        for text, event, terms, is_unlisted in (
            ("r3f24", "l2_rqsts.miss", None, False),
            ("r533f24", "l2_rqsts.miss", None, False),
            ("cpu/event=0x24,umask=0x3f,cmask=2/", "l2_rqsts.miss", "cmask=2", False),
            ("l2_rqsts.miss/umask=0x22/", "l2_rqsts.rfo_miss", None, False),
            ("r0a12", "dtlb_load_misses.walk_completed_1g+walk_completed_4k", None, False),
            ("r77", None, "event=0x77", True),
        ):
            found = meaning(text, SAPPHIRE)
            self.assertEqual(
                (found.get("event"), found.get("terms"), found["unlisted"]),
                (event, terms, is_unlisted),
            )
        self.assertIn("none that this CPU lists", run("r77", machine=SAPPHIRE).stdout)
        self.assertFalse(
            ask("r77", machine=SAPPHIRE, table=None)["events"][0]["meaning"]["unlisted"]
        )

    def test_sysfs_takes_the_description_of_the_same_event(self):
        def description(text, machine):
            return ask("-v", text, machine=machine)["events"][0].get("description")

        self.assertEqual(
            description("armv8_cortex_a72/l2d_cache_refill/", "@rk3399"), "Made-up l2d_cache_refill"
        )
        self.assertEqual(
            description("cpu/cache-misses/", SAPPHIRE), "Made-up longest_lat_cache.miss"
        )
        # The table has that name with another code.
        self.assertIsNone(description("armv8_cortex_a72/l1d_cache/", "@rk3399"))

    def test_decode(self):
        printed = run("0:3", command="decode", machine=SAPPHIRE).stdout
        self.assertIn("counts longest_lat_cache.miss (L3 misses)", printed)


class Fixes(TestCase):
    def test_what_means_the_same(self):
        for machine, options, text, expected, reason in (
            ("@zen4", [], "LLC-load-misses", "l3_lookup_state.l3_miss", "approximate"),
            (
                "@apple-m1",
                ["--kernel=6.12"],
                "branch-misses:u",
                "branch_mispred_nonspec:u",
                "the same",
            ),
            ("@zen4", [], "l2_rqsts.miss", "l2_cache_req_stat.ic_dc_miss_in_l2", "approximate"),
            ("@graviton2", [], "l2_rqsts.miss", "l2d_cache_refill", "the same"),
            (SAPPHIRE, [], "cpu/l2d_cache_refill/u", "cpu/l2_rqsts.miss/u", "the same"),
            ("@zen4", ["-M"], "TopdownL1", "PipelineL1", "the same"),
            (SAPPHIRE, ["-M"], "retiring", "tma_retiring", "the same"),
        ):
            answer = ask(*options, text, machine=machine)
            diagnostic = answer["diagnostics"][0]
            self.assertEqual(fixed(answer, diagnostic)[0].strip(), expected)
            self.assertTrue(reasons(diagnostic)[0].startswith(reason), diagnostic)
            self.assertFalse(diagnostic["fixes"][0]["certain"])

    def test_what_a_cpu_cannot_count(self):
        (error,) = ask("l2_rqsts.miss", machine="@apple-m1")["diagnostics"]
        self.assertEqual(error["fixes"], [])
        self.assertRegex(error["help"], "too old|nothing here measures L2 misses")
        warning = with_code(ask("LLC-loads", machine="@apple-m1"), "generic-unmapped")
        self.assertIn("nothing here measures L3 loads", warning["help"])

    def test_a_near_spelling_is_not_offered_as_the_same(self):
        (error,) = ask("low.n1", machine="@alderlake", table=None)["diagnostics"]
        self.assertEqual(error["fixes"], [])
        # This is a real event of another CPU, and so no slip for l2d_cache.
        (error,) = ask("armv8_cortex_a53/l3d_cache/", machine="@rk3399")["diagnostics"]
        self.assertNotIn("a similar spelling", reasons(error))
        (error,) = ask("l2_rqsts.mis", machine=SAPPHIRE)["diagnostics"]
        self.assertEqual(reasons(error), ["a similar spelling"])
        (error,) = ask("-M", "TopdownL2", machine=SAPPHIRE)["diagnostics"]
        self.assertEqual(error["fixes"], [])

    def test_a_corrected_command_has_no_approximation(self):
        answer = ask("perf stat -a -e LLC-load-misses true", machine="@zen4")
        self.assertTrue(with_code(answer, "generic-unmapped")["fixes"])
        self.assertNotIn("command", answer)
        answer = ask("perf stat -M TopdownL1 true", machine="@zen4")
        self.assertEqual(answer["command"], "perf stat -M PipelineL1 true")

    def test_a_fix_for_perf_keeps_the_colon(self):
        answer = ask("perf record -e cycles:ppp true", machine="@zen4")
        self.assertEqual(fixed(answer, with_code(answer, "precision-refused")), ["cycles:pp"])
        self.assertEqual(answer["command"], "perf record -e cycles:pp true")

    def test_a_raw_code_is_offered_where_it_exists(self):
        answer = ask("r1d1", machine="alderlake")
        warning = with_code(answer, "one-core-type")
        self.assertEqual(
            (fixed(answer, warning), reasons(warning)), (["cpu_core/r1d1/"], ["low.n0"])
        )
        answer = ask("r1d1", machine="alderlake", table=None)
        self.assertEqual(len(with_code(answer, "one-core-type")["fixes"]), 2)

    def test_unknown_names_of_options(self):
        answer = ask("--cputype=big", "cycles,instructions", machine="alderlake")
        self.assertEqual(codes(answer), ["filtered-out"])
        self.assertIn("no type of core called 'big'", answer["diagnostics"][0]["message"])
        answer = ask("perf stat --cputype big -e cycles true", machine="alderlake")
        self.assertEqual(codes(answer), ["perf-stops"])
        self.assert_trouble(run("cs", machine="@skylke"), "called '@skylke' (it has @skylake")
        self.assert_trouble(run("cs", machine="@gneoa"), "it has @genoa")
        self.assert_trouble(run("cs", machine="genoa"), "the catalogue's is @genoa")
        self.assertIn(
            "no CPU's identity", run("--cpuid=neoverse-x9", "cs", machine="@grace").stderr
        )
