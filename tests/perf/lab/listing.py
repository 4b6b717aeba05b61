"""What `perf list -j` prints."""

import re
from collections import Counter


class Listing:
    def __init__(self, printed):
        # Some perfs write JSON that is not valid.
        self.entries = [dict(re.findall(r'"(\w+)": "(.*)"', e)) for e in printed.split("\n}")]

    def values(self, key):
        return list(dict.fromkeys(entry[key] for entry in self.entries if key in entry))

    def event_names(self):
        """Each spelling of each event, less the patterns that stand for a whole kind."""
        names = dict.fromkeys(self.values("EventName") + self.values("EventAlias"))
        return [name for name in names if not re.search(r"[\[<?]|^rNNN|/modifier$", name)]

    def metric_groups(self):
        groups = {group for text in self.values("MetricGroup") for group in text.split(";")}
        return sorted(groups - {""})

    def events_with_terms(self):
        """Each event that a metric gives terms to, without them and with them."""
        formulas = " ".join(self.values("MetricExpr")).replace("\\", "")
        for head, body in set(re.findall(r"([\w.]+)@([^@\s]*)@", formulas)):
            name, _, terms = body.partition(",")
            if "." in head:
                yield head, f"{head}/{body}/"
            elif terms and "=" not in name:
                yield f"{head}/{name}/", f"{head}/{body}/"

    def mixed_metrics(self):
        """Metrics for any core type, with one event that each type has and one that it has not."""
        on_cores = (e for e in self.entries if e.get("Unit") in ("cpu_core", "cpu_atom"))
        copies = Counter(entry["EventName"] for entry in on_cores if "EventName" in entry)
        for entry in self.entries:
            names = re.findall(r"[\w.]+", entry.get("MetricExpr", "").lower())
            if entry.get("Unit") == "default_core" and {1, 2} <= {copies[name] for name in names}:
                yield entry["MetricName"]
