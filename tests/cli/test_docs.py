"""Runs the examples of docs/grammar.md, and checks what the documents promise of the library."""

import re
import subprocess

from support import BUILD, ROOT, TestCase, ask, canonical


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
