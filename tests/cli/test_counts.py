"""--counts: values from what stock perf printed."""

import json
import shutil
import subprocess

from support import ROOT, TestCase, ask, codes, needs_perf_events, run, with_code

RECORDED = ROOT / "tests/fixtures/counts"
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


class Lines(TestCase):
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
        for names in ["UNC.BYTES"], ["UNC.BYTES [uncore_imc_0]", "uncore_imc_1/UNC.BYTES/"]:
            output = "".join(f"{12 // len(names)},,{name},1,100.00\n" for name in names)
            self.assertEqual(values(output, "a=UNC.BYTES", machine="cascadelake-2s"), [12])

    def test_perfs_scale_is_undone(self):
        output = "0.50,Joules,power.energy-pkg,1,100.00\n"
        self.assertEqual(values(output, r"a=power@energy\-pkg@"), [2**31])

    def test_a_spreadsheets_exponent(self):
        self.assertEqual(values("1.5E+9,,r1,9,100\n", "a=r1"), [1.5e9])

    def test_user_mode_alone_is_pointed_out(self):
        answer = computed("5,,r1:u,9,100.00\n6,,r2:ku,9,100.00\n", "a=r1+r2:k")
        self.assertEqual(answer["metrics"][0]["value"], 11)
        self.assertIn("user mode", with_code(answer, "counts-differ")["message"])

    def test_tracepoints_of_one_name_go_by_their_order(self):
        request = "a=sched:sched_wakeup,b=sched:sched_wakeup:k"
        first = "5,,sched:sched_wakeup,9,100.00\n"
        self.assertEqual(values(first + "6,,sched:sched_wakeup:k,9,100.00\n", request), [5, 6])
        self.assertEqual(codes(computed(first, request)), ["bad-counts"])

    def test_output_for_another_plan(self):
        output = "5,,r1,9,100.00\n6,,r3,9,100.00\n"
        warning = with_code(computed(output), "counts-differ")
        self.assertEqual((warning["line"], "'r2'" in warning["message"]), (2, True))
        self.assertFalse(computed(output, "a=r1+r2", "--strict")["ok"])
        for output in (
            *("", "6,,r3,9,100.00\n", "    1,234      r1\n", "1.2.3,,r1,9,100.00\n"),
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
        found = by_name(json.loads(run("count", "--json", "-M", request, *self.WORK).stdout))
        self.check(found)
        self.assertTrue(0 < found["busy"] < 1.1 and 0 < found["times"] < 60, found)
        self.assertRegex(run("count", "-M", request, "true").stdout, r"\Asoftware:\n  faults +\d")

    def test_a_plan_runs_where_there_is_only_perf(self):
        perf = shutil.which("perf") or self.skipTest("there is no perf")
        emitted = ask("-M", self.REQUEST, "--emit")["output"]
        for option in "-x,", "-j":
            command = [perf, "stat", option, "-o", self.tmp / "out", "-e", emitted, *self.WORK]
            subprocess.run(command, check=True)
            self.check(by_name(ask("-M", self.REQUEST, "--counts", self.tmp / "out")))
