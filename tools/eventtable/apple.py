"""Imports the events of Apple's cores: from a kpep database of macOS, or from Linux's driver."""

import plistlib
import re
from pathlib import Path
from typing import NamedTuple
from xml.parsers.expat import ExpatError

from .event import Json, convert
from .files import blaming, read_text
from .model import Catalogue, CpuPattern, Event, InputError, Model, midr

APPLE = 0x61
DRIVER = "drivers/perf/apple_m1_cpu_pmu.c"
# What the two fixed counters count, where the database does not say.
FIXED_COUNTERS = {0: "CORE_ACTIVE_CYCLE", 1: "INST_ALL"}


class Chip(NamedTuple):
    model: str
    databases: tuple[str, ...]  # macOS knows one by a name, and by the chip's hw.cpufamily
    parts: tuple[int, ...]  # of its MIDRs


M1 = Chip("apple-m1", ("a14", "1b588bb3"), (0x20, 0x21, 0x22, 0x23, 0x24, 0x25, 0x28, 0x29))
M2 = Chip("apple-m2", ("a15", "da33d83d"), (0x30, 0x31, 0x32, 0x33, 0x34, 0x35, 0x38, 0x39))
CHIPS = (
    M1,
    M2,
    Chip("apple-m3", ("as1", "fa33415e"), (0x42, 0x43)),
    Chip("apple-m3-pro", ("as3", "5f4dea93", "72015832"), (0x44, 0x45, 0x48, 0x49)),
    Chip("apple-m4", ("as4", "6f5129ac"), (0x52, 0x53)),
)


def add_chip(catalogue: Catalogue, chip: Chip, events: list[Event]) -> None:
    model = catalogue.add_model(Model(chip.model, "Apple", events))
    catalogue.cpus += [CpuPattern("arm64", midr(APPLE, part), model) for part in chip.parts]


def add_driver_events(tree: Path, catalogue: Catalogue) -> None:
    """The driver has one list for both chips, in which it calls some numbers UNKNOWN."""
    if not (tree / DRIVER).is_file():
        return
    found = re.findall(r"^\s*M1_PMU_PERFCTR_(\w+)\s*=\s*(0x\w+)", read_text(tree / DRIVER), re.M)
    events = [
        convert({"EventName": name, "EventCode": code}, "arm64", "")
        for name, code in found
        if not name.startswith("UNKNOWN")
    ]
    for chip in (M1, M2) if events else ():
        add_chip(catalogue, chip, list(events))


def load(path: Path) -> Json:
    try:
        return dict(plistlib.loads(path.read_bytes()))
    except (ValueError, TypeError, ExpatError, AttributeError, IndexError) as error:
        raise InputError(f"{path}: not a property list: {error}") from error


def chip_of(path: Path) -> Chip | None:
    content = load(path)
    with blaming(path, "the kpep database"):
        for name in content.get("name", ""), content.get("id", ""), path.stem, path.resolve().stem:
            for chip in CHIPS:
                if name.lower().rpartition("_")[2] in chip.databases:
                    return chip
    return None


def convert_event(name: str, events: Json) -> Event:
    about = counted = events[name]
    if "number" not in about:
        same = about.get("fallback") or FIXED_COUNTERS.get(about.get("fixed_counter"), "")
        counted = events.get(same, {})
    if "number" not in counted:
        return Event(name.lower(), "default_core", problem="its fixed counter has no event number")
    entry = {"EventName": name, "EventCode": counted["number"]}
    return convert(entry | {"BriefDescription": about.get("description", "")}, "arm64", "")


def read_kpep(path: Path) -> Catalogue:
    catalogue, chip = Catalogue(), chip_of(path)
    if not chip:
        known = ", ".join(f"{chip.databases[0]}.plist" for chip in CHIPS)
        raise InputError(f"{path}: its chip is not known; these are, in /usr/share/kpep: {known}")
    with blaming(path, "the kpep database"):
        listed = load(path)["system"]["cpu"]["events"]
        events = [convert_event(name, listed) for name in listed]
    catalogue.note_problems(path, events)
    add_chip(catalogue, chip, events)
    catalogue.sources = [f"Apple kpep: {chip.databases[0]}"]
    return catalogue
