"""Lays the table out. docs/contributing.md describes the format; pmu/table.c reads it."""

import struct
import zlib
from collections import defaultdict
from collections.abc import Iterable

from .model import Catalogue, Event, Metric, Model

MAGIC = b"PPEVENTS"
VERSION = 1
BLOCK_SIZE = 1024
HEADER = struct.Struct("<8s17I")
RECORD = struct.Struct("<dQ5I2BH")
PER_PACKAGE, DEPRECATED, FIXED_ONLY, PRECISE_ONLY, CORRECTED = 1, 2, 4, 8, 16


def name_hash(name: str) -> int:
    """Eight bytes at a step, each with bit 5 set so that case does not matter."""
    encoded, value = name.encode(), 0
    for at in range(0, len(encoded), 8):
        word = int.from_bytes(encoded[at : at + 8], "little") | 0x2020202020202020
        value = (value ^ word) * 0x9E3779B97F4A7C15 % 2**64
        value ^= value >> 32
    return value % 2**32


def words(values: Iterable[int]) -> bytes:
    return b"".join(struct.pack("<I", value) for value in values)


class Writer:
    """Appends pieces and returns their offsets. Equal pieces are stored once."""

    def __init__(self) -> None:
        self.content = bytearray(HEADER.size)
        self.offsets: dict[bytes, int] = {}

    def add(self, piece: bytes) -> int:
        if piece not in self.offsets:
            self.offsets[piece] = len(self.content)
            self.content += piece
        return self.offsets[piece]

    def string(self, text: str) -> int:
        encoded = text.encode(errors="replace")
        return self.add(words([len(encoded)]) + encoded + b"\0") if text else 0

    def event(self, event: Event) -> int:
        flags = (
            PER_PACKAGE * event.per_package
            | DEPRECATED * event.deprecated
            | FIXED_ONLY * event.fixed_only
            | PRECISE_ONLY * event.precise_only
            | CORRECTED * event.corrected
        )
        prose = words(map(self.string, (event.summary, event.details, event.topic)))
        strings = map(self.string, (event.unit, "\n".join(event.compat), event.problem))
        record = RECORD.pack(
            event.scale,
            event.period,
            self.add(prose),
            *strings,
            event.general_counters,
            flags,
            min(event.extra_registers, 255),
            len(event.settings),
        )
        settings = (struct.pack("<IQ", self.string(n), value) for n, value in event.settings)
        return self.add(record + b"".join(settings))

    def index(self, names: dict[str, list[bytes]]) -> tuple[int, int]:
        slots = [0] * (1 << (2 * len(names)).bit_length())
        for name, places in sorted(names.items()):
            encoded = name.encode()
            record = words([len(places), len(encoded)]) + encoded + b"\0" + b"".join(places)
            slot = name_hash(name)
            while slots[slot % len(slots)]:
                slot += 1
            slots[slot % len(slots)] = self.add(record)
            # The name inside the record is a string too; the models' lists share it.
            self.offsets[words([len(encoded)]) + encoded + b"\0"] = self.add(record) + 4
        return self.add(words(slots)), len(slots)

    def model(self, model: Model, pmus: dict[str, int]) -> bytes:
        events = ((self.string(e.name), pmus[e.pmu], self.event(e)) for e in model.events)
        counters = [(pmus[pmu], n) for pmu, n in sorted(model.general_counters.items()) if n]
        return words(
            [
                self.string(model.name),
                self.string(model.vendor),
                self.add(b"".join(map(words, events))),
                len(model.events),
                self.add(b"".join(map(words, counters))),
                len(counters),
            ]
        )

    def metric(self, metric: Metric, pmus: dict[str, int]) -> bytes:
        texts = (
            *(metric.name, metric.formula, ";".join(metric.groups), metric.threshold),
            *(metric.scale_unit, metric.constraint, "\n".join(metric.compat)),
            *(metric.aggregation, metric.summary, metric.details),
        )
        return words([*map(self.string, texts), pmus[metric.pmu] + 1 if metric.pmu else 0])

    def metrics(self, model: Model, pmus: dict[str, int]) -> bytes:
        metrics = b"".join([self.metric(metric, pmus) for metric in model.metrics])
        groups = b"".join(words(map(self.string, g)) for g in sorted(model.metric_groups.items()))
        return words(
            [self.add(metrics), len(model.metrics), self.add(groups), len(model.metric_groups)]
        )


def build_table(catalogue: Catalogue) -> bytes:
    writer = Writer()
    events = [event for model in catalogue.models for event in model.events]
    units = {event.pmu for event in events}
    units |= {metric.pmu for model in catalogue.models for metric in model.metrics if metric.pmu}
    pmus = {pmu: index for index, pmu in enumerate(sorted(units))}

    # What every run reads comes first, to touch few pages.
    cpu_rows = [(writer.string(c.arch), writer.string(c.pattern), c.model) for c in catalogue.cpus]
    cpus_at = writer.add(b"".join(map(words, cpu_rows)))
    pmus_at = writer.add(words(map(writer.string, pmus)))
    for text in sorted({name for event in events for name, _ in event.settings}):
        writer.string(text)

    names: dict[str, list[bytes]] = defaultdict(list)
    for number, model in enumerate(catalogue.models):
        for event in model.events:
            place = struct.pack("<2HI", number, pmus[event.pmu], writer.event(event))
            names[event.name].append(place)
    index_at, slot_count = writer.index(names)
    models_at = writer.add(b"".join([writer.model(model, pmus) for model in catalogue.models]))

    metric_names_at = writer.add(words(map(writer.string, sorted(catalogue.metric_names))))
    metrics_at = writer.add(b"".join([writer.metrics(model, pmus) for model in catalogue.models]))

    sources_at = writer.add(words(map(writer.string, catalogue.sources)))

    content = writer.content
    HEADER.pack_into(
        content,
        0,
        MAGIC,
        VERSION,
        HEADER.size,
        len(content),
        *(cpus_at, len(cpu_rows)),
        *(pmus_at, len(pmus)),
        *(models_at, len(catalogue.models)),
        *(index_at, slot_count),
        *(metric_names_at, len(catalogue.metric_names)),
        *(metrics_at, len(catalogue.models)),
        *(sources_at, len(catalogue.sources)),
    )
    blocks = (content[at : at + BLOCK_SIZE] for at in range(0, len(content), BLOCK_SIZE))
    return bytes(content) + words(map(zlib.adler32, blocks))
