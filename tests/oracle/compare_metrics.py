#!/usr/bin/env python3
"""Compare each metric of some x86 machines with perf's own: its events, and its value.

`ORACLE --metrics` reads one name a line, and prints the events that `perf stat -a -M` opens and
each metric's value if every event counted made_up_count(). TABLE must come from its kernel tree.
A snapshot that lacks the CPUs' topology is given one, so that both sides have each literal.
"""

import argparse
import json
import math
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

sys.dont_write_bytecode = True
sys.path[:0] = [str(Path(__file__).resolve().parents[2] / path) for path in ("tests", "tools")]

from snapshots import unpack, x86_cpuid  # noqa: E402

Json = dict[str, Any]
Encoding = tuple[str, int, int, int, int, int]
ALIKE = "alike"
GENERIC = "alike, but that we keep a generic event where perf takes the PMU's own"
TARGET = "the same events; the oracle opens them for whole CPUs, but computes for a task"
AGGR_NR = "the same events; the oracle adds up no counts, so its aggr_nr() is 1"
OVERRIDE = "the formula overrides a field of a named event, and perf ORs the two values"
CORE_TYPES = "perf takes some of the events from the other type of core"


def made_up_count(attr: Json) -> int:
    mixed = sum(
        int(attr.get(word, "0"), 16) % 999983 * factor
        for word, factor in (("config", 7919), ("config1", 104729))
    )
    mixed += attr.get("exclude_user", 0) * 31337 + attr.get("exclude_kernel", 0) * 65537
    return 1000000 + mixed % 8999993


