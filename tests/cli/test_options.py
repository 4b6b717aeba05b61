"""Options, help and mistakes of usage."""

import os
import pty
import subprocess

from support import ENVIRONMENT, TOOL, TestCase, ask, codes, run, with_code


class Usage(TestCase):
    def test_mistakes(self):
        for command, *args, words in (
            (None, "no event string"),
            (None, "--nope", "cs", "unknown option --nope"),
            (None, "cs", "--machine", "needs a value"),
            (None, "--batch", "cs", "standard input"),
            (None, "--machine=/absent", "cs", "cannot read the machine"),
            (None, "--probe", "--machine=x", "cs", "live kernel"),
            (None, "--from=/absent", "cannot read /absent"),
            ("list", "--record", "not an option of this command"),
            ("count", "-e", "cs", "no command"),
        ):
            self.assert_trouble(run(*args, command=command), words)

    def test_help_fits_and_has_examples(self):
        for command in (None, "list", "decode", "fix", "count", "capture"):
            text = run("--help", command=command).stdout
            self.assertIn("Examples:", text)
            self.assertLessEqual(max(map(len, text.splitlines())), 80)
        self.assertRegex(run("--version").stdout, r"^perf-parse-event \d")

    def test_colour_only_on_a_terminal(self):
        for env, coloured in (({"NO_COLOR": ""}, True), ({"NO_COLOR": "1"}, False)):
            reader, terminal = pty.openpty()
            env = ENVIRONMENT | env | {"TERM": "xterm"}
            subprocess.run([TOOL, "cz"], stderr=terminal, env=env, check=False)
            self.assertEqual(b"\x1b[" in os.read(reader, 4096), coloured)
            os.close(reader)
            os.close(terminal)
        self.assertNotIn("\x1b", run("cz").stderr)

    def test_options_before_a_command(self):
        self.assertEqual(
            ask("list", "slots", machine="icelake"), ask("slots", command="list", machine="icelake")
        )
        for args in (["-e", "list"], ["--", "list"], ["cs", "list"]):
            self.assertEqual(codes(ask(*args, machine="icelake")), ["unknown-event"])

    def test_cputype(self):
        answer = ask("--cputype", "atom", "cycles", machine="alderlake")
        self.assertEqual([event["pmu"] for event in answer["events"]], ["cpu_atom"])
        answer = ask("--cputype", "nosuch", "cs", machine="alderlake")
        self.assertEqual(with_code(answer, "unknown-filter")["severity"], "warning")

    def test_spellings_of_a_cpu(self):
        for cpuid, event in (
            ("GenuineIntel,6,85,4", "sky.only"),
            ("GenuineIntel-6-8f-8", "sapphire.only"),
            ("graniterapids", "granite.only"),
            ("sky", "sky.only"),
        ):
            self.assertTrue(ask("--cpuid", cpuid, event, machine="cascadelake-2s")["ok"], cpuid)
        self.assertIn("no CPU's identity", run("--cpuid=granite", "cs", machine="icelake").stderr)
