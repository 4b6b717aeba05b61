"""Restores the bits that the kernel's JSON has lost or misplaced in some of Intel's events."""

import csv
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from .model import Catalogue, Event

DATA = Path(__file__).with_name("intel-corrections.tsv")


class Correction(NamedTuple):
    model: str
    pmu: str
    event: str
    field: str
    wrong: int
    right: int


def read_corrections() -> list[Correction]:
    lines = [line for line in DATA.read_text().splitlines() if not line.startswith("#")]
    return [
        Correction(model, pmu, event, field, int(wrong, 16), int(right, 16))
        for model, pmu, event, field, wrong, right in csv.reader(lines, delimiter="\t")
    ]


def apply(correction: Correction, event: Event) -> Event:
    """A source with any other value has changed since the list was made, and is believed."""
    settings = dict(event.settings)
    if event.problem or settings.get(correction.field, 0) != correction.wrong:
        return event
    settings[correction.field] = correction.right
    return replace(event, settings=tuple(settings.items()), corrected=True)


def corrected(catalogue: Catalogue) -> Catalogue:
    known = {(found.model, found.pmu, found.event): found for found in read_corrections()}
    for model in catalogue.models:
        for index, event in enumerate(model.events):
            if correction := known.get((model.name, event.pmu, event.name)):
                model.events[index] = apply(correction, event)
    return catalogue
