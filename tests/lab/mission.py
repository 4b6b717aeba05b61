"""The cases that the project exists for, counted through the library on a real driver.

The counts follow from the stubs: see "What is real" in README.md.
"""

LEVEL_1 = ["topdown-retiring", "topdown-bad-spec", "topdown-fe-bound", "topdown-be-bound"]
APPLE_CYCLES, C_STATE_TICK = 1002, 1000


def topdown(pmu):
    """Written with no slots, in one group with another event and with none."""
    metrics = ",".join(f"{pmu}/{name}/" for name in LEVEL_1)

    def adds_up(counts):
        return all(counts) and counts[0] == sum(counts[-4:])

    yield 0, metrics, adds_up
    yield 0, f"{{{pmu}/instructions/,{metrics}}}", adds_up


def two_sockets():
    """Each socket's C-state is read once, and the TSC on every CPU."""

    def both_count(counts):
        return counts[0] and counts[0] % (2 * C_STATE_TICK) == 0 and counts[1]

    yield "all", "{cstate_pkg/c2-residency/,msr/tsc/}", both_count


def clusters(little, big):
    def counts_cycles(counts):
        return counts[0] and counts[0] % APPLE_CYCLES == 0

    for pmu, own_cpu, other_cpu in (little, 0, 4), (big, 4, 0):
        yield own_cpu, f"{pmu}/cycles/", counts_cycles
        yield other_cpu, f"{pmu}/cycles/", lambda counts: counts == [-1]


def crowded(pmu, event, counters):
    """One event more than there are counters. A count of -1 stands for "not counted"."""
    events = [f"{pmu}/event={event}/"] * (counters + 1)
    for cpu in 0, "all":
        yield cpu, "{" + ",".join(events) + "}:W", lambda counts: max(counts) > 0
        yield (
            cpu,
            ",".join(f"{event}D" for event in events),
            lambda counts: counts[0] > 0 and counts[-1] == -1,
        )


def cases_for(machine):
    files = machine.files
    for pmu in "cpu", "cpu_core":
        if f"{pmu}/events/slots" in files and not machine.hides_topdown:
            yield from topdown(pmu)
    if "cstate_pkg/events/c2-residency" in files and "," in files["cstate_pkg/cpumask"]:
        yield from two_sockets()
    for little, big in ("icestorm", "firestorm"), ("blizzard", "avalanche"):
        if f"apple_{little}_pmu/type" in files:
            yield from clusters(f"apple_{little}_pmu", f"apple_{big}_pmu")
            # Only counters 5 to 7 take retired branches.
            yield from crowded(f"apple_{little}_pmu", "0x8d", 3)


def script_for(cases):
    return "".join(f"./guest count {cpu} '{text}' || exit\n" for cpu, text, _ in cases)


def faults_in(cases, lines):
    return [
        f"'{text}' on CPU {cpu} counts {line}"
        for (cpu, text, is_right), line in zip(cases, lines, strict=True)
        if not is_right([int(count) for count in line.split()])
    ]
