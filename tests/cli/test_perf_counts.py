"""--counts: values from what stock perf printed."""

import json
import shutil
import subprocess

from support import ROOT, TestCase, ask, codes, needs_perf_events, run, with_code

RECORDED = ROOT / "tests/fixtures/counts"
REPORTS = ROOT / "tests/fixtures/reports"
IPC = "ipc=instructions/cycles"
ABOUT_THE_RUN = r"cpus=task\-clock/1e9/duration_time,ghz=msr@tsc@/task\-clock,f=page\-faults"


def computed(output, request="a=r1,b=r1+r2", *args, machine="icelake"):
    return ask("-M", request, *args, "--counts=-", stdin=output, machine=machine)


def values(*args, **options):
    return [metric.get("value") for metric in computed(*args, **options)["metrics"]]


def by_name(answer):
    return {metric["name"]: metric["value"] for metric in answer["metrics"]}


class Recorded(TestCase):
    def test_every_form_tells_the_same_of_the_machine(self):
        paths = [path for path in sorted(RECORDED.glob("*.txt")) if "task" not in path.name]
        self.assertEqual(len(paths), 16)
        for path in paths:
            with self.subTest(path.name):
                answer = computed(path.read_bytes(), f"{ABOUT_THE_RUN},s=duration_time")
                found = by_name(answer)
                self.assertEqual(codes(answer), [])
                self.assertAlmostEqual(found["cpus"], 2, delta=0.01)
                self.assertAlmostEqual(found["ghz"], 2.445, delta=0.003)
                self.assertAlmostEqual(found["s"], 0.122, delta=0.003)

    def test_a_time_of_zero_is_no_count(self):
        answer = computed((RECORDED / "7.3-task.txt").read_bytes(), ABOUT_THE_RUN)
        self.assertEqual((by_name(answer)["cpus"], by_name(answer)["f"]), (None, 73))
        self.assertIn("-a", with_code(answer, "counts-differ")["help"])

    def test_as_people_save_it(self):
        for name in "7.3-csv.txt", "7.3-json.txt":
            text = (RECORDED / name).read_text()
            expected = values(text, ABOUT_THE_RUN)
            lines = text.splitlines()
            forms = [
                text.replace("\n", "\r\n").encode("utf-16"),
                text.replace("\n", "\r").encode("utf-8-sig"),
                f"# started on a day\n\n$ perf stat\n1,2,3 {{ of the workload\n{text.rstrip()}",
                "".join(f"    {line}  \n\n" for line in lines),
            ]
            if "json" in name:
                forms += [json.dumps([*map(json.loads, lines)], indent=n) for n in (None, 2)]
            else:
                forms += ["".join('"' + line.replace(",", '","') + '"\n' for line in lines)]
                forms += [text.replace(",", separator) for separator in "\t|"]
            for form in forms:
                self.assertEqual(values(form, ABOUT_THE_RUN), expected, form)


def csv(*rows):
    return "".join(f"{row},1,100.00,,\n" for row in rows)


class Reports(TestCase):
    def test_each_file(self):
        for name, machine, expected, diagnostics in (
            ("repeated.csv", "amd-zen4", [2], []),
            ("also-user.csv", "amd-zen4", [2], []),
            ("cut-end.csv", "amd-zen4", [2], ["counts-left-out"]),
            ("cut-start.csv", "amd-zen4", [2], ["counts-left-out"]),
            ("resaved.csv", "amd-zen4", [0.3], []),
            ("thousands.tsv", "amd-zen4", [0.95], []),
            ("table.txt", "amd-zen4", [2], []),
            ("hybrid.csv", "alderlake", [0.2, 2], []),
        ):
            answer = computed((REPORTS / f"counts-{name}").read_bytes(), IPC, machine=machine)
            found = [metric["value"] for metric in answer["metrics"]]
            self.assertEqual((found, codes(answer)), (expected, diagnostics), name)

    def test_perfs_own_metrics(self):
        output = (REPORTS / "counts-perf-metrics.csv").read_text()
        output = output.replace("CPU_CLK_UNHALTED.THREAD", "cpu-cycles")
        self.assertAlmostEqual(
            *values(output, "tma_info_thread_ipc=INST_RETIRED.ANY/cycles"), 1.71, 2
        )


