"""Runs `count` and regions on real drivers, and checks their sums and what was not counted."""

import json
import re
import sys

import lab

# It switches ten times or more on each of the CPUs that it is given.
WORK = """for cpu; do
    taskset -c $cpu sh -c "for i in 0 1 2 3 4 5 6 7 8 9; do usleep 1000; done"
done
"""
MANY = ",".join(f"r{code:x}" for code in range(0x11, 0x1F))


def parts(entry):
    return {part["pmu"]: part for part in entry["pmus"]}


def switches_count_once(answer):
    """The last `cs` is alone, and the others are in groups."""
    *grouped, alone = (entry["value"] for entry in answer["counts"] if entry["name"] == "cs")
    return alone >= 10 and {abs(value - alone) <= 0.2 * alone for value in grouped} == {True}


def sums_are_of_parts(answer):
    return all(
        entry["value"] == sum(part["value"] or 0 for part in entry["pmus"]) > 0
        for entry in answer["counts"]
    )


def nothing_is_scaled(answer):
    return all(
        part["time_enabled"] == part["time_running"]
        for entry in answer["counts"]
        for part in entry["pmus"]
    )


def counted_only_on(*pmus):
    def check(answer):
        counted = {pmu for pmu, part in parts(answer["counts"][0]).items() if part["value"]}
        values = [part["value"] for part in answer["counts"][0]["pmus"]]
        return (
            counted == set(pmus)
            and 0 not in values
            and bool(answer["counts"][0]["value"]) == bool(pmus)
        )

    return check


def scaled_by_time_on_own_cores(answer):
    """Half the task's time is on the other cores, which is no multiplexing."""
    *many, clock = answer["counts"]
    events = [entry["pmus"][0] for entry in many]
    shares = [part["time_enabled"] / clock["pmus"][0]["time_running"] for part in events]
    is_scaled = any(part["time_running"] < 0.9 * part["time_enabled"] for part in events)
    return is_scaled and all(0.2 < share < 0.8 for share in shares)


def enabled_all_the_time(answer):
    """Also in children that exit while the event waits for a counter."""
    *many, clock = (entry["pmus"][0] for entry in answer["counts"])
    return all(abs(part["time_enabled"] / clock["time_running"] - 1) < 0.05 for part in many)


def starved(answer):
    last = answer["counts"][-1]
    return last["value"] is None and any(p["time_enabled"] and not p["value"] for p in last["pmus"])


def only_zeros_may_be_filtered(answer):
    found = [
        (bool(entry["value"]), entry["pmus"][0]["may_be_filtered"]) for entry in answer["counts"]
    ]
    return found == [(True, False), (False, True), (False, False)]


def hybrid_cases(small, small_cpu, big, big_cpu):
    """Each has the events, the CPUs that the task visits, and what must hold."""
    both = [small_cpu, big_cpu]
    many = ",".join(f"{big}/{code}/" for code in MANY.split(","))
    return [
        (
            "{cycles,instructions,cs},cs",
            both,
            [sums_are_of_parts, switches_count_once, nothing_is_scaled],
        ),
        (
            "cycles,instructions",
            both,
            [sums_are_of_parts, nothing_is_scaled, counted_only_on(small, big)],
        ),
        ("{cycles,instructions}", [small_cpu], [counted_only_on(small), nothing_is_scaled]),
        (f"{big}/hw:cycles/", [small_cpu], [counted_only_on()]),
        (f"{big}/hw:cycles/", [big_cpu], [counted_only_on(big)]),
        (f"{many},task-clock", both * 3, [scaled_by_time_on_own_cores]),
        (f"{big}/r11/D", both, [counted_only_on(big), nothing_is_scaled]),
        (f"{big}/r11/De,cycles", both, [starved]),
    ]


CASES = {
    "alderlake": hybrid_cases("cpu_atom", 3, "cpu_core", 1),
    "apple-m1": hybrid_cases("apple_icestorm_pmu", 1, "apple_firestorm_pmu", 5),
    "zen4": [
        ("{cycles,instructions/cpu=0/,cs},cs", [0, 1], [sums_are_of_parts, switches_count_once]),
        # With this config the driver refuses to be inherited, and fork() fails.
        (
            "{ibs_op/config=0x1000,no-inherit/,cs,cycles},cs",
            [0, 1] * 6,
            [switches_count_once],
        ),
        (f"{MANY},task-clock", [0, 1] * 3, [enabled_all_the_time]),
        ("cycles/cpu=0/", [1], [counted_only_on()]),
    ],
    # Event 0 is the software increment, which nothing makes.
    "neoverse-v1+3": [("r11,r0,major-faults", [0], [only_zeros_may_be_filtered])],
    "zen4+3+v2": [],
    "sapphirerapids+3+fixed": [],
}

