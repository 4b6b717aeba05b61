"""`count` and the example profiler, on this machine's own kernel."""

import csv
import json
import os
import shutil
import signal
import subprocess
import sys
import unittest
from pathlib import Path

from support import BUILD, TABLE, TOOL, TestCase, needs_perf_events, run

# Three threads wait for a line. Then each touches 4096 pages, as does a fourth that starts late.
THREADS = """
import mmap, sys, threading
go = threading.Event()
def touch():
    go.wait()
    with mmap.mmap(-1, 4096 * mmap.PAGESIZE, flags=mmap.MAP_PRIVATE) as pages:
        pages.madvise(mmap.MADV_NOHUGEPAGE)
        for page in range(4096):
            pages[page * mmap.PAGESIZE] = 1
threads = [threading.Thread(target=touch) for _ in range(4)]
for thread in threads[:3]:
    thread.start()
print(flush=True)
sys.stdin.readline()
threads[3].start()
go.set()
"""
# Only a thread other than the first runs, and only in spin().
SPINNER = """
#include <pthread.h>
#include <stdio.h>
static void *spin(void *unused) { for (volatile int i = 0;; i ^= 1); return unused; }
int main(void) {
    pthread_t thread;
    pthread_create(&thread, 0, spin, 0);
    printf("%p\\n", (void *)spin);
    fflush(stdout);
    return pthread_join(thread, 0);
}
"""
TOUCH_PAGES = [sys.executable, "-c", "b'x' * (64 << 20)"]


def count(*args, **options):
    """The counts go to standard output, apart from the diagnostics, unless -o is given."""
    return run(*([] if "-o" in args else ["-o", "/dev/stdout"]), *args, command="count", **options)


def values(answer):
    return [entry["value"] for entry in answer["counts"]]


