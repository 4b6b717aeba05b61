#!/usr/bin/env python3
"""Turn a kernel tree's vendor events and metrics into the table that perf-parse-event maps."""

import argparse
import os
import sys
import tempfile
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parent))

from eventtable.model import InputError  # noqa: E402
from eventtable.read import find_arch_folder, read_catalogue  # noqa: E402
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


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "source",
        metavar="PMU_EVENTS_DIR",
        type=Path,
        help="tools/perf/pmu-events/arch, its parent, or the kernel tree",
    )
    parser.add_argument("-o", "--output", metavar="TABLE", type=Path, required=True)
    parser.add_argument("--strict", action="store_true", help="fail if an event has to be disabled")
    args = parser.parse_args()
    try:
        catalogue = read_catalogue(find_arch_folder(args.source))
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
