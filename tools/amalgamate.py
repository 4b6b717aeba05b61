#!/usr/bin/env python3
"""Join the library's sources into one file of C.

A name that is private to a file gets that file's number, since several files may use one name.
A name that the files share becomes static, unless it is public.
"""

import argparse
import re
from pathlib import Path

PREAMBLE = """\
/* SPDX-License-Identifier: MIT */
/*
 * libperf-parse-event in one file, made by `make amalgamation`. Compile it as C11, with -pthread.
 * It has no vendor table and no catalogue of its own. Name them in the machine's options, or
 * define PPE_INSTALLED_TABLE as the table's path and PPE_INSTALLED_MACHINES as the folder's.
 *
{licence}
 */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#ifndef _FILE_OFFSET_BITS
#define _FILE_OFFSET_BITS 64
#endif
#ifndef PPE_INSTALLED_TABLE
#define PPE_INSTALLED_TABLE NULL
#endif
#ifndef PPE_INSTALLED_MACHINES
#define PPE_INSTALLED_MACHINES ""
#endif
#include "perf-parse-event.h"

/* Some of what becomes static here is only for the library's own tests. */
#pragma GCC diagnostic ignored "-Wunused-function"
"""
GENERATED_START = """\
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wpragmas"
#pragma GCC diagnostic ignored "-Wunknown-warning-option"
#pragma GCC diagnostic ignored "-Wunused-but-set-variable"
#pragma GCC diagnostic ignored "-Wmissing-prototypes"
"""
PUBLIC_HEADER = "perf-parse-event.h"
INCLUDE = re.compile(r'^#include "(.*)"\n', re.M)
LIST_INCLUDE = re.compile(r'^#include "(.*\.def)"\n', re.M)
TOKEN = re.compile(
    r"""/\*.*?\*/|//[^\n]*|^\#\s*include[^\n]*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|->|\w+|\S|\s+""",
    re.S | re.M,
)
# These rely on the layout that clang-format gives.
PRIVATE_NAMES = (
    re.compile(r"^static\b(?:[^(=;{\[]|PPE_VECTOR\([^)]*\))*?\b([a-z]\w*)\s*[(\[=;]", re.M),
    # flex defines the limits of integers for a system that lacks them.
    re.compile(r"^\s*#\s*define\s+(?!_|U?INT\d+_|SIZE_MAX)(\w+)", re.M),
    re.compile(r"^\} (\w+)(?:\[\w*\])*(?: =|;)", re.M),
    re.compile(r"^typedef [^;{]*?\b([a-z]\w*)(?:;|\([^;]*;)", re.M),
)
# The start of a declaration or a definition of a function or an object that is not static. Bison
# does not indent local variables, and the registry of drivers declares its objects in a macro.
SHARED_NAME = re.compile(
    r"(?:^(?!static|typedef|(?:struct|union|enum) \w+;)(?:extern )?|extern )"
    r"(?=(?:\w+[ \t*]+)+\n?(ppe_[\w#]+|yy\w+(?=[ \\\n]*\())[ \\\n]*[(\[=;,])",
    re.M,
)
TAG_WORDS = ("struct", "union", "enum")
# A lexer pastes YYEOF into the name of a token.
GENERATED_NAME = re.compile("yy|YY(?!EOF)|flex_|FLEX")


def private_names(tokens: list[str]) -> tuple[set[str], set[str]]:
    """The ordinary names that a file defines for itself, and its tags."""
    code = "".join(" " if token.startswith(("/*", '"', "'")) else token for token in tokens)
    names = {name for pattern in PRIVATE_NAMES for name in pattern.findall(code)}
    for body in re.findall(r"\benum(?: \w+)? \{([^}]*)\}", code):
        names |= set(re.findall(r"(?:^|,)\s*(\w+)\s*(?==|,|$)", body))
    tags = set(re.findall(r"\b(?:struct|union|enum) (\w+) \{", code))
    # The headers declare these.
    return names, {tag for tag in tags if not tag.startswith("ppe_")}


def rename(text: str, number: int, is_generated: bool) -> str:
    tokens = TOKEN.findall(text)
    names, tags = private_names(tokens)
    code = [at for at, token in enumerate(tokens) if token.strip() and not token.startswith("/*")]
    words = ["", "", *(tokens[at] for at in code), ""]
    holds_members = [False]
    for index, at in enumerate(code):
        before_last, last, word, following = words[index : index + 4]
        if word == "{":
            holds_members.append(bool({"struct", "union"} & {before_last, last}))
        elif word == "}" and len(holds_members) > 1:
            holds_members.pop()
        is_member = last in (".", "->") or (holds_members[-1] and following in ";,[:)")
        is_private = word in tags if last in TAG_WORDS else word in names and not is_member
        if is_private or (is_generated and GENERATED_NAME.match(word)):
            tokens[at] = f"{word}_{number}"
    return "".join(tokens)


def made_static(text: str, public: set[str]) -> str:
    return SHARED_NAME.sub(lambda match: match[0] if match[1] in public else "static ", text)


class Amalgamation:
    def __init__(self, folders: list[Path]) -> None:
        self.folders = folders
        self.included = {PUBLIC_HEADER}

    def expand(self, text: str) -> str:
        return INCLUDE.sub(lambda match: self.header(match[1]), text)

    def header(self, name: str) -> str:
        if name in self.included:
            return ""
        self.included.add(name)
        path = next(folder / name for folder in self.folders if (folder / name).is_file())
        return self.expand(without_line_marks(path.read_text()))

    def source(self, path: Path, number: int, is_generated: bool) -> str:
        # A list of X macros is part of each file that includes it.
        text = LIST_INCLUDE.sub(lambda match: Path(match[1]).read_text(), path.read_text())
        text = self.expand(rename(without_line_marks(text), number, is_generated))
        if is_generated:
            text = f"{GENERATED_START}{text}#pragma GCC diagnostic pop\n"
        return f"\n/* ==== {number}: {path.name if is_generated else path} ==== */\n{text}"


def without_line_marks(text: str) -> str:
    return re.sub(r"^#line .*\n", "", text, flags=re.M)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sources", type=Path, nargs="+", required=True)
    parser.add_argument("--generated", type=Path, nargs="+", required=True, help="by flex or bison")
    args = parser.parse_args()
    amalgamation = Amalgamation([Path(), *(path.parent for path in args.generated)])
    licence = "\n".join(f" * {line}".rstrip() for line in Path("LICENSE").read_text().splitlines())
    print(PREAMBLE.format(licence=licence), end="")
    public = set(re.findall(r"ppe_\w+", Path("lib/exports.map").read_text()))
    for number, path in enumerate([*sorted(args.sources), *args.generated], 1):
        text = amalgamation.source(path, number, path in args.generated)
        print(made_static(text, public), end="")


if __name__ == "__main__":
    main()
