#!/usr/bin/env python3
"""Make the table of vendor events and metrics that perf-parse-event maps."""

import argparse
import os
import sys
import tempfile
from pathlib import Path

sys.dont_write_bytecode = True
HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE))

from eventtable.model import InputError  # noqa: E402
from eventtable.sources import KINDS, read_sources  # noqa: E402
from eventtable.write import build_table  # noqa: E402


def write_atomically(path: Path, content: bytes) -> None:
    """A reader that has the old table mapped keeps it whole."""
    descriptor, temporary = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(descriptor)
        os.chmod(temporary, 0o644)
        os.replace(temporary, path)
    except BaseException:
        os.unlink(temporary)
        raise


def default_table() -> list[Path]:
    """An installed generator lies beside it. Without one, there is nothing to keep."""
    return [
        path for path in (HERE / "events.ppe", HERE.parent / "build/events.ppe") if path.is_file()
    ][:1]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "sources", metavar="SOURCE", type=Path, nargs="+", help=f"{KINDS}; a later one wins"
    )
    parser.add_argument(
        "--extend", action="store_true", help="start from the table that was installed or built"
    )
    parser.add_argument("-o", "--output", metavar="TABLE", type=Path, required=True)
    parser.add_argument("--strict", action="store_true", help="fail if an event has to be disabled")
    args = parser.parse_args()
    try:
        catalogue = read_sources((default_table() if args.extend else []) + args.sources)
        for problem in catalogue.problems:
            print(f"gen-events.py: warning: {problem}", file=sys.stderr)
        if args.strict and catalogue.problems:
            raise InputError("not writing a table with disabled events (--strict)")
        write_atomically(args.output, build_table(catalogue))
    except (InputError, OSError) as error:
        print(f"gen-events.py: error: {error}", file=sys.stderr)
        return 1
    events = sum(len(model.events) for model in catalogue.models)
    metrics = sum(len(model.metrics) for model in catalogue.models)
    cpus = len(catalogue.models) - 1
    print(f"{args.output}: {events} events and {metrics} metrics for {cpus} CPU models")
    return 0


if __name__ == "__main__":
    sys.exit(main())
