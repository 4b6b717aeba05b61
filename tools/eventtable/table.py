"""Imports a table that was made before, so that a CPU can be added without its other sources."""

import struct
import zlib
from collections.abc import Iterator
from pathlib import Path

from .model import Catalogue, CpuPattern, Event, InputError, Metric, Model
from .write import (
    BLOCK_SIZE,
    CORRECTED,
    DEPRECATED,
    FIXED_ONLY,
    MAGIC,
    PER_PACKAGE,
    PRECISE_ONLY,
    RECORD,
    VERSION,
)

FIRST_ARRAY, ARRAYS = 20, 7


def is_table(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(MAGIC)) == MAGIC


class Reader:
    def __init__(self, content: bytes) -> None:
        self.content = content
        version, header_size, size = self.words(len(MAGIC), 3)
        blocks = [content[at : min(at + BLOCK_SIZE, size)] for at in range(0, size, BLOCK_SIZE)]
        if version != VERSION or tuple(map(zlib.adler32, blocks)) != self.words(size, len(blocks)):
            raise ValueError
        # An older table's header ends before the later arrays.
        self.arrays = [
            self.words(at, 2) if at < header_size else (0, 0)
            for at in range(FIRST_ARRAY, FIRST_ARRAY + 8 * ARRAYS, 8)
        ]
        self.pmus = self.strings(self.arrays[1])

    def words(self, at: int, count: int) -> tuple[int, ...]:
        return struct.unpack_from(f"<{count}I", self.content, at)

    def rows(self, array: tuple[int, ...], width: int) -> Iterator[tuple[int, ...]]:
        return (self.words(array[0] + 4 * width * row, width) for row in range(array[1]))

    def string(self, at: int) -> str:
        return self.content[at + 4 : at + 4 + self.words(at, 1)[0]].decode() if at else ""

    def strings(self, array: tuple[int, ...]) -> list[str]:
        return [self.string(at) for (at,) in self.rows(array, 1)]

    def event(self, name: int, pmu: int, at: int) -> Event:
        fields = RECORD.unpack_from(self.content, at)
        scale, period, prose, unit, compat, problem, counters, flags, registers, count = fields
        summary, details, topic = self.strings((prose, 3))
        settings = self.rows((at + RECORD.size, count), 3)
        return Event(
            name=self.string(name),
            pmu=self.pmus[pmu],
            settings=tuple((self.string(field), low | high << 32) for field, low, high in settings),
            summary=summary,
            details=details,
            topic=topic,
            scale=scale,
            unit=self.string(unit),
            period=period,
            general_counters=counters,
            extra_registers=registers,
            fixed_only=bool(flags & FIXED_ONLY),
            per_package=bool(flags & PER_PACKAGE),
            deprecated=bool(flags & DEPRECATED),
            precise_only=bool(flags & PRECISE_ONLY),
            corrected=bool(flags & CORRECTED),
            compat=tuple(self.string(compat).splitlines()),
            problem=self.string(problem),
        )

    def metric(self, row: tuple[int, ...]) -> Metric:
        name, formula, groups, threshold, scale_unit, constraint, compat, *rest = map(
            self.string, row[:-1]
        )
        aggregation, summary, details = rest
        return Metric(
            *(name, formula, tuple(filter(None, groups.split(";"))), threshold, scale_unit),
            constraint=constraint,
            aggregation=aggregation,
            pmu=self.pmus[row[-1] - 1] if row[-1] else "",
            compat=tuple(compat.splitlines()),
            summary=summary,
            details=details,
        )

    def model(self, row: tuple[int, ...]) -> Model:
        events = [self.event(*event) for event in self.rows(row[2:4], 3)]
        counters = {self.pmus[pmu]: count for pmu, count in self.rows(row[4:6], 2)}
        return Model(self.string(row[0]), self.string(row[1]), events, counters)

    def catalogue(self) -> Catalogue:
        cpus, _, model_rows, _, metric_names, metrics, sources = self.arrays
        models = [self.model(row) for row in self.rows(model_rows, 6)]
        for model, row in zip(models, self.rows(metrics, 4), strict=False):
            model.metrics = [self.metric(metric) for metric in self.rows(row[:2], 11)]
            groups = self.rows(row[2:], 2)
            model.metric_groups = {self.string(name): self.string(text) for name, text in groups}
        return Catalogue(
            models=models,
            cpus=[CpuPattern(self.string(a), self.string(p), m) for a, p, m in self.rows(cpus, 3)],
            metric_names=set(self.strings(metric_names)),
            sources=self.strings(sources) or ["a table that does not say"],
        )


def read_table(path: Path) -> Catalogue:
    try:
        return Reader(path.read_bytes()).catalogue()
    except (ValueError, IndexError, struct.error) as error:
        raise InputError(f"{path}: the table is damaged, or in a newer format") from error
