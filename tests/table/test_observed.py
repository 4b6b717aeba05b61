"""Scores the answers against what real machines did. tests/hardware/README.md credits the rows."""

import re
import sys
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cli"))

from support import (  # noqa: E402
    BUILD,
    ROOT,
    TestCase,
    ask,
    assumed,
    codes,
    counters_of,
    hardware_rows,
)

TABLE = BUILD / "events.ppe"
PMUS = "/sys/bus/event_source/devices"


def arm(pmu, midr=None, arch="aarch64"):
    """What a paste from a machine that the catalogue lacks would show."""
    cpu = "/sys/devices/system/cpu"
    lines = [f"/proc/sys/kernel/arch:{arch}", f"{PMUS}/software/type:1", f"{cpu}/online:0"]
    lines += [f"{PMUS}/{pmu}/type:8", f"{PMUS}/{pmu}/cpus:0"]
    lines += [f"{PMUS}/{pmu}/format/event:config:0-15"]
    lines += [f"{cpu}/cpu0/regs/identification/midr_el1:{midr}"] if midr else []
    return "\n".join([*lines, ""])


def amd(family, model, flags):
    return (
        f"{PMUS}/software/type:1\n{PMUS}/cpu/type:4\n{PMUS}/cpu/format/event:config:0-7,32-35\n"
        f"/proc/cpuinfo:vendor_id : AuthenticAMD\n/proc/cpuinfo:cpu family : {family}\n"
        f"/proc/cpuinfo:model : {model}\n/proc/cpuinfo:flags : {flags}\n"
    )


def as_guest(name):
    entry = (ROOT / f"machines/{name}.txt").read_text()
    return re.sub(r"(cpuinfo:flags.*)", r"\1 hypervisor", entry)


# The nearest that we have to each row's machine, by a pattern for its CPU and environment.
MACHINES = {
    "Graviton, one of": ["@graviton3"],
    "Graviton 4": ["@graviton4"],
    "Graviton 2": ["@graviton2", "--kernel=5.10"],
    "Raspberry Pi 5": ["@raspberrypi5"],
    "RK3588": ["@dynamiq"],
    "RK3399": ["@rk3399", "--kernel=6.1"],
    r"Cortex-A72 \(": ["@rk3399"],
    "Grace": ["@grace", "--kernel=6.2"],
    "Neoverse N2": ["@neoverse-n2"],
    "Cortex-A78": [arm("armv8_pmuv3_0", "0x00000000411fd411")],
    "ARMv8 Cortex-A53": [arm("armv8_pmuv3_0", "0x00000000410fd034")],
    r"Android 3\.x|\(cpu\)": [arm("armv7_cortex_a7", arch="armv7l")],
    "phone .*armv8|Arm server|arm64|under hvf": [arm("armv8_pmuv3_0")],
    "Apple M2": ["@apple-m2"],
    "Apple M1": ["@apple-m1"],
    "Atom": ["@silvermont"],
    "Alder Lake|Intel hybrid": ["@alderlake"],
    "Meteor Lake": ["@meteorlake"],
    "Arrow Lake H": ["@arrowlake-h"],
    "Arrow Lake": ["@arrowlake"],
    "Ivy Bridge": ["@ivybridge"],
    "8375C": ["@icelake-x"],
    "6438Y|Sapphire Rapids": ["@sapphirerapids-guest"],
    "8575C": [as_guest("emeraldrapids")],
    # The driver does not list an event that CPUID marks as unavailable.
    "GCP C4": [re.sub(".*/cpu/events/cache-.*\n", "", as_guest("emeraldrapids"))],
    "2630QM": [as_guest("sandybridge")],
    "Genoa": ["@zen4-guest"],
    "Phenom": [amd(16, 10, "fpu")],
    "Zen 1 to 3": ["@zen3"],
    "IBS 0xbff": ["@zen4-laptop"],
    "the same author, earlier": ["@zen4", "--kernel=6.1"],
    "Zen 4 desktop": ["@zen4"],
    "watchdog off": [(ROOT / "machines/zen3.txt").read_text().replace("watchdog:1", "watchdog:0")],
    "WSL2": [str(ROOT / "tests/fixtures/sysfs-trees/vm-no-pmu")],
}

SAME, STATED, OTHER = "same", "differs, by a stated assumption", "differs"


def machine_for(row):
    """The arguments and the standard input that name it."""
    about = f"{row['cpu']} {row['environment']} {row['kernel']}"
    machine, *options = next(v for k, v in MACHINES.items() if re.search(k, about))
    return ("-", options, machine) if "\n" in machine else (machine, options, "")


