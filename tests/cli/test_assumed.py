"""What an answer assumes, and the ways to settle it."""

import re

from snapshots import unpack
from support import (
    ROOT,
    TestCase,
    ask,
    assumed,
    codes,
    counters_of,
    decode,
    fixture,
    groups,
    run,
    with_code,
)

MEASURED = "/sys/perf-parse-event/measured"


def group(size, event="r{}"):
    return "{" + ",".join(event.format(number) for number in range(1, size + 1)) + "}"


def errnos(answer):
    return [event["errno"] for event in answer["events"] if "errno" in event]


def paste_of(name, *more):
    """The entry's files as someone's own machine, with further lines."""
    lines = (ROOT / f"machines/{name}.txt").read_text().splitlines()
    return "\n".join([*(x for x in lines if x[0] == "/" and "/linux-" not in x), *more, ""])


def ask_paste(paste, *args, **options):
    return ask(*args, machine="-", stdin=paste, **options)


class Facts(TestCase):
    def test_an_answer_that_depends_on_none_lists_none(self):
        for machine, text in (
            ("@sapphirerapids", "cs,cycles,{instructions,branches}"),
            ("@sapphirerapids", group(9)),
            ("@zen4", "LLC-loads"),
            ("@neoverse-n1", "{cycles,instructions}"),
        ):
            with self.subTest(machine, text=text):
                self.assertNotIn("assumed", ask(text, machine=machine))
                self.assertNotIn("assumed", run(text, machine=machine).stderr)

    def test_a_fact_has_its_value_and_the_way_to_settle_it(self):
        (fact,) = ask(group(3), machine="@graviton3")["assumed"]
        self.assertEqual(
            [fact[key] for key in ("fact", "pmu", "value", "source")],
            ["counters", "armv8_pmuv3_0", "6", "assumed"],
        )
        self.assertRegex(fact["help"], "capture.*boot log.*--counters")
        lines = run(group(3), machine="@graviton3").stderr.splitlines()
        self.assertEqual(lines[-1], "assumed: armv8_pmuv3_0 has 6 general counters (--counters N)")

    def test_what_a_catalogue_entry_only_stands_for(self):
        for machine, text, facts in (
            ("@sapphirerapids", "msr/tsc/", ["pmu-numbers"]),
            ("@alderlake", "cycles", ["pmu-numbers", "cpus"]),
            ("@zen4", "amd_l3/event=4/", ["pmu-numbers", "topology"]),
            ("@zen4", "sched:sched_switch", ["tracepoints"]),
            ("@zen4", "block:block_rq_issue", ["tracepoints"]),
            ("@zen4", "amd_iommu_0/mem_trans_total/", ["topology"]),
            ("@zen4", group(6, "r{}c0"), ["watchdog"]),
        ):
            with self.subTest(machine, text=text):
                self.assertEqual(assumed(ask(text, machine=machine, table=None)), facts)
                self.assertEqual(assumed(ask_paste(paste_of(machine[1:]), text, table=None)), [])
        for command in "list", "capture":
            self.assertIn("pmu-numbers", assumed(ask(command=command, machine="@zen4")))

    def test_an_entry_gives_no_number_that_someone_would_use(self):
        answer = ask("--emit", "cpu_core/hw:LLC-loads/,cpu_atom/r1/", machine="@alderlake")
        self.assertNotRegex(answer["output"], r"\d:0x|config=0x\w{9}")
        self.assertIn("no-stock-spelling", codes(ask("--emit", "2:1", machine="@zen4")))
        for literal in "num_packages", "num_cpus", "system_tsc_freq":
            (metric,) = ask("-M", f"x=r1*#{literal}", machine="@sapphirerapids")["metrics"]
            self.assertEqual(metric["missing_literal"].lstrip("#"), literal)
        self.assertEqual(assumed(ask("-M", "x=r1*#smt_on", machine="@skylake")), ["smt_on"])

    def test_a_cpu_that_only_its_familys_pattern_names(self):
        self.assertEqual(assumed(ask("zen.wide", machine="amd-zen4")), ["cpu-model"])
        self.assertEqual(assumed(ask("r1", machine="amd-zen4")), [])
        self.assertEqual(assumed(ask("zen.wide", "--cpuid=zen", machine="amd-zen4")), [])

    def test_the_environment(self):
        unpack(fixture("icelake"), self.tmp / "tree")
        tree, cpuid = {"SYSFS_PATH": f"{self.tmp}/tree/sys"}, {"PERF_CPUID": "GenuineIntel-6-7E-5"}
        self.assertIn("machine", assumed(ask("cs", env=tree)))
        self.assertEqual(assumed(ask("cs", machine="icelake", env=tree | cpuid)), [])
        self.assertEqual(assumed(ask("low.n0", machine="icelake", env=cpuid)), ["cpuid"])

    def test_a_log_of_another_machine(self):
        call = "perf_event_open({type=%d, config=0}, 812, -1, -1, 0) = -1 EINVAL\n"
        self.assertIn("machine", assumed(decode(call % 9)))
        self.assertEqual(assumed(decode(call % 4, "icelake")), [])
        log = ROOT / "tests/fixtures/logs/alderlake-7.3/stat-vv.txt"
        self.assertRegex(str(decode(log)["assumed"]), "machine.*@alderlake")

    def test_a_driver_that_was_only_read(self):
        self.assertEqual(assumed(ask("r100f2", machine="power10")), ["driver"])
        self.assertEqual(assumed(ask("bus-cycles", machine="power10")), [])

    def test_list_shows_each_source(self):
        paste = paste_of("graviton3", f"{MEASURED}/armv8_pmuv3_0/counters:2")
        facts = ask_paste(paste, "--facts", "--kernel=6.1", command="list")["facts"]
        self.assertEqual(
            {fact["fact"]: fact["source"] for fact in facts},
            {"kernel": "given", "cpuid": "read", "platform": "read", "counters": "measured"},
        )
        self.assertRegex(
            run("--facts", command="list", machine="@graviton3").stdout, "(?m)^assumed +armv8"
        )
        self.assert_trouble(run("--facts", "cycles", command="list"), "lists nothing else")


