"""Reduces the map files' regular expressions to patterns that need no regex engine.

A simple pattern is a run of atoms (`.`, `[set]`, `\\c` or a character), each perhaps starred.
"""

import re

CLASSES = {"[:xdigit:]": "0-9a-fA-F", "[:digit:]": "0-9", "[:alnum:]": "0-9a-zA-Z"}
ATOM = re.compile(r"\[[^]^[][^][]*\]|\\\W|[^][()|*+?{}\\]")
REPEAT = re.compile(r"[*+?]|\{(\d{1,2})\}")
MOST_PATTERNS = 4096


def simplify(expression: str) -> tuple[str, ...]:
    """Simple patterns that together match what `expression` does. Raises ValueError."""
    text = expression.removeprefix("^").removesuffix("$")
    for name, members in CLASSES.items():
        text = text.replace(name, members)
    patterns, rest = alternatives(text)
    if rest:
        raise ValueError(f"unbalanced ')' in {expression!r}")
    return tuple(patterns)


def alternatives(text: str) -> tuple[list[str], str]:
    finished: list[str] = []
    current = [""]
    while text and text[0] != ")":
        if text[0] == "|":
            finished, current, text = finished + current, [""], text[1:]
            continue
        choices, text = element(text)
        current = [start + choice for start in current for choice in choices]
        if len(current) > MOST_PATTERNS:
            raise ValueError("too many alternatives")
    return finished + current, text


def element(text: str) -> tuple[list[str], str]:
    if text[0] == "(":
        choices, rest = alternatives(text[1:])
        if not rest:
            raise ValueError("unbalanced '('")
        return ([*choices, ""], rest[2:]) if rest[1:2] == "?" else (choices, rest[1:])
    match = ATOM.match(text)
    if not match:
        raise ValueError(f"unsupported syntax at {text!r}")
    atom, rest = match[0], text[match.end() :]
    repeat = REPEAT.match(rest)
    if not repeat:
        return [atom], rest
    forms = {"*": [f"{atom}*"], "+": [f"{atom}{atom}*"], "?": [atom, ""]}
    return forms.get(repeat[0]) or [atom * int(repeat[1])], rest[repeat.end() :]
