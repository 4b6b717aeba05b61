"""Tells what kind of source a path is, and hands it to that importer."""

import sys
from collections.abc import Callable
from functools import partial, reduce
from itertools import groupby
from pathlib import Path

from .apple import chip_of, read_kpep
from .corrections import corrected
from .kernel import arch_folder_in, read_kernel_tree
from .merge import merge
from .model import Catalogue, InputError
from .perfmon import is_perfmon, read_perfmon
from .table import is_table, read_table
from .telemetry import is_telemetry, read_telemetry, revision_of

Source = tuple[Callable[[Path], Catalogue], Path]
KINDS = (
    "a kernel tree, Intel's perfmon folder with its mapfile.csv, Arm's telemetry JSON, "
    "a kpep .plist of macOS, or a table"
)


def sources_in_folder(folder: Path, run_scripts: bool) -> list[Source]:
    if is_perfmon(folder):
        return [(read_perfmon, folder)]
    if arch := arch_folder_in(folder):
        return [(partial(read_kernel_tree, named=folder, run_scripts=run_scripts), arch)]
    # Arm's repository keeps its CPUs here, apart from its interconnects.
    cpus = next(folder.glob("data/pmu/cpu"), None)
    files = sorted(cpus.rglob("*.json") if cpus else folder.glob("*.json"))
    databases = sorted(folder.glob("*.plist"))
    found: list[Source] = [
        *((read_telemetry, path) for path in files if is_telemetry(path)),
        *((read_kpep, path) for path in databases if chip_of(path)),
    ]
    used = {path for _, path in found}
    for path in files + databases if found else []:
        if path not in used:
            why = "its chip is not known" if path in databases else "it describes no Arm core"
            print(f"gen-events.py: skipped {path}: {why}", file=sys.stderr)
    return found


def sources_in(path: Path, run_scripts: bool) -> list[Source]:
    found: list[Source] = []
    if path.is_dir():
        found = sources_in_folder(path, run_scripts)
    elif not path.is_file():
        raise InputError(f"{path}: there is no such file or folder")
    elif is_table(path):
        found = [(read_table, path)]
    elif path.suffix.lower() == ".plist":
        found = [(read_kpep, path)]
    elif path.suffix.lower() == ".json" and is_telemetry(path):
        found = [(read_telemetry, path)]
    if not found:
        raise InputError(f"{path} is none of these: {KINDS}")
    return found


def import_each(paths: list[Path], run_scripts: bool) -> list[Catalogue]:
    """As the sources have it, with no correction."""
    ordered: list[Source] = []
    sources = [source for path in paths for source in sources_in(path, run_scripts)]
    for importer, run in groupby(sources, key=lambda source: source[0]):
        alike = list(run)
        # The file of a core's first revision must not hide that of a later one.
        if importer is read_telemetry:
            alike.sort(key=lambda source: revision_of(source[1]))
        ordered += alike
    return [importer(path) for importer, path in ordered]


def read_sources(paths: list[Path], run_scripts: bool, correct: bool = True) -> Catalogue:
    catalogues = import_each(paths, run_scripts)
    return reduce(merge, map(corrected, catalogues) if correct else catalogues)