class Counters(TestCase):
    def test_a_known_cpus_counters_are_a_guests_upper_bound(self):
        def answer(size):
            return ask("--strict", group(size, "r{}c4"), machine="@sapphirerapids-guest")

        self.assertEqual((answer(2)["ok"], assumed(answer(2))), (True, []))
        self.assertEqual((answer(7)["ok"], assumed(answer(7))), (True, ["counters"]))
        self.assertEqual(with_code(answer(9), "too-few-counters")["errno"], "EINVAL")

    def test_a_refusal_that_an_assumption_decides_is_a_note(self):
        answer = ask("--strict", group(7), machine="@neoverse-v3")
        note = with_code(answer, "too-few-counters")
        self.assertEqual((answer["ok"], note["severity"], "errno" in note), (True, "note", False))
        self.assertEqual(errnos(ask(group(7), "--counters=6", machine="@neoverse-v3")), ["EINVAL"])
        self.assertEqual(codes(ask(group(7), "--counters=20", machine="@neoverse-v3")), [])

    def test_an_assumption_hides_no_certain_refusal(self):
        text = group(8)[:-1] + ",r9:I}"
        self.assertEqual(errnos(ask(text, machine="@neoverse-v3")), ["EOPNOTSUPP"])

    def test_a_group_that_fails_either_way_is_a_warning(self):
        """With six counters the watchdog starves it, and with fewer it is refused."""
        answer = ask(group(6, "r{}c0"), machine="@zen4-guest")
        self.assertEqual(with_code(answer, "watchdog")["severity"], "warning")

    def test_a_plan_that_rests_on_them_is_weak(self):
        events = group(6)[1:-1]
        answer = ask("--emit", events, command="plan", machine="@graviton3")
        self.assertEqual((answer["output"][-3:], assumed(answer)), ("}:W", ["counters"]))
        shown = run(events, command="plan", machine="@graviton3").stdout
        self.assertIn("with no multiplexing, if the counters are as assumed", shown)
        answer = ask("--emit", "--counters=2", events, command="plan", machine="@graviton3")
        self.assertEqual([len(names) for names in groups(answer)], [2, 2, 2])
        self.assertNotIn(":W", answer["output"])
        self.assertEqual(assumed(ask("r1,r2", command="plan", machine="@graviton3")), [])
        answer = ask("r1:X,r2:X,r3:X", command="plan", machine="@graviton3")
        self.assertEqual(assumed(answer), ["counters"])

    def test_a_capture_keeps_what_was_measured(self):
        lines = [f"{MEASURED}/cpu/{line}" for line in ("counters:4", "fixed:0x7", "hidden:0x12a")]
        paste = paste_of("sapphirerapids-guest", *lines, f"{MEASURED}/has_pmem:1")
        capture = run(command="capture", machine="-", stdin=paste).stdout
        self.assertLessEqual(set(lines), set(capture.splitlines()))
        run("-o", self.tmp / "tree", command="capture", machine="-", stdin=paste)
        for machine in self.write(capture), self.tmp / "tree":
            answer = ask(group(5, "r{}c4"), machine=machine)
            self.assertEqual((errnos(answer), assumed(answer)), (["EINVAL"], []))
            self.assertEqual(errnos(ask("LLC-loads", machine=machine)), ["ENXIO"])
            self.assertEqual(assumed(ask("-M", "x=r1*#has_pmem", machine=machine)), [])

    def test_the_boot_logs_lines(self):
        enabled = "hw perfevents: enabled with {} PMU driver, {} counters available\n".format
        for name, pmu, count, log in (
            (
                "graviton4",
                "armv8_pmuv3_0",
                5,
                "[    0.612] " + enabled("armv8_pmuv3_0", "6 (0,8000001f)"),
            ),
            (
                "rk3399",
                "armv8_cortex_a72",
                4,
                f"May 02 10:00:01 box kernel: {enabled('armv8_cortex_a53', 7)}"
                f"May 02 10:00:01 box kernel: {enabled('armv8_cortex_a72', 5)}",
            ),
            (
                "icelake-x-guest",
                "cpu",
                4,
                "> [    0.2] Performance Events: Icelake events, Intel PMU driver.\r\n"
                "> [    0.2] ... version:                2\r\n"
                "> [    0.2] ... generic registers:      4\r\n"
                "> [    0.2] ... fixed-purpose events:   3\r",
            ),
            ("zen4-guest", "cpu", 5, "... generic counters:          5"),
            ("zen4", "amd_df", 8, "[    1.1] amd_uncore: 8 amd_df counters detected"),
        ):
            with self.subTest(name):
                paste = paste_of(name, log)
                self.assertEqual(counters_of("-", stdin=paste)[pmu], (count, "given"))
                capture = run(command="capture", machine="-", stdin=paste)
                self.assertEqual(capture.stderr, "")
                self.assertNotIn("box", capture.stdout)
                self.assertEqual(counters_of("-", stdin=capture.stdout)[pmu], (count, "given"))

    def test_amd_goes_by_perfctr_core(self):
        paste = paste_of("zen4")
        self.assertEqual(counters_of("-", stdin=paste)["cpu"], (6, "read"))
        paste = paste.replace(" perfctr_core", "")
        self.assertEqual(counters_of("-", stdin=paste)["cpu"], (4, "read"))

    def test_each_machine_has_its_own_options(self):
        options = ["--machine=@graviton3", "--counters=2", "--machine=@graviton3", "--counters=3"]
        answers = ask(group(3), *options)["machines"]
        self.assertEqual([errnos(answer) for answer in answers], [["EINVAL"], []])
        self.assert_trouble(run("--kernel=6.1", *options, "cs"), "must follow the --machine")

    def test_bad_values(self):
        for value in "0", "-1", "two", "2x", "":
            self.assert_trouble(run(f"--counters={value}", "cs"), "a number from 1 up")
        for value in "32", "9" * 30:
            self.assert_trouble(run(f"--counters={value}", "cs"), "31")
        for value in "six", "6", "":
            self.assert_trouble(run(f"--kernel={value}", "cs"), "release")


