"""Every command on a terminal. tests/terminal/ has what each shows, with its colours."""

import fcntl
import os
import pty
import re
import shlex
import struct
import subprocess
import termios
from contextlib import suppress

from support import ENVIRONMENT, ROOT, TABLE, TOOL, TestCase, needs_perf_events

COLOURS = {"1": "bold", "2": "dim", "31": "red", "32": "green", "33": "yellow", "36": "cyan"}
SEQUENCE = re.compile(r"\033\[([\d;]*)m")


def on_terminal(line, width):
    leader, follower = pty.openpty()
    fcntl.ioctl(follower, termios.TIOCSWINSZ, struct.pack("HHHH", 24, width, 0, 0))
    env = {k: v for k, v in ENVIRONMENT.items() if k != "NO_COLOR"} | {"TERM": "xterm"}
    argv = [TOOL, f"--events={TABLE}", *shlex.split(line)]
    shown = b""
    with subprocess.Popen(argv, stdout=follower, stderr=follower, env=env, cwd=ROOT):
        os.close(follower)
        # Linux gives EIO once the program has ended.
        with suppress(OSError):
            while piece := os.read(leader, 1 << 16):
                shown += piece
    os.close(leader)
    return shown.decode().replace("\r\n", "\n")


def with_colours_named(text):
    def name(match):
        return "</>" if match[1] == "0" else f"<{COLOURS.get(match[1].split(';')[-1], match[1])}>"

    return SEQUENCE.sub(name, text)


class Terminal(TestCase):
    def assert_fits(self, shown, width, line):
        self.assertLessEqual(max(map(len, SEQUENCE.sub("", shown).splitlines())), width, line)

    def test_each_command(self):
        for width in 80, 120:
            path = ROOT / f"tests/terminal/{width}.txt"
            lines = re.findall(r"^\$ (.*)$", (path.parent / "80.txt").read_text(), re.MULTILINE)
            screens = {line: on_terminal(line, width) for line in lines}
            actual = "\n".join(f"$ {c}\n{with_colours_named(s)}" for c, s in screens.items())
            if os.environ.get("PPE_UPDATE"):
                path.write_text(actual)
            self.assertEqual(path.read_text(), actual)
            for line, shown in screens.items():
                self.assert_fits(shown, width, line)

    def test_long_listings_fit(self):
        for line in ("machines", "list --machine @alderlake", "list --metrics --machine @icelake"):
            for width in 80, 120:
                self.assert_fits(on_terminal(line, width), width, line)

    @needs_perf_events
    def test_counts_fit(self):
        shown = on_terminal("count -e faults:u,duration_time -- true", 80)
        self.assertRegex(shown, r"\d+ +faults:u")
        self.assert_fits(shown, 80, "count")

    def test_progress_is_shown_and_cleared(self):
        for number in range(60):
            (self.tmp / f"{number}.txt").symlink_to(ROOT / "machines/zen4.txt")
        shown = on_terminal(f"--machine {self.tmp} cs,faults", 80)
        self.assertTrue(shown.startswith("\r50 of 60 machines\033[K\r\033[K"), shown)

    def test_no_colour_if_asked(self):
        self.assertNotIn("\033", on_terminal("--color=never --machine @zen4 LLC-loads", 80))
