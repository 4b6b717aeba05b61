"""Lays one source over another. For each CPU and name, the later source wins."""

import re
from dataclasses import replace

from .model import Catalogue, CpuPattern, Event, Model

MIDR_REVISION = 0xF0000F


def covers(row: CpuPattern, cpuid: str) -> bool:
    """As cpuid_matches() in pmu/table-model.c."""
    if row.arch == "arm64":
        listed, actual = int(row.pattern, 16), int(cpuid, 16)
        return not (listed ^ actual) & ~MIDR_REVISION and actual >= listed
    return bool(re.fullmatch(row.pattern + ("(-[^-]*)?" if row.arch == "x86" else ""), cpuid))


def example_of(pattern: str) -> str:
    first_of_each_set = re.sub(r"\[(.)[^]]*\]", r"\1", pattern)
    return re.sub(r"\\?.\*|\\", "", first_of_each_set)


def model_beneath(earlier: Catalogue, row: CpuPattern, name: str) -> int | None:
    """The earlier model for the same CPU. A row for all the rest of a family only guessed."""
    cpuid = example_of(row.pattern)
    same_arch = [other for other in earlier.cpus if other.arch == row.arch]
    if "*" in row.pattern:
        return next((o.model for o in same_arch if earlier.models[o.model].name == name), None)
    for other in same_arch:
        if covers(other, cpuid):
            is_sure = "*" not in other.pattern or earlier.models[other.model].name == name
            return other.model if is_sure else None
    return None


def event_key(event: Event) -> tuple[str, str, tuple[str, ...]]:
    """Sources may give an uncore event to different boxes, and it must not count on both."""
    return event.name, "uncore" if event.pmu.startswith("uncore_") else event.pmu, event.compat


def completed(event: Event, old: Event) -> Event:
    """Intel leaves a box's filter to the user, and gives no scale. The kernel's JSON adds both."""
    event = replace(event, summary=event.summary or old.summary, topic=event.topic or old.topic)
    unfiltered = {name: value for name, value in old.settings if not name.startswith("filter_")}
    if dict(event.settings) == unfiltered:
        event = replace(event, settings=old.settings)
    if dict(event.settings) == dict(old.settings):
        event = replace(event, corrected=old.corrected)
    if dict(event.settings) == dict(old.settings) and event.scale == 1 and not event.unit:
        event = replace(event, scale=old.scale, unit=old.unit)
    return event


def merge_events(earlier: list[Event], later: list[Event]) -> list[Event]:
    usable = {event_key(event): event for event in earlier if not event.problem}
    winners = []
    for event in later:
        old = usable.get(event_key(event))
        if not old:
            winners.append(event)
        elif not event.problem:
            winners.append(completed(event, old))
    replaced = set(map(event_key, winners))
    return winners + [event for event in earlier if event_key(event) not in replaced]


def merge_models(earlier: Model, later: Model) -> Model:
    return Model(
        name=earlier.name,
        vendor=earlier.vendor,
        events=merge_events(earlier.events, later.events),
        general_counters=earlier.general_counters | later.general_counters,
        metrics=later.metrics + earlier.metrics,
        metric_groups=earlier.metric_groups | later.metric_groups,
    ).settled()


def merge(earlier: Catalogue, later: Catalogue) -> Catalogue:
    merged = Catalogue(
        models=[merge_models(earlier.models[0], later.models[0])],
        problems=earlier.problems + later.problems,
        metric_names=earlier.metric_names | later.metric_names,
        sources=list(dict.fromkeys(earlier.sources + later.sources)),
    )
    numbers: dict[tuple[int | None, int | None], int] = {}

    def add_row(row: CpuPattern, below: int | None, above: int | None) -> None:
        if (below, above) not in numbers:
            old = [] if below is None else [earlier.models[below]]
            new = [] if above is None else [later.models[above]]
            model = merge_models(old[0], new[0]) if old and new else (old + new)[0]
            numbers[below, above] = merged.add_model(model)
        merged.cpus.append(replace(row, model=numbers[below, above]))

    # The library takes the first row that matches.
    for row in later.cpus:
        for cpu in split_by_cpu(row):
            add_row(cpu, model_beneath(earlier, cpu, later.models[row.model].name), row.model)
    taken = {(row.arch, row.pattern) for row in merged.cpus}
    for row in earlier.cpus:
        if any((cpu.arch, cpu.pattern) not in taken for cpu in split_by_cpu(row)):
            add_row(row, row.model, None)
    return merged


def split_by_cpu(row: CpuPattern) -> list[CpuPattern]:
    """Sources group CPUs differently: one has 7[DE] where another has 7D and 7E."""
    match = re.fullmatch(r"([^[*]*)\[(\w+)\]", row.pattern)
    return [replace(row, pattern=match[1] + last) for last in match[2]] if match else [row]


def shared_models(kernel: Catalogue, vendors: Catalogue) -> list[tuple[Model, Model]]:
    pairs = {
        (below, row.model)
        for row in vendors.cpus
        if (below := model_beneath(kernel, row, vendors.models[row.model].name)) is not None
    }
    return [(kernel.models[a], vendors.models[b]) for a, b in sorted(pairs)]


def shared_events(old: Model, new: Model) -> list[tuple[Event, Event]]:
    """Each of the kernel's events that the vendor has too, and what it becomes."""
    merged = {event_key(event): event for event in merge_events(old.events, new.events)}
    in_both = set(map(event_key, new.events))
    return [(event, merged[key]) for event in old.events if (key := event_key(event)) in in_both]


def fields_of(event: Event) -> dict[str, int]:
    return {name: value for name, value in event.settings if value}
