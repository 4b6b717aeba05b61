"""tests/expected/MACHINE.txt holds `$ ARGUMENTS` lines, each followed by what the tool prints."""

import os
import re
import shlex
import subprocess

from support import ROOT, TestCase, machines, run

EXPECTED = ROOT / "tests/expected"
COMMANDS = ("plan", "list", "decode", "fix", "capture", "complete")


def transcript(machine, line):
    args = shlex.split(line)
    command = args.pop(0) if args[0] in COMMANDS else None
    done = run(*args, command=command, machine=machine, stderr=subprocess.STDOUT, cwd=ROOT)
    return f"$ {line}\n{done.stdout}" + (f"[exit {done.returncode}]\n" if done.returncode else "")


class Transcripts(TestCase):
    def test_each_machine(self):
        for machine in machines():
            with self.subTest(machine):
                path = EXPECTED / f"{machine}.txt"
                lines = re.findall(r"^\$ (.*)$", path.read_text(), re.MULTILINE)
                actual = "\n".join(transcript(machine, line) for line in lines)
                if os.environ.get("PPE_UPDATE"):
                    path.write_text(actual)
                self.assertTrue(lines)
                self.assertEqual(path.read_text(), actual)

    def test_each_code_is_shown_and_documented(self):
        known = set(re.findall(r'X\(\w+, "([\w-]+)"', (ROOT / "base/codes.h").read_text()))
        manual = (ROOT / "docs/diagnostics.md").read_text()
        self.assertEqual(known, set(re.findall(r"^\| `([\w-]+)` \|", manual, re.MULTILINE)))
        shown = "".join(path.read_text() for path in EXPECTED.iterdir())
        others = (path for path in ROOT.glob("tests/cli/test_*.py") if path.stem != __name__)
        tested = "".join(path.read_text() for path in others)
        provoked = re.findall(r"\[([\w-]+)[],]", shown) + re.findall(r'"([\w-]+)"', tested)
        # This one needs a flag that the tool never sets; tests/unit/resolve-options.c provokes it.
        self.assertEqual(known - set(provoked), {"no-own-equivalent"})
