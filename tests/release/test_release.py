"""Builds each release from git, and holds today's library and tool to what it promised."""

import json
import re
import shlex
import subprocess
import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cli"))

from support import BUILD, ENVIRONMENT, ROOT, TOOL, TestCase, needs_perf_events  # noqa: E402

HERE = Path(__file__).parent
LIBRARY = "libperf-parse-event.so"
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


def promised(answer):
    """An answer less its wording and its suggestions, which may improve."""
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
        call("make", "-j2", "-C", cls.tree, *vendor_json, "all", "build/tests/events.ppe")
        cls.shared_tool = cls.link("tool", *cls.build.glob("cli/*.o"), "-ljansson")

    @classmethod
    def unpack(cls):
        if not (cls.tree / "Makefile").exists():
            cls.tree.mkdir(parents=True, exist_ok=True)
            archive = subprocess.check_output(["git", "archive", cls.commit], cwd=ROOT)
            subprocess.run(["tar", "-x", "-C", cls.tree], input=archive, check=True)
        return cls.tree

    @classmethod
    def link(cls, name, *inputs):
        """Links against the release's shared library, as its users did."""
        program = cls.build / f"shared-{name}"
        call("cc", *inputs, f"-L{cls.build}", "-lperf-parse-event", "-o", program)
        return program

    def on_new_library(self, program, *args, **options):
        env = {"LD_LIBRARY_PATH": str(BUILD), "LD_BIND_NOW": "1"}
        return call(program, *args, env=env, **options)

    def test_abi(self):
        headers = ["--headers-dir1", self.tree / "include", "--headers-dir2", ROOT / "include"]
        libraries = [self.build / LIBRARY, BUILD / LIBRARY]
        allowed = ["--no-added-syms", "--suppressions", ROOT / "tests/release/sized.abignore"]
        call("abidiff", "--fail-no-debug-info", *allowed, *headers, *libraries)

    def test_released_version_nodes_gain_nothing(self):
        old, new = (
            set(re.findall(r" T (\w+)@@?(PPE_\S+)", call("nm", "-D", build / LIBRARY).stdout))
            for build in (self.build, BUILD)
        )
        nodes = {node for _, node in old}
        self.assertTrue(nodes)
        self.assertEqual({symbol for symbol in new if symbol[1] in nodes}, old)

    def test_constants(self):
        """abidiff does not see the flags, which travel as plain integers."""
        header = re.sub(
            r"/\*.*?\*/", "", (self.tree / "include/perf-parse-event.h").read_text(), flags=re.S
        )
        names = sorted(
            set(re.findall(r"\bPPE_\w+", header)) - {"PPE_API", "PPE_VERSION", "PPE_ATTR_SIZE"}
        )
        prints = "".join(f'printf("{name} %lld\\n", (long long){name});' for name in names)
        source = self.write(
            f"#include <perf-parse-event.h>\n#include <stdio.h>\nint main(void) {{{prints}}}", "a.c"
        )
        values = []
        for tree in (self.tree, ROOT):
            call("cc", f"-I{tree}/include", source, "-o", self.tmp / "a")
            values.append(call(self.tmp / "a").stdout)
        self.assertIn("PPE_STRICT 2\n", values[0])
        self.assertEqual(*values)

    def test_make_targets_and_diagnostic_codes(self):
        def names(tree):
            rules = call("make", "-pqRr", "-C", tree, "clean", check=False).stdout
            codes = re.findall(r'X\(\w+, "([\w-]+)"', (tree / "base/codes.h").read_text())
            return set(re.search(r"^\.PHONY: (.*)", rules, re.M)[1].split() + codes)

        self.assertLessEqual({"install", "syntax"}, names(self.tree))
        self.assertEqual(names(self.tree) - names(ROOT), set())

    @needs_perf_events
    def test_examples(self):
        example = self.link("example", self.build / "examples/count-self.o")
        self.assertIn(f"{BUILD}/{LIBRARY}", self.on_new_library("ldd", example).stdout)
        lines = self.on_new_library(example, "{task-clock,page-faults}:u").stdout.splitlines()
        self.assertEqual([line.split()[0] for line in lines], ["task-clock", "page-faults"])
        self.assertGreater(float(lines[0].split()[3]), 0)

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
        """The release's tool on today's library, and today's tool, answer as the release did."""
        commands = list(self.transcript_commands())
        self.assertGreater(len(commands), 80)
        for args in commands:
            old = call(self.tool, *args, check=False, cwd=self.tree)
            for program in (self.shared_tool, TOOL):
                with self.subTest(program=program.name, args=args):
                    new = self.on_new_library(program, *args, check=False, cwd=self.tree)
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


def load_tests(loader, _tests, _pattern):
    return unittest.TestSuite(
        loader.loadTestsFromTestCase(
            type(f"Release_{commit}", (Release, TestCase), {"commit": commit})
        )
        for commit in listed("releases.txt")
    )
