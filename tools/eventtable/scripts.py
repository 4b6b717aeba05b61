"""Runs the scripts with which a newer kernel tree, such as 7.3, adds metrics as perf is built."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from os import cpu_count
from pathlib import Path
from typing import NamedTuple

from .model import InputError

OPTIONS_FOR_FILE: dict[str, list[str]] = {
    "extra-metrics.json": [],
    "extra-metricgroups.json": ["-metricgroups"],
}


class Run(NamedTuple):
    script: Path
    arguments: list[str]
    output: Path  # the file that perf's build would write


def script_for(model: Path, root: Path) -> list[str]:
    """The script's name and how it is told the model. Empty if none serves that model."""
    match model.relative_to(root).parts:
        case ("x86", name):
            return ["amd_metrics.py" if name.startswith("amdzen") else "intel_metrics.py", name]
        case ("arm64", "arm", name) if name != "cmn":
            return ["arm64_metrics.py", "arm", name]
    return []


def planned_runs(root: Path) -> list[Run]:
    """What perf's build would run for the folder `arch`, less what has been built there."""
    runs = []
    for model in sorted([*root.glob("x86/*"), *root.glob("arm64/arm/*")]):
        command = script_for(model, root) if model.is_dir() else []
        if not command or not (script := root.resolve().parent / command[0]).is_file():
            continue
        runs += [
            Run(script.resolve(), [*options, *command[1:], str(root)], model / name)
            for name, options in OPTIONS_FOR_FILE.items()
            if not (model / name).exists()
        ]
    return runs


def output_of(run: Run) -> str:
    argv = [sys.executable, "-B", str(run.script), *run.arguments]
    done = subprocess.run(argv, capture_output=True, encoding="utf-8", check=False)
    if done.returncode:
        model = run.output.parent.name
        raise InputError(f"{run.script} failed for {model}: {done.stderr.strip()[-400:]}")
    return done.stdout


def generated_files(root: Path, tree: Path | None, allowed: bool) -> dict[Path, str]:
    """`tree` is the kernel tree that the user named, if any. No script outside it is run."""
    runs = planned_runs(root)
    refused = set()
    for script in sorted({run.script for run in runs}):
        if not allowed:
            why = "--no-scripts"
        elif not tree or not script.is_relative_to(tree.resolve()):
            why = "it is not inside a kernel tree that was named"
        else:
            print(f"gen-events.py: running {script}", file=sys.stderr)
            continue
        refused.add(script)
        print(f"gen-events.py: not running {script} for its metrics ({why})", file=sys.stderr)
    runs = [run for run in runs if run.script not in refused]
    with ThreadPoolExecutor(cpu_count()) as pool:
        return dict(zip((run.output for run in runs), pool.map(output_of, runs), strict=True))