OPENS = "./tool count -x, -e syscalls:sys_enter_perf_event_open -- sh -c"
# Each command, and a pattern for what it prints in a guest with three counters.
MEASURING = {
    f"{OPENS} './tool r1 >/dev/null 2>&1'": "^0,",
    f"{OPENS} './tool --counters 4 {{r1,r2,r4}} >/dev/null 2>&1'": "^0,",
    "./tool r1,r2,r4,r5 2>/dev/null | tail -n 1": "^4 events open; they multiplex, (75|50)% [^,]*$",
    "./tool list --facts | grep general": "^measured .* 3 general",
    "su nobody -c './tool list --facts' | grep general": "^measured .* 3 general",
    "./tool --json {r1,r2,r4,r5}": '^(?!.*"assumed").*"too-few-counters".*"errno": ?"EINVAL"',
}


def region_commands(name):
    """For region.c, which touches 100 pages on each CPU. Pinned or not, it needs no scaling."""
    cpus, types = {"alderlake": ("3,1", 2), "apple-m1": ("1,5", 2)}.get(name, ("0,1", 1))
    some, whole = r"[1-9][\d.]*", r'"shares":\[(1.0+,?)+]'
    commands = {
        f"./region {pinned} {cpus} cycles faults instructions migrations": (
            rf'"reads":{reads},"totals":\[{some},20\d\.0+,{some},[12]\.0+],{whole}'
        )
        for pinned, reads in (("", types), ("pinned", types + 1))
    }
    many = " ".join(f"cpu_core/{code}/" if types > 1 else code for code in MANY.split(","))
    if name != "apple-m1":
        commands[f"./region {cpus} faults nothing {many}"] = (
            rf'"totals":\[20\d\.0+,null(,{some})+],"shares":\[1.0+,0.0+(,0\.[1-6]\d+)+]'
        )
    return commands


def commands_for(name):
    zero = {"./tool count -e r0,r11 true 2>&1 | grep exactly": "r0 ran and read exactly 0"}
    return (
        (MEASURING if "+3" in name else {})
        | (zero if name == "neoverse-v1+3" else {})
        | ({} if "neoverse" in name else region_commands(name))
    )


def faults_of(model):
    built = (lab.BUILD / "arm64" if model.arch == "arm64" else lab.BUILD) / "tests/lab"
    programs = {
        "tool": (built / "static-tool").read_bytes(),
        "region": (built / "region").read_bytes(),
    }
    script = "".join(
        f"taskset -c {cpus[0]} ./tool count --no-events --json --keep-going "
        f"-e '{events}' sh work {' '.join(map(str, cpus))}\n"
        for events, cpus, _ in CASES[model.name]
    )
    commands = commands_for(model.name)
    script += "chmod 755 / /t; mkdir /etc; echo nobody:x:1:1::/t:/bin/sh >/etc/passwd\n"
    script += "".join(f"{command}\n" for command in commands)
    output = model.run(script, programs | {"work": WORK.encode()}, list(programs))
    lines, count = output.splitlines(), len(CASES[model.name])
    if len(lines) != count + len(commands):
        return [f"{model.name}: {line}" for line in lines]
    return [
        f"{model.name}: {command} prints {line}"
        for (command, pattern), line in zip(commands.items(), lines[count:], strict=True)
        if not re.search(pattern, line)
    ] + [
        f"{model.name}: {events} on CPUs {cpus} fails {check.__qualname__}: {line}"
        for (events, cpus, checks), line in zip(CASES[model.name], lines[:count], strict=True)
        for check in checks
        if not check(json.loads(line))
    ]


def main():
    faults = [fault for some in lab.on_each(lab.models(list(CASES)), faults_of) for fault in some]
    count = sum(len(cases) + len(commands_for(name)) for name, cases in CASES.items())
    print(*faults, f"counts: {count} cases, {len(faults)} faults", sep="\n")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
