#!/usr/bin/env python3
"""Check that the C sources keep to the layout in docs/architecture.md.

Run it at the top of the tree, with the library's folders in the order of the stages.
"""

import argparse
import graphlib
import re
import sys
from collections.abc import Iterator
from pathlib import Path

PUBLIC_HEADER = Path("include/perf-parse-event.h")
CLIENTS = ("cli", "perf", "examples")
GENERATED = {
    "grammar.h": Path("parse/grammar.y"),
    "formula-grammar.h": Path("metric/language/formula-grammar.y"),
}
INCLUDE = re.compile(r'^\s*#\s*include\s*"([^"]+)"', re.MULTILINE)
DECLARED = re.compile(r"^PPE_API [^(;]*?(\w+)\(", re.MULTILINE)
DEFINED = re.compile(r"^\w[^(;={]*?(\w+)\([^;{]*\)\n\{", re.MULTILINE)


def sources(folders: list[str]) -> list[Path]:
    return sorted(path for folder in folders for path in Path(folder).rglob("*.[chly]"))


def includes(source: Path) -> Iterator[Path]:
    """The tree's own files that it includes, less the public header."""
    for name in INCLUDE.findall(source.read_text()):
        places = [source.parent / name, GENERATED.get(name, Path(name))]
        found = next((place for place in places if place.is_file()), None)
        if found and found.name != PUBLIC_HEADER.name:
            yield found.resolve().relative_to(Path.cwd())


def order_faults(stages: list[str]) -> Iterator[str]:
    for position, folder in enumerate(stages):
        for source in sources([folder]):
            for header in includes(source):
                if header.parts[0] not in stages[: position + 1]:
                    yield f"{source}: includes {header}, whose folder does not come before its own"
                elif folder != "driver" and Path("driver") in header.parent.parents:
                    yield f"{source}: includes {header}; ask a driver through its operations"


def client_faults() -> Iterator[str]:
    for source in sources(list(CLIENTS)):
        for header in includes(source):
            if header.parts[0] != source.parts[0]:
                yield f"{source}: includes {header}, and may use only the public header"


def cycle_faults(folders: list[str]) -> Iterator[str]:
    """A source file and its header count as one, so two files may not call each other."""
    uses: dict[Path, list[Path]] = {}
    for source in sources(folders):
        own = source.with_suffix("")
        used = (header.with_suffix("") for header in includes(source))
        uses.setdefault(own, []).extend(other for other in used if other != own)
    try:
        graphlib.TopologicalSorter(uses).prepare()
    except graphlib.CycleError as error:
        yield "include cycle: " + " -> ".join(map(str, reversed(error.args[1])))


def public_faults(stages: list[str]) -> Iterator[str]:
    public = set(DECLARED.findall(PUBLIC_HEADER.read_text()))
    for source in sources([folder for folder in stages if folder != "lib"]):
        for name in sorted(public.intersection(DEFINED.findall(source.read_text()))):
            yield f"{source}: defines the public function {name}, which belongs in lib/"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stages", metavar="FOLDER", nargs="+")
    stages: list[str] = parser.parse_args().stages
    if not PUBLIC_HEADER.is_file():
        parser.error(f"there is no {PUBLIC_HEADER} here")
    faults = [
        *order_faults(stages),
        *client_faults(),
        *cycle_faults([*stages, *CLIENTS]),
        *public_faults(stages),
    ]
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
