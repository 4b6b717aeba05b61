"""Reads the files of a source. Every failure names its file."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .model import InputError


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: not UTF-8: {error}") from error


def parse_json(path: Path, text: str | bytes) -> object:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"{path}:{error.lineno}: {error.msg}") from error
    except (UnicodeDecodeError, RecursionError) as error:
        raise InputError(f"{path}: not JSON: {error}") from error


@contextmanager
def blaming(path: Path, what: str) -> Iterator[None]:
    """Turns what a wrongly shaped file raises into an error that says where."""
    try:
        yield
    except KeyError as error:
        raise InputError(f"{path}: {what} lacks {error}") from error
    except (ValueError, TypeError, AttributeError) as error:
        raise InputError(f"{path}: {what} is malformed: {error}") from error
