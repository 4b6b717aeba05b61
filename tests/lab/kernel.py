"""Puts the tool's attrs before a real kernel, and says where the two differ."""

import errno
import re
import struct
from collections import Counter
from dataclasses import dataclass

from lab import is_aux_pmu, is_core

FLAG_BITS = {
    "inherit": 1,
    "pinned": 2,
    "exclusive": 3,
    "exclude_user": 4,
    "exclude_kernel": 5,
    "exclude_hv": 6,
    "exclude_idle": 7,
    "freq": 10,
    "precise_ip": 15,
    "exclude_host": 19,
    "exclude_guest": 20,
    "exclude_callchain_user": 22,
    "write_backward": 27,
    "aux_output": 31,
}
# struct perf_event_attr. The guest fills in what has no name here.
LAYOUT = struct.Struct("<I4xQQQ8xQ4xIQQQ8xI16xH2xII8xQQ")
FIELDS = (
    *("type", "config", "sample_period", "sample_type", "flags", "bp_type", "config1", "config2"),
    *("branch_sample_type", "sample_stack_user", "sample_max_stack", "aux_sample_size"),
    *("aux_action", "config3", "config4"),
)
# The kernel lowers its highest sample rate when interrupts are as slow as QEMU's.
SCRIPT = "echo 0 >/proc/sys/kernel/perf_cpu_time_max_percent; ./guest answer cases"
LOAD_LATENCY = (0x01CD, 0x100B, 0x05D0)
OFFCORE = (0xB7, 0xBB, 0x2A, 0x2B, 0x4F, 0xD6)
STARVED = ("watchdog", "never-scheduled")
ERRNO_NAMES = errno.errorcode | {errno.EOPNOTSUPP: "EOPNOTSUPP"}


@dataclass
class Reply:
    error: int
    opened: int
    ran: int
    counted: int | None

    def __str__(self):
        if self.error:
            return f"{ERRNO_NAMES[self.error]}@{self.opened}"
        return "runs" if self.ran else "never-runs"


def groups_of(answer):
    """As the kernel gets them: without tool events."""
    groups = {}
    for event in answer["events"]:
        if event["pmu"] != "tool":
            groups.setdefault(event["leader"], []).append(event)
    return list(groups.values())


def attrs_of(answer):
    return [[event["attr"] for event in group] for group in groups_of(answer)]


def pack_attr(attr):
    values = {name: int(str(value), 0) for name, value in attr.items()}
    values["flags"] = sum(values.pop(name, 0) << bit for name, bit in FLAG_BITS.items())
    if "sample_freq" in values:
        values["sample_period"] = values.pop("sample_freq")
    packed = LAYOUT.pack(*(values.pop(name, 0) for name in FIELDS))
    assert not values, values
    return packed


def pack_group(machine, group, for_cpu):
    cpu = int(re.match(r"\d+", group[0]["cpus"])[0])
    whole_cpu = for_cpu or any(machine.counts_whole_cpus(event["pmu"]) for event in group)
    attrs = b"".join(pack_attr(event["attr"]) for event in group)
    return struct.pack("<III", len(group), cpu, whole_cpu) + attrs


def ask_kernel(model, machine, answers):
    """For each answer, a reply for each of its groups."""
    return ask_after("", model, machine, answers)[1]


def ask_after(script, model, machine, answers):
    """The lines that the script prints, and what ask_kernel() gives, from one boot."""
    cases = b"".join(
        struct.pack("<I", len(groups))
        + b"".join(pack_group(machine, group, "for_cpu" in answer) for group in groups)
        for answer, groups in zip(answers, map(groups_of, answers), strict=True)
    )
    printed, _, said = model.run(f"{script}echo @; {SCRIPT}", {"cases": cases}).partition("@\n")
    lines = said.split("\n")[:-1]
    replies = [
        [Reply(*(int(number, 16) for number in reply.split(","))) for reply in line.split()]
        for line in lines
    ]
    assert len(replies) == len(answers), lines[-3:]
    for answer, some in zip(answers, replies, strict=True):
        # An AUX PMU starts only once it has a buffer.
        for group, reply in zip(groups_of(answer), some, strict=True):
            if any(is_aux_pmu(event["pmu"]) for event in group):
                reply.ran, reply.counted = True, None
            # In Linux 7.3 such a group's counts come with its samples, and no stub makes any.
            if any("sample_read" in e["flags"] and "precise_ip" in e["attr"] for e in group):
                reply.counted = None
    return printed.splitlines(), replies


