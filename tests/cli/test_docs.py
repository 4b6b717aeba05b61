"""Runs the examples in the manual, and checks what it promises of the library."""

import re
import shutil
import subprocess

from support import BUILD, ENVIRONMENT, ROOT, TABLE, TOOL, TestCase, ask, canonical


class Docs(TestCase):
    def test_grammar_examples(self):
        manual = (ROOT / "docs/grammar.md").read_text()
        blocks = re.findall(r"^```events (.*?)\n(.*?)^```", manual, re.MULTILINE | re.DOTALL)
        self.assertGreater(len(blocks), 5)
        for heading, body in blocks:
            machine, *options = heading.split()
            for line in re.sub(r"\n\s+=>", " =>", body).splitlines():
                text, expected = (part.strip() for part in line.split("=>"))
                with self.subTest(text):
                    answer = ask(*options, "--", text, machine=machine)
                    errors = [d["code"] for d in answer["diagnostics"] if d["severity"] == "error"]
                    self.assertEqual(
                        f"error: {' '.join(errors)}" if errors else canonical(answer), expected
                    )

    def test_console_sessions(self):
        shutil.copy(TOOL, self.tmp)
        shutil.copy(TABLE, self.tmp / "events.ppe")
        (self.tmp / "machines").symlink_to(ROOT / "machines")
        env = ENVIRONMENT | {"PATH": f"{self.tmp}:{ENVIRONMENT['PATH']}"}
        for page in "README.md", "docs/getting-started.md", "docs/commands.md", "docs/metrics.md":
            sessions = re.findall(
                r"^```console\n\$ (.*?)\n(.*?)^```", (ROOT / page).read_text(), re.M | re.S
            )
            self.assertTrue(sessions)
            for command, expected in sessions:
                done = subprocess.run(
                    ["sh", "-c", f"exec 2>&1; {command}"],
                    cwd=self.tmp,
                    env=env,
                    capture_output=True,
                    text=True,
                    check=False,
                )
                self.assertEqual(done.stdout, expected, command)

    def test_links_lead_somewhere(self):
        done = subprocess.run(
            [ROOT / "tests/check-links.py", ROOT], capture_output=True, text=True, check=False
        )
        self.assertEqual((done.stdout, done.returncode), ("", 0))

    def test_the_manual_stays_short(self):
        pages = [page.read_text() for page in ROOT.glob("docs/*.md")]
        self.assertEqual(len(pages), 10)
        self.assertLessEqual(sum(len(page.split()) for page in pages), 18_000)

    def test_the_version_is_one_number(self):
        header = (ROOT / "include/perf-parse-event.h").read_text()
        major, minor, patch = map(int, re.search(r'PPE_VERSION "(.*)"', header)[1].split("."))
        self.assertIn(f"PPE_VERSION_NUMBER {10000 * major + 100 * minor + patch}\n", header)

    def test_exports_are_the_header_and_are_versioned(self):
        header = (ROOT / "include/perf-parse-event.h").read_text()
        declared = set(re.findall(r"PPE_API [^(;]*?\b(ppe_\w+)\(", header))
        listing = subprocess.check_output(["nm", "-D", BUILD / "libperf-parse-event.so"], text=True)
        self.assertEqual(set(re.findall(r" T (\w+)@@PPE_", listing)), declared)
        # gcov's runtime, and flex's unused handler when it is not optimised away, print and exit.
        if not list(BUILD.glob("lib/*.gcno")):
            self.assertNotRegex(listing, r" U (exit|abort|printf|puts|fprintf)@")

    def test_static_symbols_are_prefixed(self):
        listing = subprocess.check_output(["nm", "-g", BUILD / "libperf-parse-event.a"], text=True)
        self.assertEqual(re.findall(r" [TDBR] (?!ppe_|__)(\w+)", listing), [])
