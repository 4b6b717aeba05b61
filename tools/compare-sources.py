#!/usr/bin/env python3
"""Compare the encodings in vendors' own files with a kernel tree's, for the CPUs that both have.

    tools/compare-sources.py KERNEL_TREE_OR_TABLE VENDOR_SOURCE...

Each source goes through its importer. A difference fails, but for the one kind that is known.
"""

import sys
from dataclasses import replace
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parent))

from eventtable.merge import model_beneath  # noqa: E402
from eventtable.model import Catalogue, Event, InputError, Model  # noqa: E402
from eventtable.sources import read_sources  # noqa: E402


def encoding(event: Event) -> tuple[object, ...]:
    return event.pmu, {name: value for name, value in event.settings if value}, event.problem


def lost_its_extension(kernels: Event, vendors: Event) -> bool:
    """The kernel's copy of Intel's files lacks UMaskExt wherever UMask is 0.

    Linux 7.3 thus gives Panther Lake's far branches the encoding of all branches.
    """
    rest = tuple((name, value) for name, value in vendors.settings if name != "umask")
    umask = dict(vendors.settings).get("umask", 0)
    return not umask & 0xFF and encoding(kernels) == encoding(replace(vendors, settings=rest))


def compare(old: Model, new: Model) -> int:
    """Prints the differences, and returns how many are not explained."""
    known = {(event.name, event.pmu): event for event in old.events}
    by_name = {event.name: event for event in old.events if event.pmu.startswith("uncore")}
    pairs = [(known.get((e.name, e.pmu)) or by_name.get(e.name), e) for e in new.events]
    different = [(a, b) for a, b in pairs if a and encoding(a) != encoding(b)]
    unexplained = [(a, b) for a, b in different if not lost_its_extension(a, b)]
    for theirs, ours in unexplained:
        print(f"{old.name}/{ours.name}: kernel {encoding(theirs)}, vendor {encoding(ours)}")
    shared = sum(1 for theirs, _ in pairs if theirs)
    print(
        f"{old.name}: {len(pairs)} events, {shared} in both, {shared - len(different)} agree, "
        f"{len(different) - len(unexplained)} lack UMaskExt in the kernel, "
        f"{len(unexplained)} unexplained"
    )
    return len(unexplained) if shared else 1


def compare_all(kernel: Catalogue, vendors: Catalogue) -> int:
    pairs = {
        (below, row.model)
        for row in vendors.cpus
        if (below := model_beneath(kernel, row, vendors.models[row.model].name)) is not None
    }
    faults = sum(compare(kernel.models[a], vendors.models[b]) for a, b in sorted(pairs))
    return int(bool(faults or vendors.problems or not pairs))


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    try:
        paths = [Path(argument) for argument in sys.argv[1:]]
        sys.exit(compare_all(read_sources(paths[:1]), read_sources(paths[1:])))
    except InputError as error:
        sys.exit(str(error))
