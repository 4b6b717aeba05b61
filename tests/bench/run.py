"""Measure the library beside libpfm4 and perf's own parser. docs/limits.md has the method."""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import plans

ROOT = Path(__file__).resolve().parents[2]
VENDOR_EVENT = "mem_load_retired.l3_miss:u"
PFM_EVENT = "MEM_LOAD_RETIRED:L3_MISS:u"
TOPDOWN = "{slots,topdown-retiring,topdown-bad-spec,topdown-fe-bound,topdown-be-bound}"
# A shared host changes speed from moment to moment, so runs are short and compared in pairs.
REPEATS = 101
Timer = Callable[[str, int], dict[str, float]]


def widen_to_full_size(sysfs: Path) -> None:
    """The lab's machine has four CPUs, and the real one has two sockets of 56 cores, with SMT."""
    for name in "online", "possible", "present":
        (sysfs / "devices/system/cpu" / name).write_text("0-223\n")
    for cpumask in sysfs.glob("bus/event_source/devices/*/cpumask"):
        cpumask.write_text("0-111\n" if cpumask.parent.name == "cstate_core" else "0,56\n")


class Bench:
    def __init__(self, build: Path, work: Path, oracle: Path | None, pfm_source: Path) -> None:
        self.machine = work / "machine"
        snapshot = ROOT / "tests/fixtures/sysfs-trees/sapphirerapids-2s.txt"
        subprocess.run([ROOT / "tests/snapshots.py", snapshot, self.machine], check=True)
        widen_to_full_size(self.machine / "sys")
        self.build, self.oracle, self.work = build, oracle, work
        self.tool = [str(build / "perf-parse-event")]
        self.env = os.environ | {
            "SYSFS_PATH": f"{self.machine}/sys",
            "PERF_CPUID": "GenuineIntel-6-8F-8",
            "LIBPFM_FORCE_PMU": "spr",
        }
        self.pfm = work / "pfm-bench"
        compile_pfm = ["cc", "-O2", str(pfm_source), "-o", str(self.pfm), "-lpfm"]
        self.has_pfm = not subprocess.run(compile_pfm, capture_output=True, check=False).returncode

    def timer(self, *command: object) -> Timer:
        def run(text: str, rounds: int) -> dict[str, float]:
            argv = [*map(str, command), str(rounds)]
            answer = json.loads(subprocess.check_output(argv, input=text.encode(), env=self.env))
            if not answer.get("ok", True):
                sys.exit(f"{argv[0]} rejects {text[:60]}")
            return dict(answer)

        return run

    def ours(self) -> Timer:
        return self.timer(
            self.build / "tests/bench/measure", self.machine, self.build / "events.ppe"
        )

    def compare(self) -> None:
        pfm = self.timer(self.pfm) if self.has_pfm else None
        perf = self.timer(self.oracle, "--bench") if self.oracle else None
        listing = [*self.tool, "list", f"--machine={self.machine}", "--names", "unc_cha_*"]
        uncore = ",".join(subprocess.check_output(listing, text=True).split()[:100])
        fields = "cpu/event=0xd1,umask=0x20/u"
        print(f"{'Work':24}{'ours, us':>10}  {'peer':8}{'us':>10}{'times':>8}")
        # The last number is about how much slower the peer is, so that both sides run as long.
        for label, text, key, rounds, name, peer, slower in (
            ("warm, vendor event", VENDOR_EVENT, "warm_us", 10000, "libpfm4", pfm, 3),
            ("warm, fields", fields, "warm_us", 10000, "perf", perf, 8),
            ("warm, topdown", TOPDOWN, "warm_us", 3000, "perf", perf, 200),
            ("cold, vendor event", VENDOR_EVENT, "first_us", 1, "perf", perf, 20),
            ("warm, 100 x 56 uncore", uncore, "warm_us", 10, "perf", perf, 50),
        ):
            peer_text = PFM_EVENT if peer is pfm else text
            mine, theirs = [], []
            for _ in range(REPEATS):
                mine.append(self.ours()(text, rounds)[key])
                theirs.append(peer(peer_text, max(1, rounds * 2 // slower))[key] if peer else 0)
            times = statistics.median(other / us for us, other in zip(mine, theirs, strict=True))
            figures = f"{statistics.median(theirs):10.2f}{times:8.1f}"
            figures = figures if peer else "   skipped"
            print(f"{label:24}{statistics.median(mine):10.2f}  {name:8}{figures}")

    def whole_process(self, name: str, argv: list[str], text: str) -> None:
        times = []
        for _ in range(200):
            start = time.perf_counter()
            subprocess.run(argv, input=text.encode(), capture_output=True, env=self.env, check=True)
            times.append(time.perf_counter() - start)
        memory = "peak memory needs GNU time"
        if gnu_time := shutil.which("time"):
            measured = [gnu_time, "-f%M", *argv]
            run = subprocess.run(measured, input=text.encode(), capture_output=True, env=self.env)
            memory = f"{int(run.stderr.split()[-1]) / 1024:.1f} MiB"
        print(f"whole process, {name:9}{statistics.median(times) * 1e3:6.2f} ms, {memory}")

    def perf_start_up(self, fixture: str, cpuid: str) -> None:
        """Both perfs run over tests/perf/spy.c, which opens every event without the kernel."""
        perfs = [self.build / "perf" / name for name in ("perf", "stock-perf")]
        label = f"perf stat -M, {fixture}"
        if not perfs[0].exists():
            print(f"{label}: skipped, as it needs `make perf`")
            return
        snapshot = ROOT / f"tests/fixtures/sysfs-trees/{fixture}.txt"
        subprocess.run([ROOT / "tests/snapshots.py", snapshot, self.work / fixture], check=True)
        env = os.environ | {
            "SYSFS_PATH": f"{self.work / fixture}/sys",
            "PERF_CPUID": cpuid,
            "LD_PRELOAD": str((self.build / "tests/perf/spy.so").resolve()),
            "SPY_PRETEND": "1",
        }
        arguments = ["stat", "-M", ",".join(f"TopdownL{level}" for level in range(1, 7)), "true"]

        def seconds(perf: Path) -> float:
            start = time.perf_counter()
            subprocess.run([perf, *arguments], capture_output=True, env=env, check=True)
            return time.perf_counter() - start

        pairs = [[seconds(perf) for perf in perfs] for _ in range(21)]
        linked, stock = (statistics.median(side) * 1e3 for side in zip(*pairs, strict=True))
        times = statistics.median(pair[1] / pair[0] for pair in pairs)
        print(f"{label}: linked {linked:.0f} ms, stock {stock:.0f} ms, {times:.2f} times, target 1")

    def batch(self) -> None:
        lines = 20000
        argv = [*self.tool, f"--machine={self.machine}", "--json", "--batch"]
        times = []
        for _ in range(11):
            start = time.perf_counter()
            text = f"{VENDOR_EVENT}\n" * lines
            subprocess.run(argv, input=text.encode(), capture_output=True, check=True)
            times.append(time.perf_counter() - start)
        print(f"--json --batch{statistics.median(times) / lines * 1e6:16.2f} us a string")

    def region(self, fixture: str, cpus: dict[str, str]) -> None:
        root = self.work / f"region-{fixture}"
        snapshot = ROOT / f"tests/fixtures/sysfs-trees/{fixture}.txt"
        subprocess.run([ROOT / "tests/snapshots.py", snapshot, root], check=True)
        (root / "sys/devices/system/cpu/online").write_text("0-31\n")
        for pmu, listed in cpus.items():
            (root / f"sys/bus/event_source/devices/{pmu}/cpus").write_text(f"{listed}\n")
        answer = json.loads(subprocess.check_output([self.build / "tests/bench/region", root]))
        ours, bare = (statistics.median(side) for side in zip(*answer["pairs"], strict=True))
        times = statistics.median(pair[0] / pair[1] for pair in answer["pairs"])
        print(
            f"empty region, {fixture}: {answer['calls']:g} calls, {ours:.2f} us; "
            f"bare {answer['bare_calls']} calls, {bare:.2f} us; {times:.2f} times, target 1.1"
        )

    def measuring(self) -> None:
        """On Arm and in a guest, whether the third event fits depends on the counters."""
        timer = self.timer(self.build / "tests/bench/measure", "", self.build / "events.ppe")
        one, three = (
            statistics.median(timer(text, 1)["first_us"] for _ in range(21)) / 1e3
            for text in ("r1:u", "{r1,r2,r4}:u")
        )
        print(f"measuring this host's counters, if that is needed: {three - one:.2f} ms, target 5")

    def day_of_counts(self) -> None:
        names = ("cycles", "instructions", "branches", "branch-misses")
        counts = self.work / "day.csv"
        with counts.open("w") as out:
            for second in range(1, 86401):
                out.writelines(
                    f"{second}.000000001,CPU{cpu},123456789,,{name},1000000000,100.00,,\n"
                    for name in names
                    for cpu in range(16)
                )
        argv = [*self.tool, f"--machine={self.machine}", "-Mipc=instructions/cycles", "--counts"]
        limited = ["prlimit", f"--as={64 << 20}", *argv, str(counts)]
        start = time.perf_counter()
        subprocess.run(limited, capture_output=True, check=True)
        seconds, size = time.perf_counter() - start, counts.stat().st_size >> 20
        print(f"--counts, a day of intervals: {size} MiB in {seconds:.1f} s, within 64 MiB")

    def fleet(self) -> None:
        folder = self.work / "fleet"
        folder.mkdir()
        captures = [
            subprocess.run(
                [*self.tool, "capture", f"--machine=@{entry.stem}"], capture_output=True, check=True
            ).stdout
            for entry in sorted((ROOT / "machines").glob("*.txt"))
        ]
        for host in range(10000):
            (folder / f"host{host}.txt").write_bytes(captures[host % len(captures)])
        for question in (
            ["cycles,instructions,cache-misses,LLC-load-misses"],
            ["--json", "cycles,instructions,cache-misses,LLC-load-misses"],
            ["--emit", "cycles,instructions"],
            ["list", "--search", "L2 misses"],
            ["list", "--search", "memory bandwidth"],
            ["-M", "TopdownL2"],
            ["perf", "stat", "true"],
            ["r20d1"],
        ):
            argv = ["prlimit", f"--as={256 << 20}", *self.tool, f"--machine={folder}", *question]
            start = time.perf_counter()
            run = subprocess.run(argv, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
            seconds = time.perf_counter() - start
            if run.returncode not in (0, 1):
                sys.exit(f"the fleet fails for {question}")
            print(f"10,000 captures, {' '.join(question)}: {seconds:.1f} s in 256 MiB, target 30")

    def growth(self) -> None:
        shapes: dict[str, Callable[[int], str]] = {
            "one list": lambda n: ",".join(["mem_load_retired.l3_miss"] * n),
            "one group": lambda n: "{" + ",".join(["mem_load_retired.l3_miss"] * n) + "}",
            "topdown groups": lambda n: ",".join(["topdown-retiring,topdown-be-bound"] * (n // 2)),
            "mistakes": lambda n: ",".join(f"mem_load_retired.l3_mis{i % 97}" for i in range(n)),
        }
        sizes = (1000, 10000, 100000)
        print(f"\n{'Events':16}" + "".join(f"{size:>22,}" for size in sizes))
        for label, make in shapes.items():
            runs = [self.ours()(make(size), max(1, 30000 // size)) for size in sizes]
            cells = (f"{r['warm_us'] / 1e3:9.2f} ms{r['peak_kib'] / 1024:6.1f} MiB" for r in runs)
            print(f"{label:16}{''.join(cells)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--oracle", type=Path, help="perf's parser, as a filter with --bench")
    parser.add_argument("--pfm-bench", type=Path, default=ROOT / "tests/bench/pfm-bench.c")
    args = parser.parse_args()
    if not (args.build / "events.ppe").exists():
        sys.exit("the benchmark needs the vendor table: run tools/bootstrap.sh")
    with tempfile.TemporaryDirectory() as work:
        bench = Bench(args.build, Path(work), args.oracle, args.pfm_bench)
        bench.compare()
        bench.whole_process("ours", [*bench.tool, f"--machine={bench.machine}", VENDOR_EVENT], "")
        if bench.has_pfm:
            bench.whole_process("libpfm4", [str(bench.pfm), "1"], PFM_EVENT)
        bench.perf_start_up("sapphirerapids-2s", "GenuineIntel-6-8F-8")
        bench.perf_start_up("alderlake", "GenuineIntel-6-97-2")
        bench.batch()
        bench.region("alderlake", {"cpu_core": "0-15", "cpu_atom": "16-31"})
        bench.region("amd-zen4", {})
        bench.measuring()
        bench.day_of_counts()
        bench.fleet()
        bench.growth()
        plans.measure([*bench.tool, f"--machine={bench.machine}"], args.oracle, bench.env)


if __name__ == "__main__":
    main()
