"""Event strings from arguments, --batch and --from."""

import json
import select
import subprocess

from support import (
    ROOT,
    TOOL,
    TestCase,
    ask,
    canonical,
    codes,
    fixed,
    fixture,
    groups,
    run,
    with_code,
)

REPORTS = ROOT / "tests/fixtures/reports"


class Input(TestCase):
    def test_batch(self):
        done = run("--json", "--batch", machine="icelake", stdin=b"\xef\xbb\xbfcs\r\n\na\0b\ncs")
        self.assertEqual([line[6] for line in done.stdout.splitlines()], list("tfft"))
        self.assertEqual(done.returncode, 1)

    def test_batch_answers_before_it_waits_for_more(self):
        argv = [TOOL, "--json", "--batch", "--no-events", f"--machine={fixture('icelake')}"]
        with subprocess.Popen(
            argv, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
        ) as tool:
            # The first write ends in the middle of the second string.
            for written, name in ((b"cs\ndum", "cs"), (b"my\n", "dummy")):
                tool.stdin.write(written)
                self.assertTrue(select.select([tool.stdout], [], [], 60)[0])
                self.assertEqual(json.loads(tool.stdout.readline())["text"], name)

    def test_batch_in_utf16(self):
        done = run("--json", "--batch", machine="icelake", stdin="cs\r\ndummy".encode("utf-16"))
        self.assertEqual(
            [json.loads(line)["text"] for line in done.stdout.splitlines()], ["cs", "dummy"]
        )

    def test_utf16_without_a_mark_is_not_guessed(self):
        done = run("--from", self.write("cs,dummy".encode("utf-16-le")), machine="icelake")
        self.assertEqual(done.returncode, 1)
        self.assertIn("is the text UTF-16", done.stderr)

    def test_strings_stay_apart(self):
        self.assertFalse(ask("{cs", "-e", "faults}", machine="icelake")["ok"])
        answer = ask("dummy", "-e", "tsc", "faults", machine="icelake")
        self.assertEqual(canonical(answer), "dummy,msr/tsc/,page-faults")

    def test_from_a_file(self):
        text = "# mine\r\ndummy  # é\r\n\r\n{tsc, cylces}\r\n"
        saved = [text.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16")]
        for content in (*saved, text.replace("\n", "").encode(), text.replace("\r", "").encode()):
            path = self.write(content)
            answer = ask("--keep-going", "--from", path, machine="icelake")
            self.assertEqual(canonical(answer), "dummy,msr/tsc/")
            self.assertEqual([(d["line"], d["column"]) for d in answer["diagnostics"]], [(4, 7)])
        self.assertIn(f"{path}:4:7: error", run("--from", path, machine="icelake").stderr)

    def test_fix_keeps_every_line_of_a_file(self):
        for end in ("\n", "\r\n", "\r"):
            path = self.write(f"# mine{end}{end}cpu_core/cycles/{end}cs".encode())
            fixed = run("--from", path, command="fix", machine="alderlake").stdout
            self.assertEqual(fixed, "# mine\n\ncpu_core/hw:cycles/\ncs\n")

    def test_a_group_on_several_lines(self):
        members = ["cycles", "instructions", "branches"]
        for text in (
            (REPORTS / "group-on-lines.txt").read_text(),
            "{\r\n  cycles, # the leader }\r\n  instructions\r\n\r\n  branches,\r\n}\r\n",
        ):
            answer = ask("--from", self.write(text + "cs\n"), machine="icelake")
            self.assertEqual((groups(answer), codes(answer)), ([members, ["cs"]], []))
        self.assertFalse(
            ask("--from", self.write("{cycles,\n{cs,faults}\n"), machine="icelake")["ok"]
        )


class Semicolons(TestCase):
    def ask(self, text):
        return ask("--from=-", machine="icelake", stdin=text)

    def test_groups(self):
        for text, expected in (
            ("# a; b\r\ncs, # c;\r\n\r\nfaults;\r\ndummy;", [["cs", "faults"], ["dummy"]]),
            (
                "cs\nfaults,\n;cs,faults;dummy\ncs",
                [["cs", "faults"], ["cs", "faults"], ["dummy"], ["cs"]],
            ),
            (
                "{cs,faults};\n;\ncpu/event=1,\numask=2,name='a;b'/,\nfaults:u;\n",
                [["cs", "faults"], ["a;b", "faults:u"]],
            ),
        ):
            answer = self.ask(text)
            self.assertEqual((groups(answer), codes(answer)), (expected, []), text)

    def test_mistakes_keep_their_lines_and_get_fixes(self):
        answer = self.ask("cs,\nfaults;\ncs,\ncylces;\n")
        self.assertEqual([(d["line"], d["column"]) for d in answer["diagnostics"]], [(4, 1)])
        answer = self.ask("cs;\n" + ",\n".join(f"low.n{n}" for n in range(5)) + ";\ncs,faults;\n")
        after = self.ask(fixed(answer, with_code(answer, "too-few-counters"))[0])
        self.assertEqual(
            ([len(group) for group in groups(after)], codes(after)), ([1, 4, 1, 2], [])
        )

    def test_only_in_a_file(self):
        self.assertEqual(codes(ask("cs;faults", machine="icelake")), ["stray-character"])

    def test_groups_ended_by_semicolons(self):
        answer = ask("--from", REPORTS / "semicolon-groups.txt", machine="icelake")
        self.assertEqual(
            groups(answer), [["cycles", "instructions"], ["branches", "branch-misses"]]
        )
