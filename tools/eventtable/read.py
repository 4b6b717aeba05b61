"""Walks tools/perf/pmu-events/arch."""

import json
from collections import Counter
from pathlib import Path
from typing import TypeVar

from .event import Json, convert, number, pmu_of, prose
from .metric import convert_metric, metric_names
from .model import Catalogue, CpuPattern, Event, InputError, Metric, Model
from .patterns import simplify
from .scripts import generated_files

Entry = TypeVar("Entry", Event, Metric)

# Not CPUs: perf's own software events, and its test data.
SKIPPED_FOLDERS = {"common", "test"}
VENDORS = {
    "GenuineIntel": "Intel",
    "AuthenticAMD": "AMD",
    "HygonGenuine": "Hygon",
    "powerpc": "IBM",
    "s390": "IBM",
}


def find_arch_folder(path: Path) -> Path:
    for folder in (path / "tools/perf/pmu-events/arch", path / "arch", path):
        if any(folder.glob("*/mapfile.csv")):
            return folder
    raise InputError(f"{path} holds no ARCH/mapfile.csv; give tools/perf/pmu-events/arch")


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: not UTF-8: {error}") from error


def json_files(folder: Path) -> dict[Path, str]:
    return {path: read_text(path) for path in folder.glob("*.json")}


def parse_json(path: Path, text: str) -> object:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"{path}:{error.lineno}: {error.msg}") from error


def describes_groups(path: Path) -> bool:
    return path.name.endswith("metricgroups.json")


def read_entries(files: dict[Path, str]) -> list[tuple[Path, Json]]:
    entries: list[tuple[Path, Json]] = []
    for path in sorted(files):
        if describes_groups(path):
            continue
        content = parse_json(path, files[path])
        if not isinstance(content, list) or not all(isinstance(e, dict) for e in content):
            raise InputError(f"{path}: expected a list of objects")
        entries += [(path, entry) for entry in content]
    return entries


def read_group_descriptions(files: dict[Path, str]) -> dict[str, str]:
    descriptions: dict[str, str] = {}
    for path in filter(describes_groups, sorted(files)):
        content = parse_json(path, files[path])
        if not isinstance(content, dict):
            raise InputError(f"{path}: expected an object")
        descriptions |= {name: prose(content, name) for name in content}
    return descriptions


class ArchReader:
    def __init__(self, folder: Path, catalogue: Catalogue) -> None:
        self.folder = folder
        self.arch = folder.name
        self.catalogue = catalogue
        self.standard = {
            str(entry.get("EventName") or entry.get("MetricName")).lower(): entry
            for _, entry in read_entries(json_files(folder))
        }

    def with_standard(self, entry: Json) -> Json:
        if "ArchStdEvent" not in entry:
            return entry
        base = self.standard.get(entry["ArchStdEvent"].lower())
        if base is None:
            raise ValueError(f"no standard event {entry['ArchStdEvent']}")
        return base | entry

    def read_into(self, model: Model, folder: Path) -> None:
        problems: Counter[str] = Counter()
        files = json_files(folder) | generated_files(folder, self.folder.parent)
        model.metric_groups |= read_group_descriptions(files)
        for path, written in read_entries(files):
            try:
                entry = self.with_standard(written)
                if "CountersNumGeneric" in entry:
                    pmu = pmu_of(entry["Unit"], self.arch)
                    model.general_counters[pmu] = number(entry["CountersNumGeneric"])
                elif "EventName" in entry:
                    event = convert(entry, self.arch, path.stem.replace("-", " "))
                    model.events.append(event)
                    if event.problem:
                        problems[f"{path}: {event.problem}"] += 1
                else:
                    self.catalogue.metric_names |= metric_names(entry)
                if "MetricName" in entry and "MetricExpr" in entry:
                    model.metrics.append(convert_metric(entry, self.arch))
            except (ValueError, TypeError, KeyError, AttributeError) as error:
                raise InputError(f"{path}: {error!r} in {json.dumps(written)[:200]}") from error
        self.catalogue.problems += [f"{p}; {n} event(s) disabled" for p, n in problems.items()]

    def add_model(self, folder_name: str, expression: str) -> int:
        maker, _, name = folder_name.rpartition("/")
        vendor = VENDORS.get(expression.split("-")[0]) or VENDORS.get(self.arch) or maker.title()
        model = Model(name, vendor)
        self.read_into(model, self.folder / folder_name)
        count_counters(model)
        self.catalogue.models.append(model)
        return len(self.catalogue.models) - 1

    def read(self) -> None:
        mapfile = self.folder / "mapfile.csv"
        models: dict[str, int] = {}
        for line_number, line in enumerate(read_text(mapfile).splitlines(), 1):
            if not line.strip() or line.startswith(("#", "Family-model")):
                continue
            try:
                expression, _, name = (cell.strip() for cell in line.split(",")[:3])
                patterns = simplify(expression)
            except ValueError as error:
                raise InputError(f"{mapfile}:{line_number}: {error}") from error
            if not (self.folder / name).is_dir():
                raise InputError(f"{mapfile}:{line_number}: there is no folder {name}")
            if name not in models:
                models[name] = self.add_model(name, expression)
            self.catalogue.cpus += [CpuPattern(self.arch, p, models[name]) for p in patterns]
        for folder in sorted(self.folder.rglob("sys")):
            self.read_into(self.catalogue.models[0], folder)


def count_counters(model: Model) -> None:
    """counter.json may be absent, or give one figure for two core types: events say more."""
    highest: dict[str, int] = {}
    for event in model.events:
        highest[event.pmu] = max(highest.get(event.pmu, 0), event.general_counters.bit_length())
    stated = model.general_counters
    model.general_counters = {pmu: max(n, stated.get(pmu, 0)) for pmu, n in highest.items()}


def without_repeats(entries: list[Entry]) -> list[Entry]:
    first = {(entry.name, entry.pmu, entry.compat): entry for entry in reversed(entries)}
    return [first[key] for key in sorted(first)]


def read_common_metrics(root: Path, catalogue: Catalogue) -> None:
    for _, entry in read_entries(json_files(root / "common/common")):
        if "MetricName" in entry and "MetricExpr" in entry:
            catalogue.models[0].metrics.append(convert_metric(entry, "common"))
            catalogue.metric_names |= metric_names(entry)


def read_catalogue(root: Path) -> Catalogue:
    catalogue = Catalogue()
    for mapfile in sorted(root.glob("*/mapfile.csv")):
        if mapfile.parent.name not in SKIPPED_FOLDERS:
            ArchReader(mapfile.parent, catalogue).read()
    read_common_metrics(root, catalogue)
    for model in catalogue.models:
        model.events = without_repeats(model.events)
        model.metrics = without_repeats(model.metrics)
    return catalogue