class Guests(TestCase):
    def test_it_is_said_once_that_events_may_be_filtered(self):
        answer = ask("cycles,cache-misses,r4f2e", machine="@sapphirerapids-guest")
        self.assertEqual(codes(answer), ["may-be-filtered"])
        self.assertEqual(codes(ask("cs", machine="@sapphirerapids-guest")), [])
        self.assertEqual(codes(ask("cache-misses", machine="@sapphirerapids")), [])

    def test_what_a_hypervisor_may_hide(self):
        for machine, text in (
            ("@sapphirerapids-guest", "LLC-loads"),
            ("@cascadelake-guest", "cpu/config=0x20003c/"),
        ):
            answer = ask("--strict", text, machine=machine)
            self.assertEqual(with_code(answer, "hidden-from-guest")["severity"], "note")
            self.assertEqual(assumed(answer), ["registers"])

    def test_slots_comes_from_a_general_counter_where_it_is_hidden(self):
        for machine, slots in (
            ("@sapphirerapids", "slots"),
            ("@sapphirerapids-guest", "topdown.slots_p"),
        ):
            answer = ask("-M", "by_slots", machine=machine)
            self.assertEqual({e["known_as"] for e in answer["events"]}, {"sapphire.only", slots})
            self.assertEqual("topdown-from-events" in codes(answer), slots != "slots")

    def test_the_lbr_has_no_info_without_the_register_of_capabilities(self):
        """Linux 6.12 opened this in the lab in such a guest, and refused it on bare metal."""
        text, paste = "{r1/call-graph=lbr/u,r2/branch_type=stack/u}", paste_of("cascadelake")
        self.assertEqual(errnos(ask_paste(paste, "--record", text)), ["EINVAL"])
        self.assertEqual(errnos(ask_paste(paste.replace(" pdcm", ""), "--record", text)), [])

    def test_an_arm_guest_is_known_by_its_firmware(self):
        unpack(ROOT / "machines/neoverse-v1.txt", self.tmp)
        self.write("Amazon EC2\n", "sys/class/dmi/id/sys_vendor")
        for product, expected in ("c7g.large", ["may-be-filtered"]), ("c7g.metal", []):
            self.write(f"{product}\n", "sys/class/dmi/id/product_name")
            capture = run(command="capture", machine=self.tmp).stdout
            self.assertNotIn("c7g", capture)
            self.assertEqual(codes(ask_paste(capture, "cycles")), expected)


