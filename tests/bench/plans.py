"""Measure the planner beside perf's grouping. docs/limits.md has the method."""

import json
import statistics
import subprocess
import time
from pathlib import Path
from typing import Any

# For each deepest level of topdown, the most core groups that a plan may have.
TARGETS = {3: 9, 4: 19, 6: 24}


def timed(argv: list[str], stdin: str, env: dict[str, str]) -> tuple[float, dict[str, Any]]:
    """The median time of a whole process in milliseconds, and its answer."""
    times = []
    for _ in range(21):
        start = time.perf_counter()
        done = subprocess.run(
            argv, input=stdin, text=True, capture_output=True, env=env, check=True
        )
        times.append(time.perf_counter() - start)
    return statistics.median(times) * 1e3, json.loads(done.stdout)


def core_groups(answer: dict[str, Any]) -> int:
    return len({event["leader"] for event in answer["events"] if event["pmu"] == "cpu"})


def lower_bound(answer: dict[str, Any]) -> int:
    return sum(part["lower_bound"] for part in answer["plan"] if part["pmu"] == "cpu")


def measure(tool: list[str], oracle: Path | None, env: dict[str, str]) -> None:
    print(f"\n{'Plan':20}{'groups':>8}{'bound':>7}{'target':>8}{'ms':>8}{'perf':>7}{'ms':>8}")
    for deepest, target in TARGETS.items():
        names = ",".join(f"TopdownL{level + 1}" for level in range(deepest))
        ms, ours = timed([*tool, "--json", "-a", "-M", names], "", env)
        row = f"{f'TopdownL1 to L{deepest}':20}{core_groups(ours):8}{lower_bound(ours):7}"
        peer = "skipped"
        if oracle:
            perf_ms, perfs = timed([str(oracle), "--metrics"], f"{names}\n", env)
            peer = f"{core_groups(perfs):7}{perf_ms:8.1f}"
        print(f"{row}{target:8}{ms:8.1f} {peer}")
    listed = subprocess.check_output([*tool, "list", "--pmu=cpu", "--names"], text=True, env=env)
    vendors = [name for name in listed.split() if "." in name and not name.startswith("topdown")]
    events = [f"{name}/edge=0,inv=0,cmask={n}/" for n in range(8) for name in vendors][:1000]
    ms, ours = timed([*tool, "--json", "plan", "--from=-"], "\n".join(events), env)
    label = f"{len(events):,} events"
    print(f"{label:20}{core_groups(ours):8}{lower_bound(ours):7}{'':8}{ms:8.1f}")
