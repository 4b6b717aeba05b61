"""The commands that both perfs run."""

import re
import shlex

from runs import Command

STAT = "stat -j -o out"
# When several threads read /proc, perf 6.12 crashes about once in 130 starts.
TOP = "top --stdio --num-thread-synthesize 1"
TARGETS = ("", "-a", "-C 0,1", "-C 1,3", "-a -A", "-a --per-socket")
MODES = ("", "-d", "-ddd", "--topdown", "--topdown --td-level=2", "-T", "--smi-cost")
MORE_MODES = ("--hybrid-merge -e cycles", "--no-merge", "--all-user", "--metric-only")
EVENTS = (
    "cycles,instructions,branches,branch-misses",
    "cycles:u,instructions:k,cs:u,cycles:G,cycles:H",
    "{cycles,instructions}",
    "{cycles,instructions}:uD",
    "{cycles,cs}",
    "{task-clock,cycles,faults}",
    "{cycles,duration_time}",
    "{duration_time,cycles}",
    "{cycles,cycles,cycles,cycles,cycles,cycles,cycles,cycles,cycles,cycles,cycles,cycles}:W",
    "r11,L1-dcache-loads,mem:0x1000/8:w",
    "cycles/name=ticks/,cs/name=switches/,r11/name=raw/",
)
# With the PMU that each needs.
PMU_EVENTS = {
    "msr": ("{cycles,msr/tsc/}", "{task-clock,msr/tsc/}"),
    "power": ("power/energy-pkg/", "{power/energy-pkg/,msr/tsc/}"),
    "cstate_pkg": ("{cstate_pkg/c2-residency/,msr/tsc/}",),
    "cpu_core": ("{cpu_core/r3c/,cs}", "cpu_core/r3c/,cpu_atom/rc4/u"),
    "intel_pt": (
        "{slots,topdown-retiring,topdown-be-bound}",
        "{topdown-retiring,slots}",
        "topdown-retiring,topdown-fe-bound",
        "{cycles,slots}",
    ),
    "ibs_op": ("{ibs_op//,cs,cycles}",),
    "apple_icestorm_pmu": ("apple_icestorm_pmu/cycles/,apple_firestorm_pmu/instructions/",),
}
# These make a difference only in a perf that has hwmon.
SENSOR_EVENTS = ("temp1", "{temp1,cycles}", "{cycles,hwmon_lab/temp1/,cs}")
SAMPLED = (
    *("", "-a", "-C 0,1", "-g", "-d", "-b", "-c 100003", "-F 99", "--call-graph lbr"),
    *(f"-e {shlex.quote(text)}" for text in EVENTS[:5]),
    "-e '{cycles,instructions}:S'",
    "-e cycles/period=200003,call-graph=fp/,cpu-clock/freq=50/",
    "-e cycles:pp",
    "-e cycles:P --per-thread",
)
PMU_SAMPLED = {
    "intel_pt": (
        "-e mem-loads:pp",
        "-e mem-loads:pp -d",
        "-e '{slots,cycles,topdown-retiring}:S'",
        "-e intel_pt//u",
        "-e intel_pt/cyc,noretcomp=0/u",
        "--aux-sample -e '{intel_pt//u,branches:u}'",
    ),
    "ibs_op": ("-a -e ibs_op/cnt_ctl=1/", "-a -e ibs_fetch//"),
}


def for_pmus(table, pmus):
    return [item for pmu, items in table.items() if pmu in pmus for item in items]


def counting(pmus, has_hwmon):
    """Each runs with steady counts, and again with the stubs' own if it counts every CPU."""
    events = (*EVENTS, *for_pmus(PMU_EVENTS, pmus), *SENSOR_EVENTS * has_hwmon)
    choices = [f"{target} {mode}" for mode in MODES for target in TARGETS[:3]]
    choices += [f"-a {mode}" for mode in MORE_MODES] + list(TARGETS[3:])
    choices += [f"{target} -e {shlex.quote(text)}" for text in events for target in TARGETS[:3]]
    if "cpu_atom" in pmus:
        choices += ["-a --cputype atom", "-a --cputype core -e cycles,cs"]
    steady = [Command(f"{STAT} {choice} true", steady=True) for choice in choices]
    return steady + [Command(c.arguments) for c in steady if " -a " in c.arguments]


def sampling(pmus):
    records = [f"record {options}" for options in (*SAMPLED, *for_pmus(PMU_SAMPLED, pmus))]
    records += ["mem record", "mem record -t load", "mem record -a --ldlat 50", "c2c record"]
    chosen = [Command(f"{record} -- true") for record in records]
    chosen += [Command(top, patience=30) for top in (TOP, f"{TOP} -g -e cycles,cs")]
    if "intel_pt" in pmus:
        loads = f"{'cpu_core' if 'cpu_core' in pmus else 'cpu'}/mem-loads/pp"
        chosen.append(Command(f"mem record -t store -- -e {loads} true", verdict="mem-loads-aux"))
    return chosen


LISTING = Command("list -j --deprecated", patience=120)
TRACEPOINT = Command(f"{STAT} -e sched:sched_switch true", steady=True)


def metric_command(name, target="-a"):
    return Command(f"{STAT} {target} -M {shlex.quote(name)} true", steady=True, patience=120)


def metrics(groups, names):
    """Each group on every CPU. Those metrics that have software events also count a task."""
    mixed = [name for name in names if re.match(r"lpm_cs_|smi_|.*cpus_utilized", name)]
    narrower = [metric_command(name, target) for name in mixed for target in ("", "-C 1,3")]
    return [*map(metric_command, groups), *narrower]


def name_command(names):
    """`names` are as the linked perf lists them."""
    arguments = f"{STAT} -a {' '.join(f'-e {shlex.quote(name)}' for name in names)} true"
    for_stock = arguments.replace("/hw:", "/")
    return Command(arguments, steady=True, for_stock=for_stock, names=tuple(names), patience=120)