class Kernels(TestCase):
    def test_an_entry_has_each_kernels_pmus(self):
        for kernel, pmus in ("5.10", {"cpu"}), ("6.1", {"cpu_core", "cpu_atom"}):
            answer = ask("cycles", "--kernel", kernel, machine="@alderlake")
            self.assertEqual({event["pmu"] for event in answer["events"]}, pmus)
        self.assertFalse(ask("amd_umc/event=1/", "--kernel=6.1", machine="@zen4")["ok"])

    def test_between_two_that_were_run_the_answer_is_open(self):
        def answer(kernel):
            return ask("--record", "--kernel", kernel, "ibs_op//", machine="@zen3")

        for kernel, expected in ("5.10", ["EINVAL"]), ("5.15", ["EINVAL"]), ("6.12", []):
            self.assertEqual(errnos(answer(kernel)), expected, kernel)
            self.assertNotIn("kernel", assumed(answer(kernel)))
        self.assertEqual(errnos(answer("6.6")), [])
        self.assertIn("Linux 6.6 is like 6.1 or 6.12", str(answer("6.6")["assumed"]))

    def test_each_part_of_the_attr_has_its_version(self):
        for fields, before, since, errno in (
            ("sigtrap=1, remove_on_exec=1", "5.12", "5.13", "EINVAL"),
            ("build_id=1", "5.11", "5.12", "EINVAL"),
            ("sample_type=PERF_SAMPLE_CGROUP", "5.6", "5.7", "EINVAL"),
            ("sample_type=PERF_SAMPLE_WEIGHT_STRUCT", "5.11", "5.12", "EINVAL"),
            ("read_format=PERF_FORMAT_LOST", "5.4", "6.0", "EINVAL"),
            ("config3=1", "6.2", "6.3", "E2BIG"),
            ("config=11", "5.12", "5.13", "ENOENT"),
            ("config=10", "4.3", "4.4", "ENOENT"),
        ):
            attr = f"type=1, sample_period=1000, {fields}" + ", config=0" * (
                "config=" not in fields
            )
            for kernel, expected in (before, [errno]), (since, []):
                with self.subTest(fields, kernel=kernel):
                    answer = ask(attr, "--kernel", kernel, command="decode", machine="icelake")
                    self.assertEqual(errnos(answer), expected)

    def test_a_distributions_kernel_may_have_backports(self):
        for release in "4.18.0-553.el8_10.x86_64", "5.3.18-150300.59.1-default":
            answer = ask("--strict", "--kernel", release, "cgroup-switches", machine="icelake")
            self.assertEqual(
                (answer["ok"], errnos(answer), assumed(answer)), (True, [], ["kernel"])
            )
        answer = ask("--kernel=4.19.0-27-amd64", "cgroup-switches", machine="icelake")
        self.assertEqual(errnos(answer), ["ENOENT"])

    def test_a_group_that_crashes_the_kernel(self):
        text = "{cpu_atom/rc0,period=9000,acr_mask=2/,cpu_atom/rc4,period=9000,acr_mask=3/}"
        self.assertIn("kernel-crashes", codes(ask("--record", text, machine="@arrowlake-h")))
        self.assertEqual(codes(ask("--record", text, machine="@arrowlake")), [])

    def test_linux_5_10_knows_no_metric_of_level_2(self):
        for kernel, expected in ("5.10", []), ("6.1", ["EINVAL"]):
            answer = ask("--kernel", kernel, "cpu/event=0,umask=0x85,inv/", machine="@icelake")
            self.assertEqual(errnos(answer), expected)

    def test_a_kernel_beyond_those_that_were_run(self):
        for kernel in "4.19", "8.0":
            self.assertEqual(assumed(ask("--kernel", kernel, "r1", machine="icelake")), ["kernel"])
        paste = re.sub(".*osrelease.*\n", "", paste_of("zen3"))
        (fact,) = ask_paste(paste, "--record", "ibs_op//", table=None)["assumed"]
        self.assertIn("--kernel", fact["help"])
