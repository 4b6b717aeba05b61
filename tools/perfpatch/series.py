"""Runs the steps, and writes what each changes as a mail that `git am` takes."""

import difflib
import inspect
import re
from pathlib import Path

from . import features
from .source import Tree, Unsupported
from .steps import STEPS

AUTHOR = "The perf-parse-event authors <perf-parse-event@example.invalid>"


def lines_of(text: str) -> list[str]:
    return re.findall(r".*\n|.+", text)


def diff(path: str, old: str, new: str) -> str:
    before, after = f"a/tools/perf/{path}", f"b/tools/perf/{path}"
    hunks = difflib.unified_diff(
        lines_of(old), lines_of(new), before if old else "/dev/null", after
    )
    return f"diff --git {before} {after}\n" + "new file mode 100644\n" * (not old) + "".join(hunks)


def make_series(root: Path) -> dict[str, str]:
    """Each patch by its file's name."""
    tree, previous = Tree(root), Tree(root)
    if lacking := features.missing(tree):
        raise Unsupported("\n  ".join(lacking))
    series = {}
    for number, step in enumerate(STEPS, 1):
        step(tree)
        subject, _, body = (inspect.getdoc(step) or "").partition("\n")
        diffs = [
            diff(path, previous.read(path), text)
            for path, text in sorted(tree.edited.items())
            if text != previous.read(path)
        ]
        previous.edited = dict(tree.edited)
        slug = "-".join(re.findall(r"\w+", subject)[:7])
        series[f"{number:04}-{slug}.patch"] = (
            f"From {'0' * 40} Mon Sep 17 00:00:00 2001\nFrom: {AUTHOR}\n"
            f"Subject: [PATCH {number}/{len(STEPS)}] {subject}\n{body}\n---\n{''.join(diffs)}"
        )
    return series
