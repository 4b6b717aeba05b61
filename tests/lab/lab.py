"""The lab's models, and ways to ask their kernels and our tool."""

import json
import os
import re
import shutil
import subprocess
import tempfile
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
BUILD = ROOT / os.environ.get("PPE_BUILD", "build")
PMUS = "/sys/bus/event_source/devices/"
OWN_FOLDER = "/sys/perf-parse-event/"
MEASURED_OF_PMU = re.compile(f"{OWN_FOLDER}measured/[^:]*/")
# The newest comes first.
ALL_SERIES = ["7.3", "6.12", "6.1", "5.10"]


def shell(*command, **options):
    return subprocess.run(
        command, stdout=subprocess.PIPE, errors="backslashreplace", check=True, **options
    ).stdout


@dataclass(frozen=True)
class Model:
    name: str
    arch: str
    cpuids: str
    description: str
    evidence: str
    reconstructed: str
    same_as: str

    def run(self, script, files=None, executable=(), seconds=600):
        """What the script prints in this model's kernel, where ./guest is guest.c."""
        environment = {"LAB_SECONDS": str(seconds)} | os.environ
        with tempfile.TemporaryDirectory() as folder:
            build = BUILD / "arm64" if self.arch == "arm64" else BUILD
            shutil.copy(build / "tests/lab/guest", folder)
            for name, content in {"run": script.encode(), **(files or {})}.items():
                (Path(folder) / name).write_bytes(content)
            for name in executable:
                (Path(folder) / name).chmod(0o755)
            try:
                return shell(HERE / "boot", self.name, folder, env=environment)
            except subprocess.CalledProcessError as error:
                raise SystemExit(f"{self.name} failed:\n{error.stdout[-2000:]}") from error


def version(series):
    return [int(number) for number in series.split(".")]


def kernel_series():
    if "LAB_SOURCE" not in os.environ:
        return os.environ.get("LAB_SERIES", "6.12")
    release = shell("make", "-sC", os.environ["LAB_SOURCE"], "kernelversion")
    return ".".join(release.split(".")[:2]).strip()


def models(names):
    """Those with these names, which may be the shapes of guests. With no names, all."""
    listing = subprocess.run(
        [HERE / "boot", "--list", *names], stdout=subprocess.PIPE, text=True, check=False
    )
    if listing.returncode:
        raise SystemExit(listing.returncode)
    return [Model(*line.split("\t")) for line in listing.stdout.splitlines()]


def on_each(chosen, work):
    """What `work` returns for each model, in order, with one guest for each CPU at a time."""
    for arch in sorted({model.arch for model in chosen if model.arch}):
        shell(HERE / "build", arch)
    with ProcessPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        yield from pool.map(work, chosen)


class Machine:
    """A snapshot in a file, and what the tool says of it."""

    def __init__(self, path, *options):
        self.options = ["--machine", path, *options]
        text = path.read_text()
        self.lacks_fixed_counters = "measured/cpu/fixed:0\n" in text and "GenuineIntel" in text
        # Linux 5.10 lists the metrics of topdown in a guest that lacks them.
        self.hides_topdown = bool(re.search("/hidden:.*0x8000", text))
        self.files = dict(
            line.removeprefix(PMUS).split(":", 1)
            for line in text.splitlines()
            if line.startswith(PMUS)
        )

    def tool(self, *args, stdin=""):
        done = subprocess.run(
            [BUILD / "perf-parse-event", *args, "--json", *self.options],
            input=stdin,
            capture_output=True,
            text=True,
            check=False,
        )
        if done.returncode not in (0, 1):
            raise SystemExit(f"perf-parse-event {args}: {done.stderr}")
        return [json.loads(line) for line in done.stdout.splitlines()]

    def resolve(self, cases, *options):
        """An answer for each case, which is a text and whether it is for sampling."""
        answers = {}
        for record in (False, True):
            some = [case for case in cases if case[1] == record]
            stdin = "".join(f"{text}\n" for text, _ in some)
            replies = self.tool("--batch", *options, *["--record"] * record, stdin=stdin)
            answers.update(zip(some, replies, strict=True))
        return answers

    def counts_whole_cpus(self, pmu):
        return f"{pmu}/cpumask" in self.files and not is_aux_pmu(pmu)


def is_aux_pmu(pmu):
    return pmu.startswith(("intel_pt", "intel_bts", "arm_spe"))


def is_core(pmu):
    return pmu.startswith(("cpu", "apple_", "armv8_", "armv9_"))
