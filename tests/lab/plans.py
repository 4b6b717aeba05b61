"""Puts the plan for each of a machine's groups of metrics before its kernel."""

import json

import kernel

# The lab's machines do not tell these.
LITERALS = ["--literal=slots=8", "--literal=system_tsc_freq=2e9"]


def plans_of(machine, random, percent):
    (listed,) = machine.tool("list", "--metrics", *LITERALS)
    names = [group["name"] for group in listed["metric_groups"]]
    for name in random.sample(names, len(names) * percent // 100):
        yield name, machine.tool("-a", "-M", name, *LITERALS)[0]
    # Whether it follows a task decides some formulas, and thresholds bring more metrics.
    if names:
        yield "all", machine.tool("-M", "all", "--thresholds", *LITERALS)[0]


def groups_to_open(machine, random, percent, figures, faults):
    """Each different group of the plans as an answer, with the metrics that it is for."""
    distinct = {}
    for name, plan in plans_of(machine, random, percent):
        if not plan["ok"]:
            faults.append(f"there is no plan: -M {name}")
        figures.update(plans=1)
        for group in kernel.groups_of(plan):
            figures.update({"planned groups": 1})
            key = json.dumps([(event["pmu"], event["attr"]) for event in group])
            distinct.setdefault(key, {"events": group, "metrics": name})
    return list(distinct.values())


def faults_in(groups, replies):
    for group, (reply,) in zip(groups, replies, strict=True):
        if str(reply) != "runs":
            members = ",".join(event["canonical"] for event in group["events"])
            yield f"a group of -M {group['metrics']} {reply}: {{{members}}}"
