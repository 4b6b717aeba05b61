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
from eventtable.table import is_table  # noqa: E402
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


def own_tables() -> list[Path]:
    """Where the library looks before the installed table: table_path() in lib/machine.c."""
    data = Path(os.environ.get("XDG_DATA_HOME", ""))
    data = data if data.is_absolute() else Path.home() / ".local/share"
    return [folder / "perf-parse-event/events.ppe" for folder in (data, Path("/etc"))]


def table_in_use() -> list[Path]:
    """An installed generator lies beside the installed table. With none, nothing is kept."""
    places = [*own_tables(), HERE / "events.ppe", HERE.parent / "build/events.ppe"]
    return [path for path in places if os.path.isfile(path)][:1]


def check_output(path: Path) -> None:
    if path.exists() and not (path.is_file() and (is_table(path) or not path.stat().st_size)):
        raise InputError(f"{path} exists and is not a table, so it is left as it is")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "sources", metavar="SOURCE", type=Path, nargs="+", help=f"{KINDS}; a later one wins"
    )
    parser.add_argument("--extend", action="store_true", help="start from the table that is in use")
    parser.add_argument(
        "-o",
        "--output",
        metavar="TABLE",
        type=Path,
        help="without this, --extend is implied and your own default table is written",
    )
    parser.add_argument("--no-scripts", action="store_true", help="run no script of a kernel tree")
    parser.add_argument(
        "--no-corrections", action="store_true", help="keep the wrong encodings that stock perf has"
    )
    parser.add_argument("--strict", action="store_true", help="fail if an event has to be disabled")
    args = parser.parse_args()
    output = args.output or own_tables()[0]
    try:
        check_output(output)
        earlier = table_in_use() if args.extend or not args.output else []
        catalogue = read_sources(
            earlier + args.sources, not args.no_scripts, not args.no_corrections
        )
        for problem in catalogue.problems:
            print(f"gen-events.py: warning: {problem}", file=sys.stderr)
        if args.strict and catalogue.problems:
            raise InputError("not writing a table with disabled events (--strict)")
        if output in own_tables():
            output.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(output.resolve(), build_table(catalogue))
    except (InputError, OSError) as error:
        print(f"gen-events.py: error: {error}", file=sys.stderr)
        return 1
    events = sum(len(model.events) for model in catalogue.models)
    metrics = sum(len(model.metrics) for model in catalogue.models)
    cpus = len(catalogue.models) - 1
    print(f"{output}: {events} events and {metrics} metrics for {cpus} CPU models")
    return 0


if __name__ == "__main__":
    sys.exit(main())
