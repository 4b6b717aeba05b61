"""Events that open and cannot count. Where this machine's kernel can check it, it does."""

import itertools
import json
import os
import subprocess
import sys
import unittest
from pathlib import Path

from make_table import TREE, event, write_tree
from support import (
    ROOT,
    TOOL,
    TestCase,
    ask,
    codes,
    fixed,
    fixture,
    needs_perf_events,
    with_code,
    words_of,
)

# It sleeps, moves between CPUs, and takes page faults in user mode and in the kernel.
WORKLOAD = """
import mmap, os, time
for cpu in sorted(os.sched_getaffinity(0))[:2] * 2:
    os.sched_setaffinity(0, {cpu})
    time.sleep(0.002)
with open("/dev/zero", "rb", buffering=0) as zeros:
    zeros.readinto(mmap.mmap(-1, 1 << 20))
"""
CLOCKS = ("cpu-clock", "task-clock")
SOFTWARE = (
    *CLOCKS,
    *("faults", "minor-faults", "cs", "migrations"),
    *("alignment-faults", "emulation-faults", "bpf-output"),
)
TRACEPOINTS = ("sched:sched_switch", "raw_syscalls:sys_enter", "syscalls:sys_enter_read")
MODES = ("", "u", "k", "h", "uk", "uh", "G", "H", "I", "uG")
UNPRIVILEGED = [] if os.geteuid() else ["setpriv", "--bounding-set=-all", "--inh-caps=-all"]
WITH_TRACEFS = [
    *("unshare", "--mount", "sh", "-c"),
    'mountpoint -q /sys/kernel/tracing || mount -t tracefs none /sys/kernel/tracing; exec "$@"',
    "sh",
]
SAYS_ZERO = {"counts-nothing", "tracepoint-excluded"}


def spellings(names):
    for name, terms, mode in itertools.product(names, ("", "period=1000000"), MODES):
        if terms and name in TRACEPOINTS:
            continue
        yield f"{name}/{terms}/{mode}" if terms else f"{name}:{mode}".rstrip(":")


@needs_perf_events
@unittest.skipIf(len(os.sched_getaffinity(0)) < 2, "needs two CPUs")
class Live(TestCase):
    def resolve(self, wrapper, texts):
        lines = "".join(f"{text}\n" for text in texts)
        argv = [*wrapper, TOOL, "--no-events", "--json", "--batch"]
        done = subprocess.run(argv, input=lines, capture_output=True, text=True, check=False)
        return dict(zip(texts, map(json.loads, done.stdout.splitlines()), strict=True))

    def count(self, wrapper, texts):
        """What the kernel counted for each, or None if it did not open."""
        argv = [*wrapper, TOOL, "count", "--no-events", "--json", "--keep-going"]
        argv += [f"-e{text}" for text in texts] + [sys.executable, "-c", WORKLOAD]
        counts = json.loads(subprocess.run(argv, capture_output=True, check=True).stderr)["counts"]
        parts = [entry["pmus"][0] for entry in counts]
        raws = [
            None if "cannot open" in part.get("error", "") else int(part["raw"], 16)
            for part in parts
        ]
        return dict(zip(texts, raws, strict=True))

    def compare_with_kernel(self, wrapper, names):
        answers = self.resolve(wrapper, list(spellings(names)))
        counts = self.count(wrapper, list(answers))
        for text, answer in answers.items():
            # A clock that samples still counts all the time; only its samples are filtered.
            if counts[text] is not None and not (text.startswith(CLOCKS) and "period" in text):
                self.assertEqual(counts[text] == 0, bool(SAYS_ZERO & set(codes(answer))), text)
        self.assertGreater(sum(bool(value) for value in counts.values()), 2)
        offered = sorted(
            {text for a in answers.values() for d in a["diagnostics"] for text in fixed(a, d)}
        )
        for text, answer in self.resolve(wrapper, offered).items():
            self.assertFalse(SAYS_ZERO & set(codes(answer)), text)
        for text, value in self.count(wrapper, offered).items():
            self.assertNotEqual(value, 0, text)

    def test_software_events(self):
        self.compare_with_kernel([], SOFTWARE)

    def test_software_events_without_privilege(self):
        self.compare_with_kernel(UNPRIVILEGED, SOFTWARE)

    @unittest.skipIf(os.geteuid(), "mounting tracefs needs root")
    def test_tracepoints(self):
        self.compare_with_kernel(WITH_TRACEFS, TRACEPOINTS)

    @unittest.skipIf(os.geteuid(), "mounting tracefs needs root")
    def test_tracepoints_without_privilege(self):
        self.compare_with_kernel(WITH_TRACEFS + UNPRIVILEGED, TRACEPOINTS)

    def test_a_switch_needs_privilege_and_never_user_mode(self):
        answer = self.resolve(UNPRIVILEGED, ["cs"])["cs"]
        level = int(Path("/proc/sys/kernel/perf_event_paranoid").read_text())
        self.assertEqual(
            ["CAP_PERFMON" in words_of(d) for d in answer["diagnostics"]], [True] * (level > 1)
        )
        self.assertEqual([d["fixes"] for d in answer["diagnostics"] if d["fixes"]], [])


