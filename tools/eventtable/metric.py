"""The meaning of each key of one metric's JSON object. The library parses the formulas."""

from .event import Json, descriptions, pmu_of, prose
from .model import Metric
from .patterns import simplify


def metric_names(entry: Json) -> set[str]:
    names = f"{entry.get('MetricName', '')};{entry.get('MetricGroup', '')}".split(";")
    return {name.strip().lower() for name in names if name.strip()}


def convert_metric(entry: Json, arch: str) -> Metric:
    summary, details = descriptions(entry)
    groups = (group.strip() for group in prose(entry, "MetricGroup").split(";"))
    return Metric(
        name=prose(entry, "MetricName"),
        formula=prose(entry, "MetricExpr"),
        groups=tuple(dict.fromkeys(filter(None, groups))),
        threshold=prose(entry, "MetricThreshold"),
        scale_unit=prose(entry, "ScaleUnit"),
        constraint=prose(entry, "MetricConstraint"),
        aggregation=prose(entry, "AggregationMode"),
        pmu=pmu_of(entry["Unit"], arch) if entry.get("Unit", "cpu") != "cpu" else "",
        compat=simplify(entry["Compat"]) if "Compat" in entry else (),
        summary=summary,
        details=details,
    )
