#!/usr/bin/env python3
"""Check that each event of some conformance cases has a canonical string that gives it back."""

import argparse
import json
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any


def resolve(command: list[str], texts: list[str]) -> list[dict[str, Any]]:
    lines = "".join(f"{text}\n" for text in texts)
    run = subprocess.run(command, input=lines, capture_output=True, text=True, check=False)
    return [json.loads(line) for line in run.stdout.splitlines()]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tool")
    parser.add_argument("machines", type=Path, help="the folder of the cases' snapshots")
    parser.add_argument("suites", nargs="+", type=Path)
    args = parser.parse_args()
    batches: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for suite in args.suites:
        for case in map(json.loads, suite.read_text().splitlines()):
            batches[(case["machine"], *case.get("options", []))].append(case["text"])
    passed = failed = 0
    for (machine, *options), texts in batches.items():
        command = [
            args.tool,
            f"--machine={args.machines / machine}.txt",
            "--json",
            "--batch",
            *options,
        ]
        events = [event for answer in resolve(command, texts) for event in answer["events"]]
        answers = resolve(command, [event["canonical"] for event in events])
        for event, answer in zip(events, answers, strict=True):
            again = [(e["pmu"], e["attr"]) for e in answer["events"] if "added" not in e["flags"]]
            if again == [(event["pmu"], event["attr"])]:
                passed += 1
            else:
                failed += 1
                print(f"FAIL {machine} {event['name']}: {event['canonical']} gives {again}")
    print(f"canonical: {passed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
