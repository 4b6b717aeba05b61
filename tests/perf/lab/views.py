"""What is compared of a run."""

import re
from collections import Counter
from typing import NamedTuple

from spied import tally

PLACES = ("cpu", "socket")
# perf reads these from /proc/stat, and leaves the row out if it is zero.
UNSTEADY = ("user_time", "system_time")


class View(NamedTuple):
    status: int
    groups: Counter
    refused: Counter  # types and configs
    counts: Counter  # of (event, place, unit, value)
    metrics: Counter  # of (unit and name, place, value)
    listed: Counter

    def with_groups(self, change):
        """`change` gives the groups that one group becomes."""
        return self._replace(groups=tally(new for g in self.groups.elements() for new in change(g)))

    def with_attrs(self, change):
        return self.with_groups(lambda g: [g._replace(attrs=tuple(map(change, g.attrs)))])

    def with_names(self, change):
        renamed = ((change(name), *rest) for name, *rest in self.counts.elements())
        return self._replace(counts=Counter(renamed))

    def without_counts(self, pattern):
        kept = (row for row in self.counts.elements() if not re.search(pattern, row[0]))
        return self._replace(counts=Counter(kept))

    def attrs(self):
        return {attr for group in self.groups for attr in group.attrs}


def rows_of(printed):
    """Some perfs write JSON that is not valid, so each line is taken apart as text."""
    for line in printed.splitlines():
        if line.startswith("{"):
            yield [(k, v.strip('"')) for k, v in re.findall(r'"([^"]*)" : ("[^"]*"|[^,}]*)', line)]


def metric_name(unit):
    """perf prints a metric's unit and name as one text."""
    return unit.rpartition("  ")[2]


def figures_of(run, steady):
    """Software counts and times are the same in two runs only if they are steady."""
    counts, metrics = Counter(), Counter()
    for pairs in rows_of(run.out):
        row = dict(pairs)
        event, value = row.get("event", ""), row.get("counter-value", "")
        place = tuple(row[key] for key in PLACES if key in row)
        if event in UNSTEADY:
            continue
        if event:
            counts[event, place, row["unit"], value if steady or "<" in value else None] += 1
        if not steady:
            continue
        if not event and "metric-value" not in row:
            metrics.update((name, place, figure) for name, figure in pairs)
        elif row.get("metric-unit", "") not in ("", "(null)"):
            metrics[row["metric-unit"], place, row["metric-value"]] += 1
    return counts, metrics


def view_of(command, run):
    verb = command.arguments.split()[0]
    # perf probes the kernel when it samples, and when it lists the names that we might suggest.
    probes = verb != "stat" or (run.status and "event syntax error" in run.err)
    return View(
        run.status,
        tally(run.groups),
        Counter(() if probes else run.refused),
        *figures_of(run, command.steady),
        Counter(run.out.splitlines() if verb == "list" else ()),
    )


def unshared(stock, linked):
    """For each part that differs, what only the stock perf has and what only the linked one has."""
    if stock.status != linked.status:
        yield "status", [stock.status], [linked.status]
    for part in View._fields[1:]:
        ours, theirs = getattr(linked, part), getattr(stock, part)
        if ours != theirs:
            yield part, list((theirs - ours).elements()), list((ours - theirs).elements())
