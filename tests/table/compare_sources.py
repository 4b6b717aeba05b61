#!/usr/bin/env python3
"""Compare the encodings in vendors' own files with a kernel tree's, for the CPUs that both have.

Each source goes through its importer, and the kernel's through our corrections. The vendors' are
then laid over it, as `gen-events.py --extend` does. Any event that this changes is a failure.
"""

import argparse
import sys
from functools import reduce
from pathlib import Path

sys.dont_write_bytecode = True
sys.path[:0] = [str(Path(__file__).resolve().parents[2] / path) for path in ("tests", "tools")]

from eventtable.merge import fields_of, merge, shared_events, shared_models  # noqa: E402
from eventtable.model import Catalogue, Event, InputError  # noqa: E402
from eventtable.sources import import_each, read_sources  # noqa: E402


def meaning(event: Event) -> tuple[object, ...]:
    return event.pmu, fields_of(event), event.scale, event.unit, event.per_package, event.problem


def compare(kernel: Catalogue, vendors: Catalogue) -> int:
    models = shared_models(kernel, vendors)
    shared = changed = 0
    for old, new in models:
        for before, after in shared_events(old, new):
            shared += 1
            if meaning(before) != meaning(after):
                changed += 1
                print(f"{old.name}/{before.name}: {meaning(before)} becomes {meaning(after)}")
    print(f"sources: {len(models)} models, {shared} events in both, {changed} changed")
    return int(bool(changed or not shared))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kernel", type=Path, help="a kernel tree or a table")
    parser.add_argument("vendors", type=Path, nargs="+")
    args = parser.parse_args()
    try:
        vendors = reduce(merge, import_each(args.vendors, False))
        return compare(read_sources([args.kernel], False), vendors)
    except InputError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    sys.exit(main())
