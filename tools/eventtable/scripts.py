"""Runs the scripts with which a newer kernel tree, such as 7.3, adds metrics as perf is built."""

import subprocess
import sys
from pathlib import Path

from .model import InputError

OPTIONS_FOR_FILE: dict[str, list[str]] = {
    "extra-metrics.json": [],
    "extra-metricgroups.json": ["-metricgroups"],
}


def script_for(model: Path, root: Path) -> list[str]:
    """The script's name and how it is told the model. Empty if none serves that model."""
    match model.relative_to(root).parts:
        case ("x86", name):
            return ["amd_metrics.py" if name.startswith("amdzen") else "intel_metrics.py", name]
        case ("arm64", "arm", name):
            return ["arm64_metrics.py", "arm", name]
    return []


def generated_files(model: Path, root: Path) -> dict[Path, str]:
    """What perf's build would add to the model's folder, unless it has been built there."""
    command = script_for(model, root)
    script = root.resolve().parent / command[0] if command else None
    if not script or not script.is_file():
        return {}
    files = {}
    for name, options in OPTIONS_FOR_FILE.items():
        if (model / name).exists():
            continue
        argv = [sys.executable, "-B", str(script), *options, *command[1:], str(root)]
        done = subprocess.run(argv, capture_output=True, encoding="utf-8", check=False)
        if done.returncode:
            raise InputError(f"{script} failed for {model.name}: {done.stderr.strip()[-400:]}")
        files[model / name] = done.stdout
    return files