def add_topology(cpu_folder: Path, packages: int) -> None:
    count = int(re.findall(r"\d+", (cpu_folder / "online").read_text())[-1]) + 1
    smt = cpu_folder / "smt/active"
    cores = count // 2 if smt.exists() and smt.read_text().strip() == "1" else count
    for name in ("present", "possible"):
        (cpu_folder / name).write_text(f"0-{count - 1}\n")
    package_of = [cpu % cores * packages // cores for cpu in range(count)]
    for cpu, package in enumerate(package_of):
        threads = ",".join(map(str, range(cpu % cores, count, cores)))
        mates = ",".join(str(other) for other in range(count) if package_of[other] == package)
        folder = cpu_folder / f"cpu{cpu}/topology"
        folder.mkdir(parents=True, exist_ok=True)
        files = {"physical_package_id": str(package), "die_id": "0", "core_id": str(cpu % cores)}
        files |= dict.fromkeys(("thread_siblings_list", "core_cpus_list"), threads)
        files |= dict.fromkeys(("package_cpus_list", "die_cpus_list"), mates)
        for name, text in files.items():
            (folder / name).write_text(f"{text}\n")


def encodings(all_events: list[Json], metric: Json) -> set[Encoding]:
    """perf lists one instance of an uncore PMU, and gives each metric all the tool's events."""
    events = (all_events[index] for index in metric["events"])
    return {
        (
            re.sub(r"_\d+$", "", event["pmu"]),
            int(event["attr"]["config"], 16),
            int(event["attr"].get("config1", "0"), 16),
            int(event["attr"].get("config2", "0"), 16),
            event["attr"].get("exclude_user", 0),
            event["attr"].get("exclude_kernel", 0),
        )
        for event in events
        if event["pmu"] != "tool"
    }


def without_core_type(events: set[Encoding]) -> set[tuple[object, ...]]:
    return {(event[1] % 2**32, *event[2:]) for event in events}


def has_bits_of(ours: Encoding, perfs: Encoding) -> bool:
    return ours[0] == perfs[0] and not (ours[1] & ~perfs[1] or ours[2] & ~perfs[2])


@dataclass
class Side:
    """One metric as one side has it."""

    events: set[Encoding]
    value: float | None
    formula: str = ""

    def has_value_of(self, other: "Side") -> bool:
        if self.value is None or other.value is None:
            return self.value == other.value
        return math.isclose(self.value, other.value, rel_tol=1e-9, abs_tol=1e-12)


class Comparison:
    def __init__(self, args: argparse.Namespace, snapshot: Path, root: Path) -> None:
        unpack(snapshot, root)
        cpu_folder = root / "sys/devices/system/cpu"
        if (cpu_folder / "online").exists() and not (cpu_folder / "cpu0/topology").exists():
            masks = sorted(root.glob("sys/**/power/cpumask"))
            packages = len(masks[0].read_text().split(",")) if masks else 1
            add_topology(cpu_folder, packages)
        self.oracle = args.oracle
        self.in_sysfs: dict[str, list[Json]] = {}
        self.env = {"SYSFS_PATH": f"{root}/sys", "PERF_CPUID": x86_cpuid(snapshot.read_text())}
        self.tool = [args.tool, f"--machine={root}", f"--events={args.table}", "--json"]
        self.tool += [f"--literal={literal}" for literal in args.literal]

    def ask(self, *args: str, stdin: str = "") -> Json:
        done = subprocess.run(
            [*self.tool, *args], input=stdin, capture_output=True, text=True, check=False
        )
        return dict(json.loads(done.stdout))

    def names(self) -> list[str]:
        listed = self.ask("list", "--metrics")
        return sorted({m["name"] for m in listed["metrics"] + listed["unavailable_metrics"]})

    def perfs(self, name: str) -> list[Side]:
        done = subprocess.run(
            [self.oracle, "--metrics"],
            input=f"{name}\n",
            capture_output=True,
            text=True,
            errors="replace",
            env=os.environ | self.env,
            check=False,
        )
        answer = {"metrics": []} if done.returncode else json.loads(done.stdout, strict=False)
        named = (metric for metric in answer["metrics"] if metric["name"] == name)
        return [Side(encodings(answer["events"], metric), metric["value"]) for metric in named]

    def as_in_sysfs(self, event: Json) -> Json:
        """perf prefers the PMU's own event to the generic one of the same name."""
        if event["source"] != "generic":
            return event
        if (spelt := f"{event['pmu']}/{event['known_as']}/") not in self.in_sysfs:
            self.in_sysfs[spelt] = self.ask(spelt)["events"]
        if not self.in_sysfs[spelt]:
            return event
        config = self.in_sysfs[spelt][0]["attr"]["config"]
        return event | {"attr": event["attr"] | {"config": config}}

    def ours(self, name: str, generic: bool) -> tuple[list[Side], str]:
        plan = self.ask("-a", "-M", name)
        if not plan["ok"]:
            return [], plan["diagnostics"][0]["message"]
        events = plan["events"] if generic else list(map(self.as_in_sysfs, plan["events"]))
        counts = {event["name"]: made_up_count(event["attr"]) for event in events[::-1]}
        lines = "".join(f"{count},,{event},1000,100.00,,\n" for event, count in counts.items())
        answer = self.ask("-a", "-M", name, "--counts=-", stdin=lines)
        return [
            Side(encodings(events, m), m["value"] and m["value"] / m["scale"], m["formula"])
            for m in answer["metrics"]
            if m["name"] == name
        ], "; ".join(m["reason"] for m in answer["unavailable_metrics"])

    def depends_on_target(self, name: str) -> bool:
        wide, narrow = self.ask("-aM", name)["events"], self.ask("-M", name)["events"]
        return {event["name"] for event in wide} != {event["name"] for event in narrow}

    def verdict(self, name: str, perf: Side) -> tuple[str, str]:
        """What differs, and the details if nothing explains it."""
        for kind in ALIKE, GENERIC:
            ours, reason = self.ours(name, generic=kind == ALIKE)
            same = [mine for mine in ours if mine.events == perf.events]
            if any(mine.has_value_of(perf) for mine in same):
                return kind, ""
        if same and self.depends_on_target(name):
            return TARGET, ""
        if same and "aggr_nr" in same[0].formula:
            return AGGR_NR, ""
        if same:
            return "the value", f"{same[0].value}, and perf {perf.value}: {same[0].formula}"
        if not ours:
            return "we refuse it", reason
        for mine in ours:
            if without_core_type(mine.events) == without_core_type(perf.events):
                return CORE_TYPES, ""
        mine = min(ours, key=lambda side: len(side.events ^ perf.events))
        only = (mine.events - perf.events, perf.events - mine.events)
        if len(only[0]) == len(only[1]) and all(map(has_bits_of, sorted(only[0]), sorted(only[1]))):
            return OVERRIDE, ""
        shown = ([f"{e[0]}:{e[1]:#x}:{e[2]:#x}" for e in sorted(events)] for events in only)
        return "the events", "only we have {}, only perf has {}".format(*shown)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("tool", "oracle", "table"):
        parser.add_argument(name)
    parser.add_argument("machines", nargs="+", type=Path)
    parser.add_argument(
        "--literal",
        action="append",
        default=[],
        help="one that perf takes from the host, as in system_tsc_freq=2e9",
    )
    args = parser.parse_args()
    total: Counter[str] = Counter()
    unexplained = 0
    for machine in args.machines:
        kinds: Counter[str] = Counter()
        with tempfile.TemporaryDirectory() as root:
            comparison = Comparison(args, machine, Path(root))
            for name in comparison.names():
                for perf in comparison.perfs(name):
                    kind, details = comparison.verdict(name, perf)
                    kinds[kind] += 1
                    if details:
                        unexplained += 1
                        print(f"  {name}: {kind}: {details}")
        print(f"{machine.stem}: {kinds[ALIKE]} of {kinds.total()} alike")
        total += kinds
    for kind, count in total.most_common():
        print(f"{count:6} {kind}")
    print(f"{total.total():6} in all")
    return 1 if unexplained else 0


if __name__ == "__main__":
    sys.exit(main())
