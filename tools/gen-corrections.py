#!/usr/bin/env python3
"""Write eventtable/intel-corrections.tsv: the bits of Intel's events that kernel trees lack."""

import argparse
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parent))

from eventtable.corrections import DATA, Correction  # noqa: E402
from eventtable.merge import fields_of, shared_events, shared_models  # noqa: E402
from eventtable.model import Catalogue, InputError  # noqa: E402
from eventtable.sources import import_each  # noqa: E402

# What the kernel's copy makes of a field: it drops UMaskExt and ExtSel, and misplaces Filter1.
KNOWN_FAULTS: dict[str, Callable[[int], int]] = {
    "umask": lambda right: right & 0xFF,
    "event": lambda right: right & 0xFF,
    "config1": lambda right: right >> 32,
}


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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("perfmon", type=Path, help="a checkout of Intel's perfmon")
    parser.add_argument("kernels", type=Path, nargs="+", help="kernel trees")
    args = parser.parse_args()
    try:
        write_corrections(args.kernels, *import_each([args.perfmon], False))
    except InputError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
