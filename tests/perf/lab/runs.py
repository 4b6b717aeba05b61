"""A command, and what each perf did with it."""

from typing import NamedTuple

SIDES = ("stock-perf", "perf")


class Command(NamedTuple):
    arguments: str
    steady: bool = False  # whether spy.c gives the counts
    for_stock: str = ""  # its arguments, if they differ
    names: tuple = ()  # of `perf list`, if it is there to try them
    verdict: str = ""  # which the linked perf must give
    patience: int = 10  # in seconds, because stock perf 6.12 hangs on some

    def for_each_side(self):
        return zip(SIDES, (self.for_stock or self.arguments, self.arguments), strict=True)


class Run(NamedTuple):
    status: int
    out: str
    err: str
    groups: list
    refused: set
    errors: set


class Result(NamedTuple):
    command: Command
    stock: Run
    linked: Run
