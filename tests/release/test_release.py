"""Builds each release from git, and checks that its manual still holds and its files still open."""

import json
import re
import shlex
import shutil
import subprocess
import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cli"))

from support import BUILD, ENVIRONMENT, ROOT, TOOL, TestCase, needs_perf_events  # noqa: E402

HERE = Path(__file__).parent
HEADER = "include/perf-parse-event.h"
COMMANDS = ("list", "decode", "fix", "capture", "complete")
PLAIN = {k: v for k, v in ENVIRONMENT.items() if not k.startswith("MAKE") and k != "WERROR"}


def listed(name):
    return [line for line in (HERE / name).read_text().splitlines() if line and line[0] != "#"]


def call(*argv, check=True, env=None, **options):
    done = subprocess.run(argv, capture_output=True, text=True, env=PLAIN | (env or {}), **options)
    assert not check or not done.returncode, f"{argv}: {done.stdout[-4000:]}{done.stderr[-4000:]}"
    return done


def covers(new, old):
    """Whether `new` says all that `old` does. It may have more keys, and more flags."""
    if isinstance(old, dict):
        return isinstance(new, dict) and all(
            key in new
            and (set(new[key]) >= set(old[key]) if key == "flags" else covers(new[key], old[key]))
            for key in old
        )
    if isinstance(old, list):
        return isinstance(new, list) and len(new) == len(old) and all(map(covers, new, old))
    return new == old


def without_text(answer):
    events = [event | {"start": 0, "end": 0} for event in answer.get("events", [])]
    return answer | {"text": "", "events": events}


def promised(answer):
    """An answer less its wording and its suggestions, which may improve."""
    if isinstance(answer, dict) and "metrics" in answer:
        # CHANGELOG.md has the upgrade step for where a metric's events are in the text.
        answer = without_text(answer)
    if isinstance(answer, dict) and "fields" in answer and "text" in answer:
        # And for the lines of a log that are blanked. The offsets stay.
        answer = answer | {"text": len(answer["text"].encode())}
    if isinstance(answer, list):
        return [promised(item) for item in answer]
    if not isinstance(answer, dict):
        return answer
    wording = {"message": str, "fixes": list}
    return {
        key: isinstance(value, wording[key]) if key in wording else promised(value)
        for key, value in answer.items()
        if key != "help"
    }