@needs_perf_events
class Count(TestCase):
    def start(self, *argv):
        process = subprocess.Popen(argv, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def test_the_output_file_outlives_mistakes(self):
        kept = self.write("earlier counts, which are longer than the new ones\n" * 9)
        for args in (["nonesuch", "true"], ["4000:1:u", "true"], ["cs:u", "/absent"]):
            for path in (kept, self.tmp / "new"):
                self.assertNotEqual(count("-o", path, "-e", *args).returncode, 0)
            self.assertIn("earlier counts", kept.read_text())
            self.assertEqual(list(self.tmp.iterdir()), [kept])
        count("-o", kept, "-e", "dummy:u", "true")
        self.assertEqual(kept.read_text().split(), ["0", "dummy:u"])
        self.assertEqual(count("-o", "/dev/null", "-e", "cs:u", "true").returncode, 0)
        self.assert_trouble(count("-o", "/dev/full", "-e", "cs:u", "true"), "cannot write")
        done = count("-o", self.tmp / "no/file", "-e", "cs:u", "touch", self.tmp / "ran")
        self.assert_trouble(done, "cannot write")
        self.assertFalse((self.tmp / "ran").exists())

    def test_the_commands_output_stays_its_own(self):
        for form in [], ["-x,"], ["--json"]:
            done = run(*form, "-e", "faults:u,cs:u", "echo", "its own", command="count")
            self.assertEqual(done.stdout, "its own\n")
            self.assertIn("faults:u", done.stderr)
        self.assertGreater(values(json.loads(done.stderr))[0], 0)
        with (self.tmp / "both").open("w") as both:
            subprocess.run(
                [TOOL, "count", "-o", both.name, "-edummy:u", "echo", "its own"],
                stdout=both,
                check=True,
            )
        self.assertEqual((self.tmp / "both").read_text().split(), ["its", "own", "0", "dummy:u"])

    def test_an_input_is_never_the_output(self):
        events = self.write("#!/bin/true\nfaults:u\n", "events.json")
        events.chmod(0o755)
        (self.tmp / "link").symlink_to(events)
        table = shutil.copy(TABLE, self.tmp)
        for args, options in (
            (["--from", events, "true"], {}),
            (["--metric-file", events, "-Ma=faults", "true"], {}),
            (["-M", events, "true"], {}),
            (["-efaults:u", "cat", events], {}),
            (["-efaults:u", "dd", f"if={events}"], {}),
            (["-efaults:u", events], {}),
            (["-efaults:u", events.name], {"env": {"PATH": str(self.tmp)}}),
        ):
            self.assert_trouble(count("-o", self.tmp / "link", *args, **options), "would overwrite")
        self.assert_trouble(count("-o", table, "-efaults:u", "true", table=table), "vendor table")
        with events.open() as stdin:
            done = subprocess.run(
                [TOOL, "count", "-o", events, "-efaults:u", "cat"], stdin=stdin, capture_output=True
            )
        self.assertEqual((done.returncode, events.read_text()), (2, "#!/bin/true\nfaults:u\n"))

    @unittest.skipIf(len(os.sched_getaffinity(0)) < 2, "needs two CPUs")
    def test_what_never_ran_is_not_counted_in_any_form(self):
        first, second = sorted(os.sched_getaffinity(0))[:2]
        args = ["-e", f"faults/cpu={first}/u", "true"]
        options = {"preexec_fn": lambda: os.sched_setaffinity(0, {second})}
        self.assertRegex(count(*args, **options).stdout, r"\A +<not counted> +faults")
        self.assertRegex(count("-x;", *args, **options).stdout, r"\A<not counted>;;[^;]*;0;0.00;")
        (answer,) = json.loads(count("--json", *args, **options).stdout)["counts"]
        self.assertEqual((answer["value"], answer["pmus"][0]["value"]), (None, None))

    @unittest.skipIf(os.geteuid(), "needs root, to make a program of another user's")
    def test_a_setuid_command_is_not_counted(self):
        program = Path(shutil.copy("/bin/true", self.tmp))
        os.chown(program, 65534, 65534)
        for mode, counted in (0o755, True), (0o4755, False), (0o2755, False):
            program.chmod(mode)
            for command in [program], ["env", program]:
                (value,) = values(json.loads(count("--json", "-efaults:u", *command).stdout))
                self.assertEqual(value is not None, counted, (mode, command))

    @unittest.skipIf(os.geteuid(), "counting whole CPUs needs root")
    def test_the_time_of_whole_cpus(self):
        self.start("sh", "-c", "while :; do :; done")
        answer = json.loads(count("--json", "-a", "-euser_time,system_time", "sleep", "0.5").stdout)
        self.assertGreater(sum(values(answer)), 5e7)

    def test_a_plans_copies_are_not_added_up(self):
        answer = json.loads(
            count(
                "--json", "-Ma=faults:u", "-e", "{dummy,faults}:u,{faults,minor-faults}:u", "true"
            ).stdout
        )
        faults = [
            entry["value"] for entry in answer["counts"] if entry["name"].startswith("faults")
        ]
        self.assertEqual(set(faults), {answer["metrics"][0]["value"]})

    def test_every_failure_is_json(self):
        for args, status, words in (
            (["4000:1:u", "true"], 1, "ENOENT"),
            (["cs:u", "/absent"], 127, "cannot run"),
            (["cs:u", "-p", "2147483647"], 1, "no process"),
        ):
            done = count("--json", "-e", *args)
            answer = json.loads(done.stdout)
            self.assertEqual((answer["ok"], answer["counts"]), (False, []))
            self.assertEqual((done.returncode, answer["exit_status"]), (status, status))
            self.assertIn(words, answer["error"])
        for events, ok, codes in (
            ("dummy:u", True, []),
            ("nonesuch,dummy:u", False, ["unknown-event"]),
            ("4000:1:u,dummy:u", False, ["kernel-has-no-pmu"]),
        ):
            answer = json.loads(count("--json", "--keep-going", "-e", events, "true").stdout)
            self.assertEqual((answer["ok"], values(answer)[-1]), (ok, 0))
            self.assertEqual([found["code"] for found in answer["diagnostics"]], codes)

    def test_no_inherit_on_a_member(self):
        child = ["sh", "-c", f"{sys.executable} -c pass; true"]
        both, alone = (
            json.loads(count("--json", "-e", f"{{dummy,faults{term}}}:u", *child).stdout)
            for term in ("", "/no-inherit/")
        )
        self.assertLess(3 * values(alone)[1], values(both)[1])
        self.assertEqual([found["code"] for found in alone["diagnostics"]], ["inherit-shared"])
        done = count("-e", "{cs/inherit/,faults/no-inherit/}:u", "true")
        self.assertIn("EINVAL: a member's inherit must be the same", done.stderr)

    def test_a_group_that_samples_is_counted(self):
        answer = json.loads(count("--json", "-e", "{cpu-clock,faults}:uS", "true").stdout)
        self.assertGreater(values(answer)[1], 0)

    def test_reading_while_children_come_and_go(self):
        forks = "for j in 1 2; do (for i in $(seq 400); do /bin/true; done) & done; wait"
        done = count("--json", "-I1", "-e", "{faults,cs,task-clock,dummy}:u", "sh", "-c", forks)
        answers = [json.loads(line) for line in done.stdout.splitlines()]
        self.assertEqual({answer["ok"] for answer in answers}, {True})
        self.assertGreater(sum(values(answer)[0] or 0 for answer in answers), 800 * 20)

    def test_every_thread_of_a_running_process(self):
        target = self.start(sys.executable, "-c", THREADS)
        target.stdout.readline()
        pids = f"{target.pid},{target.pid}"
        tool = self.start(
            TOOL, "count", "-o/dev/stdout", "--json", "-I20", "-e", "{faults,dummy}:u", "-p", pids
        )
        lines = [tool.stdout.readline()]
        target.stdin.close()
        answers = [json.loads(line) for line in lines + tool.stdout.readlines()]
        self.assertAlmostEqual(
            sum(values(answer)[0] or 0 for answer in answers), 4 * 4096, delta=2000
        )
        self.assertEqual((tool.wait(), answers[-1]["exit_status"]), (0, 0))
        times = [answer["interval"] for answer in answers]
        self.assertEqual(times, sorted(times))

    def test_attaching_ends_with_a_signal_or_a_command(self):
        target = self.start("cat")
        tool = self.start(
            TOOL, "count", "-o/dev/stdout", "-x,", "-I20", "-e", "dummy:u", "-p", str(target.pid)
        )
        self.assertRegex(tool.stdout.readline(), r"^0\.\d{9},(0|<not counted>),,dummy:u,")
        tool.send_signal(signal.SIGINT)
        self.assertEqual(tool.wait(), 0)
        done = count("-e", "dummy:u", "-p", str(target.pid), "sh", "-c", "exit 3")
        self.assertEqual(
            (done.returncode, done.stdout.split()), (3, ["<not", "counted>", "dummy:u"])
        )

    @unittest.skipIf(os.geteuid(), "counting a cgroup needs root")
    def test_a_cgroup(self):
        mounts = [line.split() for line in Path("/proc/self/mounts").read_text().splitlines()]
        roots = [m[1] for m in mounts if m[2] == "cgroup" and "perf_event" in m[3]]
        root = Path((roots or [m[1] for m in mounts if m[2] == "cgroup2"])[0])
        for name in ("/", root):
            row = count("-x,", "-G", name, "-e", "faults", "true").stdout.split(",")
            self.assertGreater(int(row[0]), 20)
            self.assertEqual(row[2:4], ["faults", str(name)])
        self.assertIn("is no cgroup", count("-G", self.tmp, "-e", "cs", "true").stderr)
        self.assertIn("No such file", count("-G", "nonesuch", "-e", "cs", "true").stderr)

    @unittest.skipUnless(shutil.which("perf"), "needs perf")
    def test_columns_are_those_of_perf(self):
        for options in (["-x;"], ["-x;", "-I", "1000"]):
            # perf prints no interval for a command that has ended by the time that it first looks.
            args = [*options, "-e", "faults:u,duration_time", "--", "sleep", "0.8"]
            theirs = subprocess.run(["perf", "stat", *args], capture_output=True, text=True)
            rows = [
                text.splitlines()[0].split(";") for text in (count(*args).stdout, theirs.stderr)
            ]
            self.assertEqual(*map(len, rows))
            self.assertEqual(*([row[-6], row[-5], row[-3]] for row in rows))
            self.assertAlmostEqual(*(int(row[-7]) for row in rows), delta=20)

    def test_names_stay_text_in_csv(self):
        events = ["software/config=9,period=0/u", "dummy/name='=1+1'/u", "4000:1:u"]
        done = count("-x,", "--keep-going", "-e", ",".join(events), "true")
        rows = list(csv.reader(done.stdout.splitlines()))
        self.assertEqual([row[2] for row in rows], [events[0], "'=1+1", events[2]])
        self.assertEqual((rows[2][0], {len(row) for row in rows}), ("<not supported>", {7}))
        done = count("-x", "\\t", "-M", "half=dummy:u + 0.5", "true")
        self.assertEqual(done.stdout.splitlines()[-1], "\t\t\t\t\t0.500\thalf")

    def test_bad_options(self):
        for args, words in (
            (["-p", "1,x"], "ids of processes"),
            (["-p", "0"], "ids of processes"),
            (["-p", "1", "-a"], "contradict"),
            (["-I", "1.5", "true"], "milliseconds"),
            (["-x", "", "true"], "separator"),
            (["-x,", "--json", "true"], "contradict"),
            (["-I", "10"], "no command"),
        ):
            self.assert_trouble(count("-e", "cs:u", *args), words)

    def test_the_example_profiler(self):
        source = self.write(SPINNER, "spin.c")
        subprocess.run(["cc", "-O1", "-pthread", source, "-o", self.tmp / "spin"], check=True)
        target = self.start(self.tmp / "spin")
        spin = int(target.stdout.readline(), 16)
        output = subprocess.check_output(
            [BUILD / "examples/profile", str(target.pid)], text=True, stderr=subprocess.DEVNULL
        )
        samples = [line.split() for line in output.splitlines()]
        inside = [tid for tid, address in samples if spin <= int(address, 16) < spin + 128]
        self.assertGreater(len(inside), max(10, 0.9 * len(samples)))
        self.assertNotIn(str(target.pid), inside)


@needs_perf_events
class Basics(TestCase):
    def count(self, *args):
        done = run("--json", "-o", self.tmp / "out", *args, command="count")
        counts = json.loads((self.tmp / "out").read_text())["counts"]
        return done.returncode, [count["value"] for count in counts]

    def test_counts_and_status(self):
        events = "{task-clock,page-faults}:u,duration_time,user_time"
        status, values = self.count("-e", events, "--", "sh", "-c", "ls / >/dev/null; exit 7")
        self.assertEqual(status, 7)
        self.assertTrue(all(value > 0 for value in values[:3]), values)
        self.assertEqual(self.count("-e", "dummy:u", "sh", "-c", "kill -9 $$")[0], 137)
        self.assertRegex(run("-e", "faults:u", "true", command="count").stderr, r"\d +faults:u")

    def test_the_command_is_not_run_in_vain(self):
        done = run("-e", "4000:1:u", "touch", self.tmp / "ran", command="count")
        self.assertEqual((done.returncode, list(self.tmp.iterdir())), (1, []))
        self.assertIn("ENOENT: no PMU has the type 4000", done.stderr)
        self.assertEqual(self.count("--keep-going", "-e4000:1:u,dummy:u", "true"), (0, [None, 0]))
        self.assertEqual(run("-e", "cs:u", "/absent", command="count").returncode, 127)

    @unittest.skipIf(os.geteuid(), "counting whole CPUs needs root")
    def test_whole_cpus(self):
        for target in (["-a"], ["-C", "0"]):
            self.assertGreater(self.count(*target, "-e", "cpu-clock", "true")[1][0], 0)

    @unittest.skipUnless(shutil.which("perf") and not os.geteuid(), "needs perf, and root")
    def test_page_faults_agree_with_perf(self):
        stat = ["perf", "stat", "-x,", "-e", "page-faults", *TOUCH_PAGES]
        theirs = int(subprocess.run(stat, capture_output=True, check=True).stderr.split(b",")[0])
        ours = self.count("-e", "page-faults", "--", *TOUCH_PAGES)[1][0]
        self.assertAlmostEqual(ours, theirs, delta=theirs * 0.05)

    def test_example(self):
        command = [BUILD / "examples/count-self", "faults:u", "fauls"]
        done = subprocess.run(command, capture_output=True, text=True, check=True)
        self.assertGreaterEqual(float(done.stdout.removeprefix("faults:u: ")), 1)
        self.assertIn("try 'faults'", done.stderr)

    def test_the_example_that_explains_its_own_failure(self):
        done = subprocess.run(
            [BUILD / "examples/explain-open"], capture_output=True, text=True, check=False
        )
        self.assertRegex(
            done.stderr, "Invalid argument\n.*inherit must be the same.*\n.*set inherit"
        )