def score_counters(row):
    machine, options, stdin = machine_for(row)
    found = counters_of(machine, *options, stdin=stdin, table=TABLE)
    pmu = row["question"].rpartition(" of ")[2].removesuffix("_0" * ("umc" in row["question"]))
    if row["question"].startswith("free"):
        # Each event of a plan's one group has a counter.
        answer = ask(
            "r1,r2,r4,r5,r6,r7,r8",
            *options,
            command="plan",
            machine=machine,
            stdin=stdin,
            table=TABLE,
        )
        count = max(len(group["events"]) for group in answer["plan"][0]["groups"])
        source = "assumed" if "counters" in assumed(answer) else "read"
    else:
        count, source = found.get(pmu, (None, "assumed"))
    return SAME if count == int(row["answer"]) else STATED if source == "assumed" else OTHER


def score_event(row):
    machine, options, stdin = machine_for(row)
    name, _, pmu = row["question"].partition(" on ")
    text = f"{pmu}/hw:{name}/" if pmu else name
    answer = ask(text, *options, machine=machine, stdin=stdin, table=TABLE)
    is_refused = not answer["ok"] or any("errno" in event for event in answer["events"])
    if row["answer"].startswith("opens, and reads 0"):
        return STATED if not is_refused and "may-be-filtered" in codes(answer) else OTHER
    if is_refused == (row["answer"] == "<not supported>"):
        return SAME
    return STATED if {"counters", "registers", "kernel"} & set(assumed(answer)) else OTHER


def score_share(row):
    machine, options, stdin = machine_for(row)
    # A plan's shares are those of its groups, so each event is marked to stay as it is written.
    text = re.sub(r"(\{.*?\}|[^,]+)", r"\1:X", row["question"])
    answer = ask(text, *options, command="plan", machine=machine, stdin=stdin, table=TABLE)
    shares = [100 * group["share"] for group in answer["plan"][0]["groups"]]
    seen = [float(number) for number in re.findall(r"[\d.]+", row["answer"])]
    seen *= len(shares) if len(seen) == 1 else 1
    if all(abs(a - b) < 0.5 for a, b in zip(shares, seen, strict=True)):
        return SAME
    return STATED if "counters" in assumed(answer) else OTHER


SCORERS = {"counters": score_counters, "event": score_event, "share": score_share}

# Why each row differs, by a pattern for its CPU, environment and question.
REASONS = {
    r"(Nitro|\bguest) .*counters|Graviton 2.*bus-cycles$": (
        STATED,
        "The hypervisor chooses how many counters a guest has, and only measuring tells.",
    ),
    "Kunpeng|galaxy-s7-us|oneplus-3t|nexus5x|redmi-note-3": (
        STATED,
        "A PMUv3 has the counters that its maker chose and its firmware left, not always six.",
    ),
    "the Armv7 PMU": (
        STATED,
        "No number is assumed for Armv7, so its events are not packed.",
    ),
    "Grace.* branches": (
        STATED,
        "Linux 6.1 does not map it and 6.12 does, so the answer for 6.2 is open.",
    ),
    "c7i.* LLC-": (
        STATED,
        "They need the offcore registers, which this hypervisor hides. A note says that it may.",
    ),
    "m7i .*topdown.slots": (
        STATED,
        "Sysfs does not show whether a guest has the slots counter. A note says that it may not.",
    ),
    "c7i.* (cache-|mem_load_retired|longest_lat_cache|r4f2e)": (
        STATED,
        "The hypervisor filters them, which only counting shows. A note says that it may.",
    ),
    "RK3399.*/hw:": (
        OTHER,
        "perf asked with an extended type, which that kernel refuses. We bind to the CPUs instead.",
    ),
}


def reason_for(row):
    about = f"{row['cpu']} {row['environment']} {row['question']}"
    return next((v for k, v in REASONS.items() if re.search(k, about)), None)


class Observed(TestCase):
    def test_each_row_is_the_same_or_explained(self):
        scores = Counter()
        for row in hardware_rows("observed.tsv"):
            score = SCORERS[row["kind"]](row)
            scores[score] += 1
            if score != SAME:
                with self.subTest(cpu=row["cpu"], question=row["question"]):
                    self.assertEqual(score, (reason_for(row) or ["unexplained"])[0])
        self.assertEqual(scores, {SAME: 132, STATED: 27, OTHER: 3})

    def test_perfs_attr_is_refused_on_an_old_rk3399(self):
        attr = "type=0, config=0x800000000"
        answer = ask(attr, "--kernel=6.1", command="decode", machine="@rk3399", table=TABLE)
        self.assertEqual(answer["events"][0]["errno"], "ENOENT")

    def test_a_boot_log_settles_each_arm_row(self):
        rows = [row for row in hardware_rows("observed.tsv") if "armv8_pmuv3_0" in row["question"]]
        self.assertGreater(len(rows), 20)
        for count in {int(row["answer"]) for row in rows}:
            line = f"enabled with armv8_pmuv3_0 PMU driver, {count + 1} counters available"
            found = counters_of("-", stdin=f"{arm('armv8_pmuv3_0')}{line}\n", table=TABLE)
            self.assertEqual(found["armv8_pmuv3_0"], (count, "given"))
