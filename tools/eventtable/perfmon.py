"""Imports the events of Intel's perfmon repository, by restating each as a kernel tree has it."""

import csv
import re
import sys
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any

from .event import NO_PART_OF_THE_ENCODING, Json, convert, number
from .files import blaming, parse_json, read_text
from .model import Catalogue, CpuPattern, Event, InputError, Model
from .patterns import simplify

# The other types are metrics, or the parts that an off-core event can be made of.
EVENT_TYPES = {"core", "hybridcore", "uncore", "uncore experimental"}
CORE_ROLES = {"": "core", "Core": "cpu_core", "Atom": "cpu_atom", "LowPower_Atom": "cpu_lowpower"}
# These name a register that the user may fill in, and give no value for it.
OPTIONAL_FILTER = re.compile(r"(cbo|cha|pcu|ubox)filter|qpimask|fc, chnl|chnl|ctrctrl", re.I)

# An uncore box's fixed and free-running counters: UNCORE_FIXED_EVENT, is_freerunning_event().
FIXED_EVENT = "0xff"
FREE_RUNNING_TYPES = {
    "CLOCKTICKS": 1,
    "TOTAL_REQCOUNT": 1,
    "BANDWIDTH_IN": 2,
    "RDCAS": 2,
    "BANDWIDTH_OUT": 3,
    "WRCAS": 3,
}
# The box that has the socket's clock, where the driver does not call it "clock".
CLOCK_BOXES = dict.fromkeys(("haswell", "broadwell", "skylake"), "cbox_0") | dict.fromkeys(
    ("meteorlake", "arrowlake"), "cncu"
)
# hswep_cbox_enable_event() writes the upper half of config1 to the CHA's second filter register.
TWO_FILTER_REGISTERS = {"skylakex", "cascadelakex"}
# The power control unit of these has occ_sel where later ones have the top of a umask.
PCU_WITH_OCC_SEL = {"jaketown", "ivytown", "haswellx", "broadwellx", "broadwellde"}


def is_perfmon(path: Path) -> bool:
    return (path / "mapfile.csv").is_file() and any(path.glob("*/events/*.json"))


def restate_free_running(entry: Json) -> None:
    name = entry["EventName"]
    kinds = [kind for word, kind in FREE_RUNNING_TYPES.items() if word in name]
    if not kinds:
        raise ValueError("the driver's number for this free-running counter is not known")
    part, controller = re.search(r"PART(\d)", name), re.search(r"_MC(\d)_", name)
    entry["Unit"] += f"_free_running_{controller[1]}" if controller else "_free_running"
    entry |= {"EventCode": FIXED_EVENT, "UMask": kinds[0] << 4 | int(part[1] if part else 0)}


def restate_uncore(entry: Json, model: str, counter_type: str) -> None:
    entry["PerPkg"] = 1
    filters, value = entry.pop("Filter", ""), entry.pop("FILTER_VALUE", 0)
    if filters == "Filter1":
        entry["Filter"] = f"config1={number(value) << 32 * (model in TWO_FILTER_REGISTERS)}"
    elif filters and not OPTIONAL_FILTER.match(filters):
        raise ValueError(f"it needs the filter {filters}, which the driver does not offer")
    if counter_type == "FREERUN":
        restate_free_running(entry)
    elif str(entry.get("Counter")).lower() == "fixed":
        entry |= {"EventCode": FIXED_EVENT, "UMask": 0}
        if entry["Unit"] == "NCU":
            entry["Unit"] = CLOCK_BOXES.get(model, "clock")
    elif entry["Unit"] == "PCU" and model in PCU_WITH_OCC_SEL and entry["UMask"]:
        entry |= {"Filter": f"occ_sel={entry['UMask'] >> 6}", "UMask": 0}


def convert_event(written: Json, model: str, role: str) -> Event:
    entry = {
        key: value
        for key, value in written.items()
        if key not in NO_PART_OF_THE_ENCODING and str(value).lower() not in ("", "na", "null")
    }
    # Cascade Lake has names that perf could not parse.
    name = re.sub(r":(request|response)=", ".", entry["EventName"].strip())
    entry["EventName"] = name.replace("OFFCORE_RESPONSE_0", "OFFCORE_RESPONSE")
    entry.setdefault("BriefDescription", written.get("Description", ""))
    is_uncore = "Unit" in entry
    entry.setdefault("Unit", CORE_ROLES[role])
    try:
        entry["UMask"] = number(entry.get("UMask", 0)) | number(entry.pop("UMaskExt", 0)) << 8
        if is_uncore:
            restate_uncore(entry, model, written.get("CounterType", ""))
    except ValueError as error:
        return replace(convert(entry, "x86", ""), settings=(), problem=str(error))
    return convert(entry, "x86", "")


def read_model(root: Path, files: tuple[tuple[str, str], ...], catalogue: Catalogue) -> Model:
    model = Model(Path(files[0][0]).name.split("_")[0].lower(), "Intel")
    for name, role in files:
        path = root / name
        content: Any = parse_json(path, path.read_bytes())
        with blaming(path, "the list of events"):
            listed = content if isinstance(content, list) else content["Events"]
            events = [convert_event(entry, model.name, role) for entry in listed]
        catalogue.note_problems(path, events)
        model.events += events
    return model


def read_perfmon(root: Path) -> Catalogue:
    """The map file names every CPU, and a folder may hold the files of only a few."""
    mapfile = root / "mapfile.csv"
    files_of: dict[str, list[tuple[str, str]]] = defaultdict(list)
    versions: dict[str, str] = {}
    missing: set[str] = set()
    with blaming(mapfile, "the map of CPUs"):
        for row in csv.DictReader(read_text(mapfile).splitlines(), restval=""):
            name, role = row["Filename"].strip().lstrip("/"), row.get("Core Role Name", "").strip()
            if row["EventType"].strip() not in EVENT_TYPES:
                continue
            if not (root / name).is_file():
                missing.add(name)
                continue
            if role not in CORE_ROLES or (row["EventType"] == "hybridcore" and not role):
                raise ValueError(f"the core role {role!r} of {name} is not known")
            for pattern in simplify(row["Family-model"].strip()):
                files_of[pattern].append((name, role))
            versions[name.split("/")[0]] = row["Version"]
    if not files_of:
        raise InputError(f"{mapfile}: none of the files that it names is there")
    for name in sorted(missing):
        if name.split("/")[0] in versions:
            print(f"gen-events.py: skipped {root / name}: it is missing", file=sys.stderr)
    catalogue = Catalogue()
    numbers: dict[tuple[tuple[str, str], ...], int] = {}
    for pattern, files in files_of.items():
        if tuple(files) not in numbers:
            numbers[tuple(files)] = catalogue.add_model(read_model(root, tuple(files), catalogue))
        catalogue.cpus.append(CpuPattern("x86", pattern, numbers[tuple(files)]))
    catalogue.sources = ["Intel perfmon: " + ", ".join(map(" ".join, sorted(versions.items())))]
    return catalogue
