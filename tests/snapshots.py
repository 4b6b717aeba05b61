#!/usr/bin/env python3
"""Write a one-file snapshot out as a directory tree: snapshots.py SNAPSHOT DIRECTORY"""

import re
import sys
from collections import defaultdict
from pathlib import Path


def x86_cpuid(snapshot: str) -> str:
    info = dict(re.findall(r"^/proc/cpuinfo:([\w ]+?)\s*: (.*)$", snapshot, re.MULTILINE))
    if "vendor_id" not in info:
        return ""
    model, stepping = int(info["model"]), int(info.get("stepping", 0))
    return f"{info['vendor_id']}-{info['cpu family']}-{model:X}-{stepping:X}"


def unpack(snapshot: Path, root: Path) -> None:
    files: dict[str, str] = defaultdict(str)
    for line in snapshot.read_text().splitlines():
        if line.startswith("/"):
            path, _, content = line.partition(":")
            files[path.lstrip("/")] += f"{content}\n"
    for path, content in files.items():
        if ".." in Path(path).parts:
            sys.exit(f"{snapshot}: /{path} leads out of the directory")
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(content)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    unpack(Path(sys.argv[1]), Path(sys.argv[2]))
