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

from support import BUILD, TOOL, TestCase, needs_perf_events, run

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


def count(*args, **options):
    return run(*args, command="count", **options)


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
        self.assertGreater(sum(values(answer)[0] for answer in answers), 800 * 20)

    def test_every_thread_of_a_running_process(self):
        target = self.start(sys.executable, "-c", THREADS)
        target.stdout.readline()
        pids = f"{target.pid},{target.pid}"
        tool = self.start(TOOL, "count", "--json", "-I20", "-e", "{faults,dummy}:u", "-p", pids)
        lines = [tool.stdout.readline()]
        target.stdin.close()
        answers = [json.loads(line) for line in lines + tool.stdout.readlines()]
        self.assertAlmostEqual(sum(values(answer)[0] for answer in answers), 4 * 4096, delta=2000)
        self.assertEqual((tool.wait(), answers[-1]["exit_status"]), (0, 0))
        times = [answer["interval"] for answer in answers]
        self.assertEqual(times, sorted(times))

    def test_attaching_ends_with_a_signal_or_a_command(self):
        target = self.start("cat")
        tool = self.start(TOOL, "count", "-x,", "-I20", "-e", "dummy:u", "-p", str(target.pid))
        self.assertRegex(tool.stdout.readline(), r"^0\.\d{9},0,,dummy:u,")
        tool.send_signal(signal.SIGINT)
        self.assertEqual(tool.wait(), 0)
        done = count("-e", "dummy:u", "-p", str(target.pid), "sh", "-c", "exit 3")
        self.assertEqual((done.returncode, done.stdout.split()), (3, ["0", "dummy:u"]))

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
