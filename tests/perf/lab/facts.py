"""What the comparison must know of a machine."""

import operator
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
    mixed_metrics: set

    def is_software(self, attr):
        return attr.type in (self.types.get(name) for name in SOFTWARE_PMUS)

    def alike(self):
        """For spy.c, so that metrics can be compared over events that are known to differ."""
        pairs = (self.namesakes | self.ored).items()
        return "".join(
            " {:x}:{:x}:{:x}={:x}:{:x}:{:x}".format(*one, *other) for one, other in pairs
        )


def encodings(machine, pairs):
    """The type, config and config1 of each two events, if both resolve."""

    def encoding(attr):
        return attr["type"], int(attr["config"], 16), int(attr.get("config1", "0"), 16)

    answers = machine.resolve([(",".join(pair), False) for pair in pairs]).values()
    attrs = ([event["attr"] for event in answer["events"]] for answer in answers if answer["ok"])
    return [list(map(encoding, pair)) for pair in attrs if len(pair) == 2]


def with_twins(namesakes):
    """Alder Lake encodes bus-cycles as ref-cycles, so the generic two are taken as one."""
    generic_of = dict(namesakes)
    return generic_of | {generic: generic_of[own] for own, generic in namesakes}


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
        changed = encodings(machine, listing.events_with_terms())
    ored = {tuple(map(operator.or_, old, new)): new for old, new in changed}
    ored = {wrong: new for wrong, new in ored.items() if wrong != new}
    return Facts(types, with_twins(namesakes), ored, set(listing.mixed_metrics()))
