"""What the comparison must know of a machine."""

import re
import tempfile
from pathlib import Path
from typing import NamedTuple

import lab
from cases import HARDWARE

SOFTWARE_PMUS = ("software", "tracepoint", "breakpoint", "msr")


class Facts(NamedTuple):
    types: dict  # by the PMU's name
    namesakes: dict  # a core PMU's own event with a generic name, to that generic event
    ored: dict  # an event of a metric with a term ORed into it, to the same with the term set

    def is_software(self, attr):
        return attr.type in (self.types.get(name) for name in SOFTWARE_PMUS)

    def alike(self):
        """For spy.c, so that metrics can be compared over events that are known to differ."""
        pairs = (self.namesakes | self.ored).items()
        return "".join(f" {a[0]:x}:{a[1]:x}={b[0]:x}:{b[1]:x}" for a, b in pairs)


def encodings(machine, pairs):
    """The type and config of each two events, if both resolve."""
    answers = machine.resolve([(",".join(pair), False) for pair in pairs]).values()
    attrs = ([event["attr"] for event in answer["events"]] for answer in answers if answer["ok"])
    return [[(a["type"], int(a["config"], 16)) for a in pair] for pair in attrs if len(pair) == 2]


def facts_of(snapshot, listing):
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / "machine.txt").write_text(snapshot)
        machine = lab.Machine(path)
        types = {
            name.removesuffix("/type"): int(text)
            for name, text in machine.files.items()
            if re.fullmatch("[^/]+/type", name)
        }
        names = [*HARDWARE, "cpu-cycles", "branch-instructions"]
        cores = filter(lab.is_core, types)
        namesakes = encodings(
            machine, [(f"{p}/{n}/", f"{p}/hw:{n}/") for p in cores for n in names]
        )
        with_terms = set(re.findall(r"(\w+)@([\w.]+),([^@]*)@", listing.replace("\\", "")))
        changed = encodings(machine, [(f"{p}/{n}/", f"{p}/{n},{t}/") for p, n, t in with_terms])
    ored = {(new[0], old[1] | new[1]): new for old, new in changed if old[1] & ~new[1]}
    return Facts(types, dict(namesakes), ored)
