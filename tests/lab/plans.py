"""Puts the plan for each of a machine's groups of metrics before its kernel."""

import json
from collections import Counter

import kernel

# The lab's machines do not tell these.
LITERALS = ["--literal=slots=8", "--literal=system_tsc_freq=2e9"]


def plans_of(machine):
    (listed,) = machine.tool("list", "--metrics", *LITERALS)
    names = [group["name"] for group in listed["metric_groups"]]
    for name in names:
        yield name, machine.tool("-a", "-M", name, *LITERALS)[0]
    # Whether it follows a task decides some formulas, and thresholds bring more metrics.
    if names:
        yield "all", machine.tool("-M", "all", "--thresholds", *LITERALS)[0]


def check(model, machine):
    """The figures, and each group that does not open and run."""
    figures, faults, distinct = Counter(), [], {}
    for name, plan in plans_of(machine):
        if not plan["ok"]:
            faults.append(f"there is no plan: -M {name}")
        figures.update(plans=1)
        for group in kernel.groups_of(plan):
            figures.update({"planned groups": 1})
            key = json.dumps([(event["pmu"], event["attr"]) for event in group])
            distinct.setdefault(key, (name, group))
    cases = [{"events": group} for _, group in distinct.values()]
    replies = kernel.ask_kernel(model, machine, cases)
    for (name, group), (reply,) in zip(distinct.values(), replies, strict=True):
        if str(reply) != "runs":
            members = ",".join(event["canonical"] for event in group)
            faults.append(f"a group of -M {name} {reply}: {{{members}}}")
    return figures, faults
