"""Runs commands under both perfs on a fixture, for the PMUs that no lab can boot."""

import shlex
import tempfile
from pathlib import Path

from perfs import BUILD, Pretence, perf
from runs import Result, Run
from spied import read_log
from support import fixture


class Pretended:
    has_kernel, arch = False, None

    def __init__(self, name, cpuid):
        self.name, self.cpuid = name, cpuid

    def snapshot(self):
        return fixture(self.name).read_text()

    def run_all(self, commands, alike=""):
        with tempfile.TemporaryDirectory() as folder:
            machine, out = Pretence(self.name, Path(folder), self.cpuid), Path(folder, "out")
            env = machine.env | {"SPY_STEADY": alike}

            def run(side, arguments):
                out.write_text("")
                program = BUILD / "perf" / side
                status, printed = perf(
                    *shlex.split(arguments), program=program, env=env, cwd=folder
                )
                log = read_log(machine.log.read_text())
                return Run(status, out.read_text() or printed, printed, *log)

            return [Result(c, *(run(*side) for side in c.for_each_side())) for c in commands]
