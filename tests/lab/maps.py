"""Checks what the tool says that a generic event counts, against what the driver programs.

Each generic event is opened alone, and so is the raw event that the tool gives as its meaning. The
two must leave the same values in the stubs' registers.
"""

import struct

import kernel
from lab import is_core

# The watchdog's event would write to the same registers.
SCRIPT = "echo 0 2>/dev/null >/proc/sys/kernel/nmi_watchdog; ./guest select cases"


def pairs_on(machine):
    """Each generic event whose map the tool knows, and the raw event for it."""
    (listing,) = machine.tool("list")
    for event in listing["events"]:
        meaning = event.get("meaning", {})
        if event["source"] == "generic" and is_core(event["pmu"]) and "config" in meaning:
            raw = {"type": machine.files[f"{event['pmu']}/type"], "config": meaning["config"]}
            raw["config1"] = meaning.get("config1", 0)
            yield event, event | {"attr": event["attr"] | raw}


def faults_on(model, machine, figures):
    pairs = list(pairs_on(machine))
    cases = b"".join(
        struct.pack("<I", 1) + kernel.pack_group(machine, [event], for_cpu=True)
        for pair in pairs
        for event in pair
    )
    lines = model.run(SCRIPT, {"cases": cases}).splitlines() if pairs else []
    figures["maps"] = len(pairs)
    for (event, _), generic, raw in zip(pairs, lines[::2], lines[1::2], strict=True):
        error, *registers = generic.split()
        # Arm's cycle counter has no register that selects an event.
        is_selected = set(registers) != {"0"} or event["known_as"] == "cycles"
        if generic != raw or error != "0" or not is_selected:
            yield f"{event['name']} programs {generic}, and {event['meaning']} programs {raw}"
