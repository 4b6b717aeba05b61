#!/usr/bin/env python3
"""Write a man page for each part of the public header, and a link to it for each function.

    tools/gen-man.py HEADER FOLDER

A comment describes the functions that follow it, up to the next comment or blank line.
"""

import re
import sys
from dataclasses import dataclass, field
from pathlib import Path

LIBRARY = "libperf-parse-event"
PART = re.compile(r"^/\* ---- (.*) ---- \*/$", re.M)
PIECE = re.compile(
    r"(?P<comment>/\*.*?\*/)|(?P<function>PPE_API .*?;)|(?P<blank>\n\n)"
    r"|(?P<type>^(?:struct|enum) \w+ \{.*?\};|^typedef .*?;|^#define PPE_(?!API)[^\n]*)",
    re.S | re.M,
)


@dataclass
class Part:
    title: str
    # Each is a comment, with the prototypes that it describes.
    entries: list[tuple[str, list[str]]] = field(default_factory=list)
    types: list[str] = field(default_factory=list)


def name_of(prototype: str) -> str:
    return prototype.partition("(")[0].split()[-1].lstrip("*")


def read_part(title: str, text: str) -> Part:
    part, comment = Part(title), ""
    for piece in PIECE.finditer(text):
        if piece["function"]:
            if not comment:
                sys.exit(f"gen-man.py: no comment describes {name_of(piece[0])}()")
            part.entries[-1][1].append(" ".join(piece[0].split()[1:]))
        elif piece["comment"]:
            comment = piece[0]
            part.entries.append((comment, []))
        elif piece["type"] and comment and not part.entries[-1][1]:
            part.types.append(f"{part.entries.pop()[0]}\n{piece[0]}")
            comment = ""
        elif piece["type"]:
            part.types.append(piece[0])
        else:
            comment = ""
    return part


def escape(text: str) -> str:
    text = text.replace("\\", r"\e").replace("-", r"\-").replace("'", r"\(aq")
    return re.sub(r"^\.", r"\\&.", text, flags=re.M)


def prose(comment: str) -> str:
    words = escape(" ".join(re.sub(r"^\s*/?\*/?|\*/$", "", comment, flags=re.M).split()))
    words = re.sub(r"`([^`]*)`", r"\\fI\1\\fR", words)
    return re.sub(r"\b(ppe_\w+)\(\)", r"\\fB\1\\fR()", words)


def page(part: Part, names: list[str]) -> str:
    subject = part.title[0].lower() + part.title[1:]
    lines = [
        f'.TH {names[0].upper()} 3 "" perf-parse-event "Library Functions"',
        *(".nh", ".ad l", ".SH NAME"),
        f"{', '.join(names)} \\- {escape(LIBRARY)}: {escape(subject)}",
        *(".SH SYNOPSIS", f".B #include <{escape('perf-parse-event.h')}>", ".SH DESCRIPTION"),
    ]
    for comment, prototypes in part.entries:
        for index, prototype in enumerate(prototypes):
            bold = prototype.replace(f"{name_of(prototype)}(", f"\\fB{name_of(prototype)}\\fR(")
            lines += [".br" if index else ".PP", bold]
        lines += [".RS", prose(comment), ".RE"] if prototypes else [".PP", prose(comment)]
    if part.types:
        lines += [".SH TYPES", ".nf", escape("\n\n".join(part.types).expandtabs(8)), ".fi"]
    lines += [".SH SEE ALSO", f".BR {escape(LIBRARY)} (3)"]
    return "\n".join([*lines, "has the rules for errors, lifetimes and threads.\n"])


def main(header: Path, folder: Path) -> None:
    _, *pieces = PART.split(header.read_text())
    folder.mkdir(parents=True, exist_ok=True)
    for title, text in zip(pieces[::2], pieces[1::2], strict=True):
        part = read_part(title, text)
        names = [name_of(prototype) for _, prototypes in part.entries for prototype in prototypes]
        (folder / f"{names[0]}.3").write_text(page(part, names))
        for name in names[1:]:
            (folder / f"{name}.3").symlink_to(f"{names[0]}.3")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]))
