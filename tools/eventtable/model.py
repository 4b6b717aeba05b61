"""What is read from the JSON and written to the table."""

from dataclasses import dataclass, field


class InputError(Exception):
    """The JSON cannot be turned into a table. The message names the file."""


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


@dataclass
class Model:
    name: str
    vendor: str
    events: list[Event] = field(default_factory=list)
    general_counters: dict[str, int] = field(default_factory=dict)  # by PMU
    metrics: list[Metric] = field(default_factory=list)
    metric_groups: dict[str, str] = field(default_factory=dict)  # their descriptions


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