def warnings(answer, *codes):
    return [d for d in answer["diagnostics"] if d["severity"] == "warning" and d["code"] in codes]


def can_be_asked(answer):
    return answer["ok"] and not warnings(answer, "kernel-crashes")


def covers(diagnostic, event):
    return diagnostic["start"] <= event["start"] and event["end"] <= diagnostic["end"]


def is_assumed_count(answer):
    """Advice about data sources is no assumption: these attrs ask for none."""
    return any(
        d["severity"] == "note"
        and "depends on whether" in d.get("help", "")
        and d["code"] != "needs-mem-loads-aux"
        for d in answer["diagnostics"]
    )


def assumes_shape(answer):
    return any(
        fact["fact"] in ("counters", "uncore-counters", "registers")
        for fact in answer.get("assumed", [])
    )


def needs_hardware_to_stay_zero(event):
    """Load latency without PEBS, or an offcore event that selects nothing. A stub counts both."""
    config, config1 = (int(event["attr"].get(name, "0"), 16) for name in ("config", "config1"))
    return config & 0xFFFF in LOAD_LATENCY or (config & 0xFF in OFFCORE and not config1)


def is_stubbed_counter(event):
    """Whether a stub advances its count whenever the driver lets it count for the host."""
    attr = event["attr"]
    return (
        is_core(event["pmu"])
        and not event["pmu"].startswith("armv")
        and not attr.get("exclude_host")
        and "samples" not in event["flags"]
        and "topdown_metric" not in event["flags"]
    )


def predicted_refusal(group):
    return next((f"{e['errno']}@{i}" for i, e in enumerate(group) if "errno" in e), None)


def disagreement(answer, replies, by_member=True):
    """How the kernel differs from the tool, or None. A reply is as str(Reply) gives it."""
    starved = []
    for group, reply in zip(groups_of(answer), replies, strict=True):
        predicted, actual = predicted_refusal(group) or "", reply if "@" in reply else ""
        if not by_member:
            predicted, actual = bool(predicted), bool(actual)
        if predicted != actual:
            return f"{group[0]['pmu']}: predicted {predicted_refusal(group)}, but it {reply}"
        if reply == "never-runs":
            starved.append(group)
    predicted_zero = warnings(answer, *STARVED)
    if any(not any(covers(d, e) for d in predicted_zero for e in group) for group in starved):
        return "a group never runs, and nothing says so"
    traced = [group for group in groups_of(answer) if any(is_aux_pmu(e["pmu"]) for e in group)]
    if any(not any(covers(d, e) for e in sum(starved + traced, [])) for d in predicted_zero):
        return "a group runs, against the prediction"
    return None


def false_alarm(answer, replies):
    """A certain refusal that the kernel does not give, or None. Another may come before it."""
    for group, reply in zip(groups_of(answer), replies, strict=True):
        if predicted_refusal(group) and "@" not in reply:
            return f"{group[0]['pmu']}: predicted {predicted_refusal(group)}, but it {reply}"
    return None


def miscount(answer, replies):
    """An event that counts nothing without a warning, or something with one. Else None."""
    silent = warnings(answer, "counts-nothing")
    for group, reply in zip(groups_of(answer), replies, strict=True):
        for index, event in enumerate(group if reply.ran and reply.counted is not None else []):
            counted = bool(reply.counted >> index & 1)
            warned = any(covers(d, event) for d in silent)
            is_meaningless = any(covers(d, event) for d in warnings(answer, "metric-unsupported"))
            if is_meaningless or (warned and needs_hardware_to_stay_zero(event)):
                continue
            if is_stubbed_counter(event) and counted == warned:
                return f"{event['name']} counts {'something' if counted else 'nothing'}"
    return None


def refusals(answer):
    return Counter(
        d["code"]
        for d in answer["diagnostics"]
        if d["severity"] == "warning"
        and ("errno" in d or d["code"] in (*STARVED, "counts-nothing"))
    )


def fault_of_fix(diagnostic, before, after):
    """Why the fix that turned one answer into the other is no fix, or None."""
    code = diagnostic["code"]
    left, had = (sum(d["code"] == code for d in a["diagnostics"]) for a in (after, before))
    if left >= had:
        return f"a fix keeps {code}"
    if before["ok"] and (not after["ok"] or refusals(after) - refusals(before)):
        return f"a fix for {code} gains a refusal"
    return None
