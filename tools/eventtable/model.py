"""What is read from the sources and written to the table."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar


class InputError(Exception):
    """A source cannot be turned into a table. The message names the file."""


@dataclass(frozen=True)
class Event:
    name: str
    pmu: str
    settings: tuple[tuple[str, int], ...] = ()
    summary: str = ""
    details: str = ""
    topic: str = ""
    scale: float = 1.0
    unit: str = ""
    period: int = 0
    general_counters: int = 0  # a bit for each that may count it; 0 if not stated
    extra_registers: int = 0  # how many MSRs can hold its config1
    fixed_only: bool = False
    per_package: bool = False
    deprecated: bool = False
    precise_only: bool = False  # the vendor defines it only for PEBS
    corrected: bool = False  # by corrections.py
    compat: tuple[str, ...] = ()  # identifier patterns, for a system PMU's event
    problem: str = ""  # why it must not be used


@dataclass(frozen=True)
class Metric:
    name: str
    formula: str
    groups: tuple[str, ...] = ()
    threshold: str = ""
    scale_unit: str = ""
    constraint: str = ""
    aggregation: str = ""  # what a '?' in the formula runs over
    pmu: str = ""  # empty for any core PMU
    compat: tuple[str, ...] = ()
    summary: str = ""
    details: str = ""


Entry = TypeVar("Entry", Event, Metric)


def without_repeats(entries: list[Entry]) -> list[Entry]:
    first = {(entry.name, entry.pmu, entry.compat): entry for entry in reversed(entries)}
    return [first[key] for key in sorted(first)]


@dataclass
class Model:
    name: str
    vendor: str
    events: list[Event] = field(default_factory=list)
    general_counters: dict[str, int] = field(default_factory=dict)  # by PMU
    metrics: list[Metric] = field(default_factory=list)
    metric_groups: dict[str, str] = field(default_factory=dict)  # their descriptions

    def settled(self) -> "Model":
        """Itself, with the first entry of each name, in order."""
        self.events, self.metrics = without_repeats(self.events), without_repeats(self.metrics)
        return self

    def count_counters(self) -> None:
        """counter.json may be absent, or give one figure for two core types: events say more."""
        highest: dict[str, int] = {}
        for event in self.events:
            highest[event.pmu] = max(highest.get(event.pmu, 0), event.general_counters.bit_length())
        stated = self.general_counters
        self.general_counters = {pmu: max(n, stated.get(pmu, 0)) for pmu, n in highest.items()}


@dataclass(frozen=True)
class CpuPattern:
    arch: str
    pattern: str
    model: int


@dataclass
class Catalogue:
    # Model 0 holds the system PMUs' events, which go by identifier and not by CPU.
    # It also holds their metrics, and those that perf has for every CPU.
    models: list[Model] = field(default_factory=lambda: [Model("system", "")])
    cpus: list[CpuPattern] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    metric_names: set[str] = field(default_factory=set)  # of metrics and their groups
    sources: list[str] = field(default_factory=list)  # what it was made from, in words

    def add_model(self, model: Model) -> int:
        model.count_counters()
        self.models.append(model.settled())
        return len(self.models) - 1

    def note_problems(self, path: Path, events: list[Event]) -> None:
        for problem, count in Counter(e.problem for e in events if e.problem).items():
            self.problems.append(f"{path}: {problem}; {count} event(s) disabled")


def midr(implementer: int, part: int, variant: int = 0, revision: int = 0) -> str:
    """The pattern for an Arm core, from this revision on."""
    return f"{implementer << 24 | variant << 20 | 0xF << 16 | part << 4 | revision:#018x}"
