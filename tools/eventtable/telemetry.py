"""Imports the events and metrics of a CPU from a file of Arm's Telemetry Solution."""

import re
from pathlib import Path

from .event import Json, convert, number, prose
from .files import blaming, parse_json
from .metric import convert_metric, metric_names
from .model import Catalogue, CpuPattern, Model, midr


def load(path: Path) -> Json:
    content = parse_json(path, path.read_bytes())
    return content if isinstance(content, dict) else {}


def is_telemetry(path: Path) -> bool:
    return "product_configuration" in load(path)


def revision_of(path: Path) -> tuple[int, int]:
    with blaming(path, "product_configuration"):
        product = load(path)["product_configuration"]
        return number(product["major_revision"]), number(product["minor_revision"])


def groups_with(groups: Json, key: str, name: str) -> list[str]:
    return [group for group, about in groups.items() if name in about[key]]


def read_events(content: Json, model: Model) -> None:
    topics = content.get("groups", {}).get("function", {})
    for name, about in content["events"].items():
        entry = {
            "EventName": name,
            "EventCode": about["code"],
            "BriefDescription": about.get("title", ""),
            "PublicDescription": about.get("description", ""),
        }
        topic = "".join(groups_with(topics, "events", name)[:1])
        model.events.append(convert(entry, "arm64", topic.lower().replace("_", " ")))


def read_metrics(content: Json, model: Model, catalogue: Catalogue) -> None:
    groups = content.get("groups", {}).get("metrics", {})
    # perf, and so its users, call Arm's Topdown_L1 TopdownL1.
    names = {group: group.replace("Topdown_L", "TopdownL") for group in groups}
    model.metric_groups = {names[g]: prose(about, "description") for g, about in groups.items()}
    for name, about in content.get("metrics", {}).items():
        entry = {
            "MetricName": name,
            "MetricExpr": about["formula"],
            "MetricGroup": ";".join(names[g] for g in groups_with(groups, "metrics", name)),
            "ScaleUnit": f"1{about.get('units', '')}",
            "BriefDescription": about.get("description", ""),
        }
        model.metrics.append(convert_metric(entry, "arm64"))
        catalogue.metric_names |= metric_names(entry)


def read_telemetry(path: Path) -> Catalogue:
    catalogue, content, revision = Catalogue(), load(path), revision_of(path)
    with blaming(path, "the telemetry specification"):
        product = content["product_configuration"]
        model = Model(product["product_name"].lower().replace(" ", "-"), "Arm")
        read_events(content, model)
        read_metrics(content, model, catalogue)
        # Arm puts the revision in a file's name where earlier ones differ.
        first = revision if re.search(r"r\d+p\d+", path.stem) else (0, 0)
        identity = midr(number(product["implementer"]), number(product["part_num"]), *first)
    catalogue.note_problems(path, model.events)
    catalogue.cpus = [CpuPattern("arm64", identity, catalogue.add_model(model))]
    catalogue.sources = [f"Arm telemetry: {product['product_name']} r{revision[0]}p{revision[1]}"]
    return catalogue
