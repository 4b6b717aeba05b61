#!/usr/bin/env python3
"""Compare the encodings in vendors' own files with a kernel tree's, for the CPUs that both have.

Each source goes through its importer, and the kernel's through our corrections. The vendors' are
then laid over it, as `gen-events.py --extend` does. Any event that this changes is a failure.
"""

import argparse
import sys
from collections.abc import Callable, Iterator
from functools import reduce
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parent))

from eventtable.corrections import DATA, Correction  # noqa: E402
from eventtable.merge import event_key, merge, merge_events, model_beneath  # noqa: E402
from eventtable.model import Catalogue, Event, InputError, Model  # noqa: E402
from eventtable.sources import import_each, read_sources  # noqa: E402

# What the kernel's copy makes of a field: it drops UMaskExt and ExtSel, and misplaces Filter1.
KNOWN_FAULTS: dict[str, Callable[[int], int]] = {
    "umask": lambda right: right & 0xFF,
    "event": lambda right: right & 0xFF,
    "config1": lambda right: right >> 32,
}


def fields_of(event: Event) -> dict[str, int]:
    return {name: value for name, value in event.settings if value}


def meaning(event: Event) -> tuple[object, ...]:
    return event.pmu, fields_of(event), event.scale, event.unit, event.per_package, event.problem


def shared_models(kernel: Catalogue, vendors: Catalogue) -> list[tuple[Model, Model]]:
    pairs = {
        (below, row.model)
        for row in vendors.cpus
        if (below := model_beneath(kernel, row, vendors.models[row.model].name)) is not None
    }
    return [(kernel.models[a], vendors.models[b]) for a, b in sorted(pairs)]


def shared_events(old: Model, new: Model) -> list[tuple[Event, Event]]:
    """Each of the kernel's events that the vendor has too, and what it becomes."""
    merged = {event_key(event): event for event in merge_events(old.events, new.events)}
    in_both = set(map(event_key, new.events))
    return [(event, merged[key]) for event in old.events if (key := event_key(event)) in in_both]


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


def lost_bits(kernel: Catalogue, vendors: Catalogue) -> Iterator[Correction]:
    for old, new in shared_models(kernel, vendors):
        for before, after in shared_events(old, new):
            theirs, ours = fields_of(before), fields_of(after)
            for field, fault in KNOWN_FAULTS.items():
                wrong, right = theirs.get(field, 0), ours.get(field, 0)
                if wrong == fault(right) != right and theirs | {field: right} == ours:
                    yield Correction(old.name, before.pmu, before.name, field, wrong, right)


def write_corrections(kernels: list[Path], vendors: Catalogue) -> None:
    found = {lost for kernel in import_each(kernels, False) for lost in lost_bits(kernel, vendors)}
    comments = [line for line in DATA.read_text().splitlines() if line.startswith("#")]
    rows = ["\t".join([*lost[:4], hex(lost.wrong), hex(lost.right)]) for lost in sorted(found)]
    DATA.write_text("".join(f"{line}\n" for line in comments + rows))
    print(f"{DATA}: {len(rows)} corrections")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kernel", type=Path, help="a kernel tree or a table")
    parser.add_argument("vendors", type=Path, nargs="+")
    parser.add_argument(
        "--write-corrections",
        metavar="OTHER_TREE",
        type=Path,
        nargs="*",
        help=f"make {DATA.name} again, from the kernel tree and from any others",
    )
    args = parser.parse_args()
    try:
        vendors = reduce(merge, import_each(args.vendors, False))
        if args.write_corrections is None:
            return compare(read_sources([args.kernel], False), vendors)
        write_corrections([args.kernel, *args.write_corrections], vendors)
    except InputError as error:
        sys.exit(str(error))
    return 0


if __name__ == "__main__":
    sys.exit(main())