class Release:
    """The tests of one release. `commit` names it."""

    @classmethod
    def setUpClass(cls):
        cls.tree = BUILD / "release" / cls.commit
        cls.build = cls.tree / "build"
        cls.tool, cls.table = cls.build / "perf-parse-event", cls.build / "tests/events.ppe"
        cls.fixtures = sorted((cls.unpack() / "tests/fixtures/sysfs-trees").iterdir())
        # The vendors' real events too, where tools/bootstrap.sh has unpacked them.
        vendor_json = [f"KERNEL_SRC={path}" for path in BUILD.glob("pmu-events")]
        targets = ["all", "build/tests/events.ppe"]
        call("make", "-j2", "-C", cls.tree, "CFLAGS=-O0", *vendor_json, *targets)

    @classmethod
    def unpack(cls):
        if not (cls.tree / "Makefile").exists():
            cls.tree.mkdir(parents=True, exist_ok=True)
            archive = subprocess.check_output(["git", "archive", cls.commit], cwd=ROOT)
            subprocess.run(["tar", "-x", "-C", cls.tree], input=archive, check=True)
        return cls.tree

    def manual(self):
        pages = [
            self.tree / "README.md",
            *self.tree.glob("docs/*.md"),
            *self.tree.glob("docs/*.[13]"),
        ]
        return "\n".join(
            page.read_text() for page in pages if page.stem not in ("architecture", "contributing")
        )

    def test_names_in_the_manual(self):
        """Each is still in the header, or has its upgrade step."""

        def names(text):
            return set(re.findall(r"\b(?:ppe|PPE)_\w+", text))

        old, new = (names((tree / HEADER).read_text()) for tree in (self.tree, ROOT))
        shown = names(self.manual()) & old
        self.assertIn("ppe_resolve", shown)
        self.assertEqual(shown - new - names((ROOT / "CHANGELOG.md").read_text()), set())

    @needs_perf_events
    def test_examples(self):
        """They are built against today's header and library, and must do their jobs."""
        script = 'source tests/vendoring/examples.sh; try_examples "$@"'
        link = [f"-L{BUILD}", f"-Wl,-rpath,{BUILD}", "-lperf-parse-event"]
        arguments = [self.tree / "examples", self.tmp, "cc -Iinclude", *link]
        call("bash", "-ec", script, "-", *arguments, cwd=ROOT)

    def test_console_sessions(self):
        """The manual's commands end with the same status. Text output is free to change."""
        commands = re.findall(r"^```console\n\$ (.*)", self.manual(), re.M)
        self.assertTrue(commands)
        statuses = []
        for number, tool in enumerate((self.tool, TOOL)):
            folder = self.tmp / str(number)
            folder.mkdir()
            shutil.copy(tool, folder)
            shutil.copy(self.table, folder / "events.ppe")
            (folder / "machines").symlink_to(tool.parent / "machines")
            (folder / "tests").symlink_to(self.tree / "tests")
            shell = {"env": {"PATH": f"{folder}:{PLAIN['PATH']}"}, "cwd": folder, "check": False}
            statuses.append(
                [(line, call("sh", "-c", line, **shell).returncode) for line in commands]
            )
        self.assertLessEqual(set(dict(statuses[0]).values()), {0, 1})
        self.assertEqual(*statuses)

    def test_make_targets_and_diagnostic_codes(self):
        def names(tree):
            rules = call("make", "-pqRr", "-C", tree, "clean", check=False).stdout
            codes = re.findall(r'X\(\w+, "([\w-]+)"', (tree / "base/codes.h").read_text())
            return set(re.search(r"^\.PHONY: (.*)", rules, re.M)[1].split() + codes)

        self.assertLessEqual({"install", "syntax"}, names(self.tree))
        self.assertEqual(names(self.tree) - names(ROOT), set())

    def grammar_commands(self):
        for heading, body in re.findall(r"^```events (.*?)\n(.*?)^```", self.manual(), re.M | re.S):
            name, *options = heading.split()
            (machine,) = (path for path in self.fixtures if path.name.removesuffix(".txt") == name)
            for line in re.sub(r"\n\s+=>", " =>", body).splitlines():
                text = line.partition("=>")[0].strip()
                if f"{name}: {text}" in listed("corrected.txt"):
                    continue
                yield [
                    "--json",
                    f"--events={self.table}",
                    f"--machine={machine}",
                    *options,
                    "--",
                    text,
                ]

    def transcript_commands(self):
        for machine in self.fixtures:
            name = machine.name.removesuffix(".txt")
            transcript = (self.tree / f"tests/expected/{name}.txt").read_text()
            for line in re.findall(r"^\$ (.*)$", transcript, re.M):
                args = shlex.split(line)
                command = [args.pop(0)] if args[0] in COMMANDS else []
                form = [] if command == ["complete"] else ["--json"]
                if f"{name}: {line}" not in listed("corrected.txt"):
                    yield [*command, *form, f"--events={self.table}", f"--machine={machine}", *args]

    def test_command_lines(self):
        """Today's tool answers the grammar's examples and the transcripts as the release did."""
        commands = [*self.grammar_commands(), *self.transcript_commands()]
        self.assertGreater(len(commands), 100)
        for args in commands:
            with self.subTest(args=args):
                upgrade_step = ["--perf-version=linked"] if "perf" in args else []
                new = call(TOOL, *upgrade_step, *args, check=False, cwd=self.tree)
                old = call(self.tool, *args, check=False, cwd=self.tree)
                self.assertEqual(new.returncode, old.returncode)
                if old.stdout.startswith('{"'):
                    answers = (promised(json.loads(done.stdout)) for done in (new, old))
                    self.assertTrue(covers(*answers), f"{old.stdout}\n{new.stdout}")
                else:
                    self.assertLessEqual(set(old.stdout.split()), set(new.stdout.split()))

    def assert_same_events(self, machine, table):
        """Everything that the release listed resolves to what it did then."""
        where = [f"--events={table}", f"--machine={machine}"]
        names = call(self.tool, "list", "--names", "--deprecated", *where).stdout
        old, new = (
            call(tool, "--json", "--batch", *where, input=names, check=False).stdout.splitlines()
            for tool in (self.tool, TOOL)
        )
        self.assertTrue(old)
        for before, after in zip(old, new, strict=True):
            self.assertTrue(
                covers(json.loads(after)["events"], json.loads(before)["events"]), before
            )

    def test_tables(self):
        for table in (self.table, *self.build.glob("events.ppe")):
            for machine in self.fixtures:
                with self.subTest(table=table, machine=machine.name):
                    self.assert_same_events(machine, table)

    def test_captures(self):
        for number, source in enumerate([[], *([f"--machine={path}"] for path in self.fixtures)]):
            snapshot = self.write(call(self.tool, "capture", *source).stdout, f"{number}.txt")
            folder = self.tmp / str(number)
            call(self.tool, "capture", *source, "-o", folder)
            for capture in (snapshot, folder):
                with self.subTest(source=source, capture=capture.name):
                    self.assert_same_events(capture, self.table)
                    old, new = (
                        set(
                            re.findall(
                                "^/.*", call(tool, "capture", f"--machine={capture}").stdout, re.M
                            )
                        )
                        for tool in (self.tool, TOOL)
                    )
                    self.assertTrue(old)
                    self.assertEqual(old - new, set())

    def test_it_reads_a_capture_with_measurements(self):
        entry = call(TOOL, "capture", "--machine=@graviton3").stdout
        own = ["measured/armv8_pmuv3_0/counters:2", "boot_log:... generic registers: 4"]
        paste = re.findall("^/.*", entry, re.M) + [f"/sys/perf-parse-event/{line}" for line in own]
        capture = call(TOOL, "capture", "--machine=-", input="\n".join([*paste, ""])).stdout
        self.assertEqual(capture.count("/sys/perf-parse-event/"), 3)
        done = call(self.tool, "--no-events", f"--machine={self.write(capture)}", "cycles")
        self.assertEqual(done.stderr, "")


def load_tests(loader, _tests, _pattern):
    return unittest.TestSuite(
        loader.loadTestsFromTestCase(
            type(f"Release_{commit}", (Release, TestCase), {"commit": commit})
        )
        for commit in listed("releases.txt")
    )
