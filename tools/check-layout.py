#!/usr/bin/env python3
"""Check that the C sources keep to the layout in docs/contributing.md.

Run it at the top of the tree, with the library's folders in the order of the stages.
"""

import argparse
import graphlib
import re
import sys
from collections.abc import Iterator
from pathlib import Path

PUBLIC_HEADER = Path("include/perf-parse-event.h")
CLIENTS = ("cli", "perf", "web", "examples")
GENERATED = {
    "grammar.h": Path("parse/grammar.y"),
    "formula-grammar.h": Path("metric/language/formula-grammar.y"),
}
INCLUDE = re.compile(r'^\s*#\s*include\s*"([^"]+)"', re.MULTILINE)
DECLARED = re.compile(r"^PPE_API [^(;]*?(\w+)\(", re.MULTILINE)
DEFINED = re.compile(r"^(?!static)\w[^(;={\n]*?(\w+)\([^;{]*\)\n\{", re.MULTILINE)
CALLED = re.compile(r"(\w+)\(")
COMMENT_OR_STRING = re.compile(r'/\*.*?\*/|"(?:\\.|[^"\\\n])*"', re.DOTALL)
MOST_LINES = 600


def sources(folders: list[str]) -> list[Path]:
    return sorted(path for folder in folders for path in Path(folder).rglob("*.[chly]"))


def includes(source: Path) -> Iterator[Path]:
    """The tree's own files that it includes, less the public header."""
    for name in INCLUDE.findall(source.read_text()):
        places = [source.parent / name, GENERATED.get(name, Path(name))]
        found = next((place for place in places if place.is_file()), None)
        if found and found.name != PUBLIC_HEADER.name:
            yield found.resolve().relative_to(Path.cwd())


def is_of_one_driver(header: Path) -> bool:
    return Path("driver") in header.parent.parents and header.parts[1] != "core"


def order_faults(stages: list[str]) -> Iterator[str]:
    for position, folder in enumerate(stages):
        for source in sources([folder]):
            for header in includes(source):
                if header.parts[0] not in stages[: position + 1]:
                    yield f"{source}: includes {header}, whose folder does not come before its own"
                elif folder != "driver" and is_of_one_driver(header):
                    yield f"{source}: includes {header}; ask a driver through its operations"


def client_faults() -> Iterator[str]:
    for source in sources(list(CLIENTS)):
        for header in includes(source):
            if header.parts[0] != source.parts[0]:
                yield f"{source}: includes {header}, and may use only the public header"


def cycle_in(uses: dict[Path, set[Path]], kind: str) -> Iterator[str]:
    try:
        graphlib.TopologicalSorter(uses).prepare()
    except graphlib.CycleError as error:
        yield f"{kind} cycle: " + " -> ".join(map(str, reversed(error.args[1])))


def call_faults(folders: list[str]) -> Iterator[str]:
    """Files share headers, so includes alone would not show that two of them call each other."""
    texts = {path: path.read_text() for path in sources(folders) if path.suffix == ".c"}
    public = DECLARED.findall(PUBLIC_HEADER.read_text())
    homes = {
        name: path
        for path, text in texts.items()
        for name in DEFINED.findall(text)
        if name not in public
    }
    uses = {
        path: {
            homes[name] for name in CALLED.findall(COMMENT_OR_STRING.sub("", text)) if name in homes
        }
        - {path}
        for path, text in texts.items()
    }
    return cycle_in(uses, "call")


def length_faults(folders: list[str]) -> Iterator[str]:
    for source in sources(folders):
        if (lines := source.read_text().count("\n")) > MOST_LINES:
            yield f"{source}: has {lines} lines, and so probably more than one job"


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
        *cycle_in({path: set(includes(path)) for path in sources([*stages, *CLIENTS])}, "include"),
        *call_faults(stages),
        *call_faults(["cli"]),
        *length_faults([*stages, *CLIENTS]),
        *public_faults(stages),
    ]
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
