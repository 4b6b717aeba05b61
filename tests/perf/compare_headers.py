#!/usr/bin/env python3
"""Check that each perf.data decodes to the events and groups of `perf report --header-only`."""

import argparse
import itertools
import json
import re
import subprocess
import sys
from pathlib import Path

Events = list[tuple[str, dict[str, int]]]
Groups = list[str]


def output(*command: str | Path) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def as_perf_shows(file: Path) -> tuple[Events, Groups]:
    header = output("perf", "report", "--force", "--header-only", "-i", file)

    events = []
    for name, fields in re.findall(r"^# event : name = (.*?), (.*)", header, re.M):
        rate = "sample_freq" if " freq = 1" in fields else "sample_period"
        fields = fields.replace("{ sample_period, sample_freq }", rate)
        numbers = {key: int(n, 0) for key, n in re.findall(r"(\w+) = (\d\w*)", fields)}
        events.append((name, {key: n for key, n in numbers.items() if n}))
    return events, re.findall(r"^# group: \w*\{(.*)\}", header, re.M)


def as_decoded(tool: str, file: Path) -> tuple[Events, Groups]:
    decoded = json.loads(output(tool, "decode", "--json", file))["events"]
    events = []
    for event in decoded:
        # perf prints these as words.
        masks = ("sample_type", "read_format", "branch_sample_type")
        numbers = {key: int(str(n), 0) for key, n in event["attr"].items() if key not in masks}
        events.append((event["name"], {key: n for key, n in numbers.items() if n}))
    members = itertools.groupby(decoded, lambda event: int(event["leader"]))
    groups = [[event["name"] for event in group] for _, group in members]
    return events, [",".join(group) for group in groups if len(group) > 1]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tool")
    parser.add_argument("files", nargs="+", type=Path)
    args = parser.parse_args()
    failed = 0
    for file in args.files:
        expected, found = as_perf_shows(file), as_decoded(args.tool, file)
        if found != expected:
            print(f"{file}:\n  perf shows {expected}\n  we decode  {found}")
            failed += 1
    print(f"{len(args.files) - failed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
