"""The meaning of each key of one event's JSON object."""

import difflib
import re
from typing import Any

from .model import Event
from .patterns import simplify

Json = dict[str, Any]

# Keys that give a format field its value.
FIELDS = {
    "UMask": "umask",
    "CounterMask": "cmask",
    "Invert": "inv",
    "EdgeDetect": "edge",
    "AnyThread": "any",
    "Equal": "eq",
    "PortMask": "ch_mask",
    "FCMask": "fc_mask",
    "NodeType": "type",
    "RdWrMask": "rdwrmask",
    "EnAllCores": "enallcores",
    "EnAllSlices": "enallslices",
    "SliceId": "sliceid",
    "ThreadMask": "threadmask",
}
MSR_FIELDS = {0x3F6: "ldlat", 0x3F7: "frontend"} | dict.fromkeys(
    (0x1A6, 0x1A7, 0x3E0, 0x3E1, 0x3E2, 0x3E3), "offcore_rsp"
)
DESCRIPTION_KEYS = ("BriefDescription", "PublicDescription")
# Intel's own files have these, and so have the kernel's up to Linux 6.1.
NO_PART_OF_THE_ENCODING = {
    *("CollectPEBSRecord", "CounterHTOff", "CounterType", "Description", "ELLC", "EVENT_STATUS"),
    *("Internal", "L1_Hit_Indication", "Offcore", "PDIR_COUNTER", "PDISTCounter", "PEBScounters"),
    *("Offmodule", "PRECISE_STORE", "Precise", "ProgrammingRestriction", "Speculative"),
    "TakenAlone",
}
OTHER_KEYS = {
    *NO_PART_OF_THE_ENCODING,
    *("EventName", "EventCode", "ExtSel", "ConfigCode", "EventidCode", "ArchStdEvent", "Unit"),
    *("Compat", "Filter", "MSRIndex", "MSRValue", "SampleAfterValue", "ScaleUnit", "Counter"),
    *("PerPkg", "Deprecated", "PEBS"),
    # These say nothing about the encoding.
    *("Data_LA", "Errata", "Experimental", "AggregationMode"),
    *("MetricName", "MetricExpr", "MetricGroup"),
    *("RetirementLatencyMean", "RetirementLatencyMin", "RetirementLatencyMax"),
}
KNOWN_KEYS = {*FIELDS, *DESCRIPTION_KEYS, *OTHER_KEYS}

# Units that the kernel does not call uncore_<unit>.
RENAMED_UNITS = {
    "core": "default_core",
    "CBO": "uncore_cbox",
    "SBO": "uncore_sbox",
    "QPI LL": "uncore_qpi",
    "UPI LL": "uncore_upi",
    "iMPH-U": "uncore_arb",
    "iMC_DCLK": "uncore_imc",
    "L3PMC": "amd_l3",
    "DFPMC": "amd_df",
    "UMCPMC": "amd_umc",
    "CPU-M-CF": "cpum_cf",
    "CPU-M-SF": "cpum_sf",
    "PAI-CRYPTO": "pai_crypto",
    "PAI-EXT": "pai_ext",
}

# Intel's JSON gives these fixed-counter events pseudo-encodings that older kernels reject.
ARCHITECTURAL = {
    "inst_retired.any": (("event", 0xC0),),
    "inst_retired.any_p": (("event", 0xC0),),
    "cpu_clk_unhalted.ref": (("event", 0), ("umask", 3)),
    "cpu_clk_unhalted.thread": (("event", 0x3C),),
    "cpu_clk_unhalted.core": (("event", 0x3C),),
    "cpu_clk_unhalted.thread_any": (("event", 0x3C), ("any", 1)),
}
ARCHITECTURAL_PERIOD = 2000003
PEBS_ONLY = "2"


def pmu_of(unit: str, arch: str) -> str:
    if unit in RENAMED_UNITS:
        return RENAMED_UNITS[unit]
    return f"uncore_{unit.lower()}" if arch == "x86" and unit[:4] != "cpu_" else unit.lower()


def number(value: object) -> int:
    """The first of a comma-separated list, which is how alternatives are given."""
    text = str(value).split(",")[0].strip().lower()
    result = int(text, 16 if text.startswith("0x") else 10)
    if not 0 <= result < 1 << 64:
        raise ValueError(f"{value} does not fit in 64 bits")
    return result