LOADS = event("MEM_INST_RETIRED.ALL_LOADS", "0xd0", UMask="0x81")
L2_MISSES = event("L2_RQSTS.DEMAND_DATA_RD_MISS", "0x24", UMask="0x21")
MORE_EVENTS = {
    "x86/ice/more.json": [
        LOADS,
        event("LONGEST_LAT_CACHE.MISS", "0x2e", UMask="0x41"),
        event("ONLY.PRECISE", "0xc6", UMask="0x1", PEBS="2"),
    ],
    "x86/sapphire/more.json": [L2_MISSES],
}


class Predicted(TestCase):
    def ask(self, machine, *args):
        if not (self.tmp / "table").exists():
            write_tree(self.tmp / "arch", TREE | MORE_EVENTS)
            command = [ROOT / "tools/gen-events.py", self.tmp / "arch", "-o", self.tmp / "table"]
            subprocess.run([sys.executable, *command], capture_output=True, check=True)
        return ask(*args, machine=machine, table=self.tmp / "table")

    def fixes(self, machine, text, code):
        answer = self.ask(machine, "--strict", text)
        self.assertFalse(answer["ok"])
        return fixed(answer, with_code(answer, code))

    def test_a_switch_in_user_mode(self):
        self.assertEqual(self.fixes("icelake", "cs:u", "counts-nothing"), ["cs"])

    def test_the_clocks_ignore_the_mode(self):
        self.assertEqual(
            codes(self.ask("icelake", "task-clock:u,task-clock:k")), ["mode-ignored"] * 2
        )
        self.assertEqual(codes(self.ask("icelake", "--record", "task-clock:u")), [])

    def test_load_latency_needs_precise_sampling(self):
        self.assertEqual(
            self.fixes("icelake", "cpu/mem-loads/u", "counts-nothing"),
            ["cpu/mem_inst_retired.all_loads/u"],
        )
        self.assertEqual(codes(self.ask("icelake", "--record", "cpu/mem-loads/up")), [])

    def test_an_offcore_event_that_selects_nothing(self):
        self.assertEqual(codes(self.ask("icelake", "cpu/event=0xb7,umask=1/")), ["counts-nothing"])

    def test_an_event_that_the_vendor_defines_for_pebs(self):
        self.assertEqual(codes(self.ask("icelake", "only.precise")), ["precise-only"])
        self.assertEqual(codes(self.ask("icelake", "--record", "only.precise:p")), [])

    def test_an_event_of_one_type_of_core(self):
        self.assertEqual(self.fixes("alderlake", "low.n0", "one-core-type"), ["cpu_core/low.n0/"])
        self.assertEqual(codes(self.ask("alderlake", "any.one")), [])

    def test_l2_is_the_last_level(self):
        self.assertEqual(
            self.fixes("sapphirerapids-2s", "L2-load-misses", "misleading-name"),
            ["l2_rqsts.demand_data_rd_miss", "LLC-load-misses"],
        )

    def test_another_cpus_code(self):
        note = with_code(self.ask("amd-zen4", "r412e"), "no-such-code")
        self.assertIn("longest_lat_cache.miss on Intel ice", note["message"])
        self.assertEqual(codes(self.ask("icelake", "r412e")), [])

    def test_broadwell_without_smt(self):
        snapshot = (ROOT / "machines/broadwell.txt").read_text()
        for active, expected in ("0", ["may-read-zero"]), ("1", []):
            lines = [line for line in snapshot.splitlines() if "/smt/" not in line]
            control = "on" if active == "1" else "notsupported"
            lines[-1:-1] = [
                f"/sys/devices/system/cpu/smt/{name}"
                for name in (f"active:{active}", f"control:{control}")
            ]
            machine = self.write("\n".join(lines) + "\n", "broadwell.txt")
            self.assertEqual(
                codes(self.ask(machine, "r1:u,r2:u,r3:u,r4:u,r5:u")).count("may-read-zero") > 0,
                bool(expected),
            )

    def test_a_cpu_of_another_vendor(self):
        argv = [TOOL, "--machine", fixture("amd-zen4"), "--cpuid", "GenuineIntel-6-7E", "cs"]
        done = subprocess.run(argv, capture_output=True, text=True, check=False)
        self.assertEqual((done.returncode, "is Intel's" in done.stderr), (2, True))