class Groups(TestCase):
    def test_each_metric_takes_the_counts_of_its_own_group(self):
        request = f"{IPC},ipb=instructions/branches"
        for output in (
            "900,,instructions,8,80.00\n300,,branches,8,80.00\n"
            "500,,cycles,7,70.00\n1000,,instructions,7,70.00\n",
            "900 instructions (80.00%)\n300 branches (80.00%)\n"
            "500 cycles # 2 ipc\n # 1 other (70.00%)\n1000 instructions (70.00%)\n",
            csv(
                "900,,instructions",
                "300,,branches",
                "5,ns,duration_time",
                "500,,cycles",
                "1000,,instructions",
            ),
        ):
            self.assertEqual(values(output, request), [2, 3], output)

    def test_a_metrics_modes_are_in_the_name(self):
        output = csv(
            "1,,cycles", "2,,INST_RETIRED.ANY", "1,,ANY.ONE", "10,,cycles:u", "70,,ANY.ONE:u"
        )
        self.assertEqual(values(output, "Made_Up_Rate:u"), [7])

    def test_a_second_run_is_pointed_out(self):
        run = csv("1,,cycles", "2,,instructions")
        other = csv("1,,cycles", "9,,instructions")
        timed = [csv(f"{t}.0,1,,cycles", f"{t}.0,{n},,instructions") for t, n in ((2, 2), (1, 9))]
        for output in run + other, f"# started on a\n{run}# started on b\n{other}", "".join(timed):
            answer = computed(output, IPC)
            self.assertEqual((by_name(answer), codes(answer)), ({"ipc": 2}, ["counts-differ"]))

    def test_cgroups_are_not_added_up(self):
        answer = computed(csv("1,,cycles,a", "2,,instructions,a", "7,,cycles,a/b"), IPC)
        self.assertEqual((by_name(answer), codes(answer)), ({"ipc": 2}, ["counts-differ"]))

    def test_a_name_for_both_types_of_core(self):
        answer = computed(csv("1,,cycles", "2,,instructions"), IPC, machine="alderlake")
        self.assertIn("which type of core", with_code(answer, "bad-counts")["help"])
        for name in "cpu_core/cycles/u", "cpu_core/cycles:u/", "cycles:u [cpu_core]":
            self.assertEqual(
                values(csv(f"4,,{name}"), "a=cycles:u", machine="alderlake"), [None, 4]
            )

    def test_a_file_that_is_cut_between_cpus(self):
        output = csv("CPU0,1,,cycles", "CPU1,1,,cycles", "CPU0,2,,instructions")
        answer = computed(output, IPC)
        self.assertEqual((by_name(answer), codes(answer)), ({"ipc": None}, ["counts-differ"]))

    def test_every_cut_of_intervals_gives_the_value_or_none(self):
        rows = [
            f"{t}.000000001,CPU{cpu},{100 * t * n},,{name}"
            for t in (1, 2, 3)
            for n, name in ((1, "cycles"), (2, "instructions"))
            for cpu in (0, 1)
        ]
        output = csv(*rows)
        for at in range(0, len(output) // 3, 7):
            self.assertEqual(values(output[at : len(output) - at], IPC), [2], at)

    def test_all_threads_leave_out_their_zeros(self):
        rows = [f"{t}.0,a,b-{n},1,,r1" for t in range(1, 7) for n in range(t)]
        self.assertEqual(values(csv(*rows), "a=r1"), [21])

    def test_a_long_file_is_streamed(self):
        output = "".join(
            csv(f"{t}.0,1,,cycles", f"{t}.0,2,,instructions") for t in range(1, 200_001)
        )
        self.assertGreater(len(output), 8 << 20)
        self.assertEqual(values(output, f"{IPC},all=cycles"), [2, 200_000])
        error = with_code(computed(output + csv("200001.0,1.2.3,,cycles"), IPC), "bad-counts")
        self.assertEqual(error["line"], 400_001)

    def test_limits(self):
        for output in csv("1,,r1") * 40_000, csv(*(f"CPU{n},1,,r1" for n in range(200_000))):
            self.assertIn("limit", computed(output, "a=r1")["diagnostics"][0]["message"])


class Table(TestCase):
    def test_each_locale(self):
        for large, fraction in (
            *(("1234567", "1234.50"), ("1,234,567", "1,234.50"), ("1.234.567", "1.234,50")),
            *(
                ("12,34,567", "1,234.50"),
                ("1'234'567", "1'234.50"),
                ("1\u2019234\u2019567", "1234.50"),
            ),
            *((f"1{space}234{space}567", f"1{space}234,50") for space in " \u00a0\u202f"),
        ):
            output = (
                f"{large:>18}      r1   # 1,5 x  ( +- 1,00% )\n{fraction:>18} msec task-clock\n"
            )
            self.assertEqual(values(output, r"a=r1,b=task\-clock"), [1234567, 1234.5e6], large)

    def test_each_aggregation(self):
        for first, second in (
            *(("CPU0", "CPU1"), ("S0-D0-C0    2", "S0-D0-C1    2"), ("S0  128", "S1  128")),
            *(("N0  4", "N1  4"), ("Web Content-12", "a-13"), ("1.000000001", "2.000000001")),
            ("1.000000001 S0-D0-L3-ID0  8", "2.000000001 S0-D0-L3-ID0  8"),
        ):
            self.assertEqual(
                values(f"{first}    1,000      r1\n{second}    234      r1\n", "a=r1"),
                [1234],
                first,
            )

    def test_the_footer_gives_the_times(self):
        output = (
            " Performance counter stats for 'x':\n\n  0      duration_time\n\n"
            "  1,250 +- 0,001 seconds time elapsed  ( +-  0,1% )\n  0,500000000 seconds user\n"
        )
        self.assertEqual(values(output, "a=duration_time,b=user_time"), [1.25, 0.5])

    def test_the_workloads_words_are_no_counts(self):
        noise = "7 cycles\n"
        table = " Performance counter stats for 'x':\n\x1b[32m  1      cycles\x1b[m\n"
        for output in noise + table, noise + csv("1,,cycles") + noise:
            answer = computed(output, "a=cycles")
            self.assertEqual((by_name(answer), codes(answer)), ({"a": 1}, []))

    def test_an_ambiguous_number_is_named(self):
        for output, request in (
            ("1.000;;r1;1;100.00\n", "a=r1"),
            ("1,500;msec;task-clock;1;100\n", r"a=task\-clock"),
        ):
            message = with_code(computed(output, request), "bad-counts")["message"]
            self.assertRegex(message, f"'{output.split(';')[0]}' is ambiguous")


class Lines(TestCase):
    def test_each_cpu_has_its_own_user_time(self):
        for places in ("CPU0", "CPU1"), ("S0-D0-C0,2", "S0-D0-C1,2"):
            rows = [
                f"{place},1000000000,,{name}"
                for name in ("tool/user_time/", "duration_time")
                for place in places
            ]
            self.assertEqual(values(csv(*rows), "a=user_time,b=duration_time"), [2, 1])

    def test_the_time_shows_the_decimal_mark(self):
        self.assertEqual(values("1,000000001;2.000;;r1;1;100;;\n", "a=r1"), [2000])

    def test_terms_have_commas(self):
        self.assertEqual(
            values(csv("5,,cpu/ANY.ONE,cmask=1,inv/"), "a=cpu@ANY.ONE,cmask=1,inv@"), [5]
        )

    def test_what_was_not_counted_is_not_available(self):
        for second in "<not counted>,,r2,0,0.00,,", "<not supported>,,r2,0,100.00,,", "", "7,,r2":
            self.assertEqual(values(f"5,,r1,9,100.00,,\n{second}"), [5, None], second)
        done = run(
            "-M", "a=r1", "--counts=-", stdin="<not counted>,,r1,0,0.00\n", machine="icelake"
        )
        self.assertIn("not available: r1 was not counted", done.stdout)

    def test_a_part_that_was_missed_spoils_the_sum(self):
        first = "CPU0,5,,r1,9,50.00,,\n"
        self.assertEqual(values(first + "CPU1,<not counted>,,r1,0,0.00,,\n", "a=r1"), [None])
        self.assertEqual(values(first + "CPU1,<not counted>,,r1,0,100.00,,\n", "a=r1"), [5])

    def test_every_thread_has_the_same_duration(self):
        output = "".join(f"{t},2000000000,ns,duration_time,1,100.00\n" for t in ("a-1", "b-2"))
        self.assertEqual(values(output, "a=duration_time"), [2])

    def test_instances_apart_or_added_up(self):
        for names in (
            ["UNC.BYTES"],
            ["UNC.BYTES"] * 6,
            [
                f"UNC.BYTES [uncore_imc_{n}]" if n % 2 else f"uncore_imc_{n}/UNC.BYTES/"
                for n in range(6)
            ],
        ):
            output = "".join(f"{12 // len(names)},,{name},1,100.00\n" for name in names)
            self.assertEqual(values(output, "a=UNC.BYTES", machine="cascadelake-2s"), [12])

    def test_perfs_scale_is_undone(self):
        output = "0.50,Joules,power.energy-pkg,1,100.00\n"
        self.assertEqual(values(output, r"a=power@energy\-pkg@"), [2**31])

    def test_a_spreadsheets_exponent(self):
        self.assertEqual(values("1.5E+9,,r1,9,100\n", "a=r1"), [1.5e9])

    def test_user_mode_alone_is_pointed_out(self):
        answer = computed("5,,r1:u,9,100.00\n6,,msr.tsc:u,9,100.00\n", "a=r1+msr@tsc@")
        self.assertEqual(answer["metrics"][0]["value"], 11)
        self.assertIn("user mode", with_code(answer, "counts-differ")["message"])
        output = "5,,r1:u,9,100.00\n0,,r2:ku,9,100.00\n0,,cs:u,9,100.00\n"
        self.assertEqual(values(output, "a=r1,b=r2:k,c=cs"), [5, None, None])

    def test_tracepoints_of_one_name_go_by_their_modifiers(self):
        request = "a=sched:sched_wakeup,b=sched:sched_wakeup:k"
        first = "5,,sched:sched_wakeup,9,100.00\n"
        self.assertEqual(values(first + "6,,sched:sched_wakeup:k,9,100.00\n", request), [5, 6])
        self.assertEqual(values(first, request), [5, None])

    def test_output_for_another_plan(self):
        output = "5,,r1,9,100.00\n6,,r3,9,100.00\n"
        warning = with_code(computed(output), "counts-differ")
        self.assertEqual((warning["line"], "'r2'" in warning["message"]), (2, True))
        self.assertFalse(computed(output, "a=r1+r2", "--strict")["ok"])
        for output in (
            *("", "6,,r3,9,100.00\n", "1,000,,r1,9,100.00\n", "1.2.3,,r1,9,100.00\n"),
            *("5,kg,r1,9,100.00\n", "5,,r1,9,100.00\n\0"),
        ):
            answer = computed(output, "a=r1")
            self.assertEqual((answer["ok"], codes(answer)), (False, ["bad-counts"]), output)

    def test_the_tree_marks_thresholds(self):
        counts = {"slots": 100, "topdown-fe-bound": 40, "LOW.N0": 5, "LOW.N1": 1, "LOW.N2": 2}
        output = "".join(f"{count},,{name},1,100.00\n" for name, count in counts.items())
        request = "TopdownL1,TopdownL2,TopdownL3,lost_too,hertz=#slots"
        done = run("-M", request, "--keep-going", "--counts=-", stdin=output, machine="icelake")
        self.assertEqual(
            done.stdout,
            "cpu:\n"
            "  td_front               40.0 %  <==\n"
            "  td_rest                60.0 %\n"
            "    td_deep               5.0 %\n"
            "      td_deeper           2.5 %\n"
            "  lost_too      not available: this machine cannot have it\n"
            "  hertz         not available: it needs #slots\n"
            "<== marks a metric that is past its threshold\n",
        )

    def test_usage(self):
        for args, words in (
            (["--counts=x", "cycles"], "add -M"),
            (["-Ma=r1", "--counts=x", "--emit"], "neither"),
            (["-Ma=r1", "--counts", self.tmp / "none"], "cannot read"),
        ):
            self.assert_trouble(run(*args, machine="icelake"), words)


@needs_perf_events
class Live(TestCase):
    REQUEST = r"faults=page\-faults:u,twice=2*faults,busy=task\-clock:u/1e9/duration_time"
    WORK = ["--", "dd", "if=/dev/zero", "of=/dev/null", "bs=1", "count=20000", "status=none"]

    def check(self, found):
        self.assertGreater(found["faults"], 10)
        self.assertEqual(found["twice"], 2 * found["faults"])

    def test_count(self):
        request = f"{self.REQUEST},times=user_time+system_time"
        found = by_name(json.loads(run("count", "--json", "-M", request, *self.WORK).stderr))
        self.check(found)
        self.assertTrue(0 < found["busy"] < 1.1 and 0 < found["times"] < 60, found)
        self.assertRegex(run("count", "-M", request, "true").stderr, r"software:\n  faults +\d")

    def test_our_own_counts_are_read_back(self):
        for options in ["-M", self.REQUEST], ["-I1", "-e", "{faults:u,task-clock:u},duration_time"]:
            for form in ["--json"], ["-x,"], ["-v"]:
                output = run("count", *form, *options, "-o/dev/stdout", *self.WORK).stdout
                forms = [output] if "-I1" not in options or form != ["-v"] else []
                if form == ["--json"]:
                    answers = [*map(json.loads, output.splitlines())]
                    forms.append(json.dumps(answers, indent=2, sort_keys=True))
                    faults = sum(
                        c["value"] or 0
                        for a in answers
                        for c in a["counts"]
                        if "faults" in c["name"]
                    )
                for text in forms:
                    found = by_name(ask("-M", self.REQUEST, "--counts=-", stdin=text))
                    self.check(found)
                    self.assertTrue(form != ["--json"] or found["faults"] == faults)

    def test_a_plan_runs_where_there_is_only_perf(self):
        perf = shutil.which("perf") or self.skipTest("there is no perf")
        emitted = ask("-M", self.REQUEST, "--emit")["output"]
        for option in "-x,", "-j", "-B":
            command = [perf, "stat", option, "-o", self.tmp / "out", "-e", emitted, *self.WORK]
            subprocess.run(command, check=True)
            self.check(by_name(ask("-M", self.REQUEST, "--counts", self.tmp / "out")))
