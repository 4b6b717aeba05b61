"""Runs the perfs that `make perf` builds."""

import os
import subprocess
import sys
from pathlib import Path

sys.path[:0] = [str(Path(__file__).resolve().parents[1] / folder) for folder in ("cli", "lab")]

from support import BUILD, fixture  # noqa: E402

from snapshots import unpack  # noqa: E402
from spied import read_log  # noqa: E402

PERF, STOCK = BUILD / "perf/perf", BUILD / "perf/stock-perf"
# The vendor table of the Linux that those are from.
PERFS_TABLE = BUILD / "linux-6.12.ppe"


def perf(*args, program=PERF, env=None, cwd=None):
    done = subprocess.run(
        [program, *args],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        env=os.environ | (env or {}),
        cwd=cwd,
        text=True,
        errors="replace",
        timeout=1500,
        check=False,
    )
    return done.returncode, done.stdout


class Pretence:
    """A fixture's sysfs, over a kernel that opens everything."""

    def __init__(self, machine, folder, cpuid="Nobody-0-0-0"):
        root = fixture(machine)
        if root.is_file():
            snapshot, root = root, folder / machine
            if not root.exists():
                unpack(snapshot, root)
        self.log = folder / f"{machine}.log"
        self.env = {
            "SYSFS_PATH": f"{root}/sys",
            "PERF_CPUID": cpuid,
            "LD_PRELOAD": str(BUILD / "tests/perf/spy.so"),
            "SPY_LOG": str(self.log),
            "SPY_STEADY": "",
            "SPY_PRETEND": "1",
        }

    def run(self, *args, program=PERF, env=None):
        """The status, what was printed, and the groups that were opened."""
        env = self.env | (env or {})
        status, printed = perf(*args, "true", program=program, env=env, cwd=self.log.parent)
        return status, printed, read_log(self.log.read_text())[0]