def unknown_keys(entry: Json) -> list[str]:
    """Keys that might change the encoding. A misspelt description key or a zero cannot."""
    return [
        key
        for key, value in entry.items()
        if key not in KNOWN_KEYS
        and not re.fullmatch(r"(0[xX])?0*", str(value))
        and not difflib.get_close_matches(key, DESCRIPTION_KEYS, cutoff=0.9)
    ]


def without_repeated_masks(values: dict[str, int]) -> dict[str, int]:
    """An IIO event's UMask may go on with the register's bits 32 and up, which are these two."""
    ports, functions = values.get("ch_mask", 0), values.get("fc_mask", 0)
    umask = values.get("umask", 0)
    for shift, mask, repeat in (12, 0xFFF, ports), (24, 0x7, functions):
        # Some of Granite Rapids' events repeat only a part of their port mask.
        umask &= ~((repeat & mask) << shift)
    return values | {"umask": umask} if umask <= 0xFF else values


def settings_of(entry: Json) -> tuple[tuple[str, int], ...]:
    if "ConfigCode" in entry:
        settings = [("config", number(entry["ConfigCode"]))]
    elif "EventidCode" in entry:
        settings = [("eventid", number(entry["EventidCode"]))]
    else:
        code = number(entry.get("EventCode", 0)) | number(entry.get("ExtSel", 0)) << 8
        settings = [("event", code)]
    values = {name: number(entry[key]) for key, name in FIELDS.items() if key in entry}
    settings += [(name, value) for name, value in without_repeated_masks(values).items() if value]
    filters: str = entry.get("Filter", "")
    for term in filter(None, filters.split(",")):
        name, _, value = term.partition("=")
        settings.append((name.strip(), number(value)))
    if msr := number(entry.get("MSRIndex") or 0):
        if msr not in MSR_FIELDS:
            raise ValueError(f"unknown MSRIndex {msr:#x}")
        settings.append((MSR_FIELDS[msr], number(entry.get("MSRValue", 0))))
    return tuple(settings)


def scale_and_unit(text: str) -> tuple[float, str]:
    match = re.fullmatch(r"(\d+\.?\d*(?:[eE][-+]?\d+)?)(.*)", text)
    if not match or not 0 < float(match[1]) < float("inf"):
        raise ValueError(f"malformed ScaleUnit {text!r}")
    return float(match[1]), match[2]


def prose(entry: Json, key: str) -> str:
    return " ".join(str(entry.get(key, "")).replace("\0", "").split())


def descriptions(entry: Json) -> tuple[str, str]:
    """A summary, and details if they say something else."""
    summary, details = (prose(entry, key) for key in DESCRIPTION_KEYS)
    return summary or details, details if summary and details != summary else ""


def convert(entry: Json, arch: str, topic: str) -> Event:
    """An event that cannot be encoded with certainty is kept, with its problem stated."""
    name = entry["EventName"].lower()
    pmu = pmu_of(entry.get("Unit") or "core", arch)
    compat = simplify(entry["Compat"]) if "Compat" in entry else ()
    try:
        if unknown := unknown_keys(entry):
            raise ValueError(f"unknown key {', '.join(unknown)}")
        counter = str(entry.get("Counter", ""))
        fixed_only = counter.lower().startswith("fixed")
        counters = set() if fixed_only else {number(c) for c in counter.split(",") if c.strip()}
        scale, unit = scale_and_unit(entry.get("ScaleUnit", "1"))
        summary, details = descriptions(entry)
        if (errata := prose(entry, "Errata")) not in ("", "0", "null"):
            details = f"{details} The vendor lists errata for it: {errata}.".lstrip()
        period = number(entry.get("SampleAfterValue", 0))
        msrs = str(entry.get("MSRIndex") or 0)
        return Event(
            name=name,
            pmu=pmu,
            settings=ARCHITECTURAL.get(name) or settings_of(entry),
            summary=summary,
            details=details,
            topic=topic,
            scale=scale,
            unit=unit,
            period=ARCHITECTURAL_PERIOD if name in ARCHITECTURAL else period,
            general_counters=sum(1 << c for c in counters if c < 32),
            extra_registers=len(msrs.split(",")) if number(msrs) else 0,
            fixed_only=fixed_only or any(c >= 32 for c in counters),
            per_package=bool(number(entry.get("PerPkg", 0))),
            deprecated=bool(number(entry.get("Deprecated", 0))),
            precise_only=str(entry.get("PEBS")) == PEBS_ONLY,
            compat=compat,
        )
    except ValueError as error:
        return Event(name=name, pmu=pmu, compat=compat, problem=str(error))
