#!/usr/bin/env python3
"""Compare every vendor event of some machines with what perf's own parser makes of it.

ORACLE reads one event string a line and prints one JSON object a line, shaped like ours, for
the machine at $SYSFS_PATH and $PERF_CPUID. TABLE must come from the oracle's kernel tree,
with --no-corrections.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

sys.dont_write_bytecode = True
sys.path[:0] = [str(Path(__file__).resolve().parents[2] / path) for path in ("tests", "tools")]

from eventtable.sources import read_sources  # noqa: E402
from snapshots import unpack, x86_cpuid  # noqa: E402


def encodings(answer: dict[str, Any]) -> list[tuple[object, ...]]:
    return sorted(
        (
            event["pmu"],
            event["attr"]["type"],
            *(int(event["attr"].get(f"config{n}", "0"), 16) for n in ("", 1, 2, 3)),
            f"{event['scale']:.9g}",
            event["unit"],
        )
        for event in (answer["events"] if answer["ok"] else [])
    )


def ask(command: list[str], names: list[str], env: dict[str, str]) -> list[dict[str, Any]]:
    text = "".join(f"{name}\n" for name in names)
    run = subprocess.run(
        command, input=text, capture_output=True, text=True, env=os.environ | env, check=False
    )
    return [json.loads(line) for line in run.stdout.splitlines()]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("tool", "oracle", "kernel_tree", "table"):
        parser.add_argument(name)
    parser.add_argument("machines", nargs="+", type=Path)
    args = parser.parse_args()
    catalogue = read_sources([Path(args.kernel_tree)], run_scripts=False)
    names = {event.name for model in catalogue.models for event in model.events}
    # Some vendors list a generic name, which we keep generic on purpose.
    every_name = sorted(names - {"cycles", "instructions"})
    compared = different = 0
    for machine in args.machines:
        ours = [args.tool, f"--machine={machine}", f"--events={args.table}", "--json", "--batch"]
        with tempfile.TemporaryDirectory() as root:
            unpack(machine, Path(root))
            env = {"SYSFS_PATH": f"{root}/sys", "PERF_CPUID": x86_cpuid(machine.read_text())}
            answers = zip(
                every_name,
                map(encodings, ask(ours, every_name, {})),
                map(encodings, ask([args.oracle], every_name, env)),
                strict=True,
            )
            known = [(name, mine, perfs) for name, mine, perfs in answers if mine or perfs]
        wrong = [(name, mine, perfs) for name, mine, perfs in known if mine != perfs]
        for name, mine, perfs in wrong[:10]:
            print(f"  {name}\n    ours   {mine[:3]}\n    perf's {perfs[:3]}")
        print(f"{machine.stem}: {len(known) - len(wrong)} of {len(known)} alike")
        compared, different = compared + len(known), different + len(wrong)
    print(f"{compared - different} of {compared} alike")
    return 1 if different else 0


if __name__ == "__main__":
    sys.exit(main())
