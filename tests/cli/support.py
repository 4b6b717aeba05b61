"""Runs the built tool. Vendor events come from the made-up table unless a test says otherwise."""

import csv
import ctypes
import errno
import json
import os
import platform
import struct
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / os.environ.get("PPE_BUILD", "build")
TOOL = BUILD / "perf-parse-event"
TABLE = BUILD / "tests/events.ppe"
FIXTURES = ROOT / "tests/fixtures/sysfs-trees"
SANITIZED = BUILD.name == "asan"
ENVIRONMENT = {
    k: v for k, v in os.environ.items() if k not in ("PERF_CPUID", "SYSFS_PATH", "COLUMNS")
}
# A table of the user's own would come before the one that was built.
os.environ["XDG_DATA_HOME"] = ENVIRONMENT["XDG_DATA_HOME"] = str(BUILD / "no-data")

sys.path[:0] = [str(ROOT / "tools"), str(ROOT / "tests")]


OPEN_NUMBERS = {
    "x86_64": 298,
    "i686": 336,
    "armv7l": 364,
    "ppc64le": 319,
    "ppc64": 319,
    "s390x": 331,
}
OPEN_NUMBER = OPEN_NUMBERS.get(platform.machine(), 241)


def kernel_refusal():
    """Why this user cannot open an event, or None. It asks the kernel, and none of our code."""
    software, size, dummy = 1, 64, 9
    exclude_kernel_and_hv = 0x60 if sys.byteorder == "little" else 6 << 56
    attr = struct.pack("=IIQ24xQ16x", software, size, dummy, exclude_kernel_and_hv)
    libc = ctypes.CDLL(None, use_errno=True)
    fd = libc.syscall(ctypes.c_long(OPEN_NUMBER), attr, *map(ctypes.c_long, (0, -1, -1, 0)))
    if fd >= 0:
        return os.close(fd)
    error = ctypes.get_errno()
    assert error in (errno.EACCES, errno.EPERM, errno.ENOSYS), os.strerror(error)
    return f"perf_event_open: {os.strerror(error)}"


REFUSAL = kernel_refusal()
needs_perf_events = unittest.skipIf(REFUSAL, REFUSAL)


def fixture(name):
    return FIXTURES / name if (FIXTURES / name).exists() else FIXTURES / f"{name}.txt"


def older_power():
    """A snapshot of a machine whose core PMU's counters are not known."""
    return fixture("power10").read_text().replace("/format/pmc:", "/format/counter:")


def machines():
    return sorted(path.name.removesuffix(".txt") for path in FIXTURES.iterdir())


def run(*args, command=None, machine=None, table=TABLE, stdin=b"", env=None, **options):
    argv = [TOOL, *([command] if command else []), f"--events={table}" if table else "--no-events"]
    if machine:
        argv += ["--machine", fixture(machine) if machine in machines() else machine]
    done = subprocess.run(
        [*argv, *args],
        input=stdin.encode() if isinstance(stdin, str) else stdin,
        stdout=subprocess.PIPE,
        env=ENVIRONMENT | (env or {}),
        timeout=120,
        check=False,
        **({"stderr": subprocess.PIPE} | options),
    )
    # Decoding is a check too: nothing but UTF-8 may come out.
    done.stdout, done.stderr = done.stdout.decode(), (done.stderr or b"").decode()
    assert "Sanitizer" not in done.stderr and "runtime error" not in done.stderr, done.stderr
    return done


def ask(*args, **options):
    done = run("--json", *args, **options)
    assert done.returncode in (0, 1), done.stderr
    return json.loads(done.stdout)


def ask_each(texts, *args, **options):
    done = run("--json", "--batch", *args, stdin="".join(f"{t}\n" for t in texts), **options)
    return [json.loads(line) for line in done.stdout.splitlines()]


def codes(answer):
    return [diagnostic["code"] for diagnostic in answer["diagnostics"]]


def configs(answer):
    return [int(event["attr"]["config"], 16) for event in answer["events"]]


def canonical(answer):
    groups = {}
    for event in answer["events"]:
        groups.setdefault(event["leader"], []).append(event["canonical"])
    return ",".join("{" + ",".join(g) + "}" if len(g) > 1 else g[0] for g in groups.values())


class TestCase(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.tmp = Path(folder.name)

    def write(self, content, name="file"):
        path = self.tmp / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def assert_trouble(self, done, words):
        self.assertEqual(done.returncode, 2, done.stderr)
        self.assertIn(words, done.stderr)


def with_code(answer, code):
    """The one diagnostic that has it."""
    (found,) = (d for d in answer["diagnostics"] if d["code"] == code)
    return found


def words_of(diagnostic):
    return f"{diagnostic['message']} {diagnostic.get('help', '')}"


def fixed(answer, diagnostic):
    """The text after each of the diagnostic's fixes."""
    text = answer["text"].encode()
    return [
        (text[: fix["start"]] + fix["text"].encode() + text[fix["end"] :]).decode()
        for fix in diagnostic["fixes"]
    ]


def groups(answer):
    found = {}
    for event in answer["events"]:
        found.setdefault(event["leader"], []).append(event["name"])
    return list(found.values())


def hardware_rows(name):
    with (ROOT / "tests/hardware" / name).open() as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def counters_of(machine, *options, **more):
    """The number of general counters and its source, by PMU."""
    facts = ask("--facts", *options, command="list", machine=machine, **more)["facts"]
    return {f["pmu"]: (int(f["value"]), f["source"]) for f in facts if "counters" in f["fact"]}


def assumed(answer):
    return [fact["fact"] for fact in answer.get("assumed", [])]


def decode(log, machine=None, *args):
    stdin = log.read_bytes() if isinstance(log, Path) else log
    return ask(*args, command="decode", machine=machine, stdin=stdin)
