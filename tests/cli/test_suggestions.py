"""The fixes and hints for strings that people really wrote."""

from support import TestCase, ask, codes, fixed, run, with_code, words_of


def errnos(answer):
    return [event.get("errno") for event in answer["events"]]


class Suggestions(TestCase):
    def assert_fix(self, machine, text, code, expected):
        answer = ask(text, machine=machine)
        self.assertEqual(fixed(answer, with_code(answer, code))[:1], [expected])

    def test_amd_raw_codes(self):
        self.assert_fix("amd-zen4", "r1c7", "raw-lookalike", "cpu/event=0x1c7/")
        self.assert_fix("amd-zen4", "r1c7:u", "raw-lookalike", "cpu/event=0x1c7/u")
        self.assert_fix("amd-zen4", "r700FE5F", "raw-lookalike", "amd_df/fabric.reads/")
        self.assertEqual(codes(ask("rc0,r20000008f,rff45", machine="amd-zen4")), [])

    def test_a_word_taken_as_a_raw_code(self):
        answer = ask("uncore_imc_free_running/read/", machine="sapphirerapids-2s")
        self.assertIn("raw code 0xead", with_code(answer, "misleading-name")["message"])
        self.assertEqual(codes(ask("cpu/r0xead/,cpu/rcfc/,rffff", machine="icelake")), [])

    def test_the_module_to_load(self):
        for text, words in (
            ("power/energy-pkg/", "module rapl"),
            ("amd_df/event=1/", "module amd-uncore"),
            ("arm_spe//", "CONFIG_ARM_SPE_PMU.*kpti=off"),
        ):
            self.assertRegex(
                with_code(ask(text, machine="vm-no-pmu"), "unknown-pmu")["help"], words
            )

    def test_an_event_that_the_core_has(self):
        self.assert_fix("rk3399", "branches", "generic-unmapped", "br_pred")
        self.assert_fix(
            "rk3399",
            "armv8_cortex_a72/hw:branches/",
            "generic-unmapped",
            "armv8_cortex_a72/br_pred/",
        )

    def test_neoverse(self):
        self.assert_fix(
            "neoverse-n1-server", "cs_etm/timestamp/", "missing-value", "cs_etm/timestamp=1/"
        )
        warning = with_code(
            ask("cpu_cycles/threshold=2/", machine="neoverse-n1-server"), "config-refused"
        )
        self.assertEqual(warning["errno"], "EINVAL")
        self.assertIn("caps/threshold_max", warning["message"])

    def test_a_length_and_a_comma(self):
        self.assert_fix("icelake", "mem:0x1000/1:x", "breakpoint-refused", "mem:0x1000/8:x")
        self.assert_fix("icelake", "cpu/umask=1:event=0xd3/", "syntax", "cpu/umask=1,event=0xd3/")

    def test_this_machines_name(self):
        for text, name in (
            ("INST_RETIRED", "inst_retired.any"),
            ("mem_load_uops_retired.l3_miss", "mem_load_retired.l3_miss"),
            ("raw-cpu-cycles", "cpu-cycles"),
            ("RAPL_ENERGY_PKG", "power/energy-pkg/"),
        ):
            self.assert_fix("icelake", text, "unknown-event", name)

    def test_deferred_call_graphs(self):
        text = "cycles/call-graph='fp,defer'/"
        self.assertEqual(codes(ask(text, machine="icelake")), [])
        for kernel, errno in (("6.12", "EINVAL"), ("7.3", None)):
            answer = ask("--record", "--kernel", kernel, text, machine="icelake")
            self.assertEqual(
                (answer["events"][0]["attr"]["defer_callchain"], errnos(answer)), (1, [errno])
            )
        self.assertFalse(ask("cycles/call-graph='dwarf,defer'/", machine="icelake")["ok"])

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
