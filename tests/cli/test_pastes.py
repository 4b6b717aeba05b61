"""Shell sessions and partial pastes, and the command that gives a whole one."""

import re
import subprocess

from snapshots import unpack
from support import ROOT, TestCase, ask, codes, fixture, run, words_of

DEVICES = "/sys/bus/event_source/devices"
MANUAL = (ROOT / "docs/machines.md").read_text()
COMMAND = re.search(r"```sh\n(grep .*)\n```", MANUAL)[1]


def files_of(machine, **options):
    """What capture keeps of its files, in any order."""
    done = run(command="capture", machine=machine, **options)
    assert done.returncode == 0, done.stderr
    lines = done.stdout.splitlines()
    # A capture measures what a paste has this host's boot log for.
    return {line for line in lines if re.match("/(?!.*/(measured/|boot_log:))", line)}


class WholePaste(TestCase):
    def paste(self, command):
        return subprocess.run(["bash", "-c", command], capture_output=True, check=True).stdout

    def test_the_command_gives_what_capture_does(self):
        self.assertEqual(files_of("-", stdin=self.paste(COMMAND)), files_of(None))
        for name in (
            "alderlake",
            "neoverse-n1-server",
            "power10",
            "amd-zen4",
            ROOT / "tests/fixtures/reports/s390.txt",
        ):
            with self.subTest(name):
                snapshot = fixture(name) if isinstance(name, str) else name
                root = self.tmp / snapshot.stem
                unpack(snapshot, root)
                command = COMMAND.replace(" /", f" {root}/").replace(
                    "uname -m", f"cat {root}/proc/sys/kernel/arch"
                )
                pasted = self.paste(command).replace(bytes(root), b"")
                self.assertEqual(files_of("-", stdin=pasted), files_of(str(snapshot)))
                self.assertEqual(
                    run("lint", machine="-", stdin=pasted).stderr,
                    run("lint", machine=str(snapshot)).stderr,
                )

    def test_each_message_gives_that_command(self):
        partial = str(
            self.write(f"{DEVICES}/cpu_core/type:4\n{DEVICES}/cpu_core/format/event:config:0-7\n")
        )
        for text in (
            "cycles",
            "msr/tsc/",
            "cpu_core/umask=1/",
            "cpu_core/hw:cycles/",
            "slots",
            "sched:sched_switch",
            "9:0",
            "any.one",
        ):
            answer = ask(text, machine=partial)
            self.assertTrue(any(COMMAND in words_of(d) for d in answer["diagnostics"]), text)
            self.assertIn(f"\n{COMMAND}\n", run(text, machine=partial).stderr)
            self.assertNotRegex(str(answer), "has none|no core PMU|ENOENT")
        for command in ("list", "lint", "capture"):
            self.assertIn(COMMAND, run(command=command, machine=partial).stderr)
        self.assertIn(COMMAND, run("cs", machine="-", stdin="nothing of use").stderr)

    def test_all_types_and_no_cpus(self):
        paste = (
            f"{DEVICES}/software/type:1\n{DEVICES}/armv8_pmuv3_0/type:8\n"
            "/sys/devices/system/cpu/online:0\n"
        )
        self.assertEqual(codes(ask("cycles", machine="-", stdin=paste)), ["partial-machine"])

    def test_one_of_several_core_pmus(self):
        answer = ask(
            "--strict",
            "cycles",
            machine="-",
            stdin=f"{DEVICES}/cpu_core/type:4\n{DEVICES}/cpu_core/cpus:0-3\n",
        )
        self.assertEqual((answer["ok"], codes(answer)), (True, ["partial-machine"]))


class Sessions(TestCase):
    def test_as_people_type_them(self):
        expected = {f"{DEVICES}/cpu/type:4", f"{DEVICES}/cpu/format/event:config:0-7"}
        for session in (
            f"# cat {DEVICES}/cpu/type\n4\n# cat /sys/devices/cpu/format/event\nconfig:0-7\n#\n",
            (
                f"> me@box:~$ sudo cat {DEVICES}/cpu/type '{DEVICES}/cpu/format/event'\r\n"
                "> 4\r\n> config:0-7\r\n"
            ),
            (
                f"$ cd {DEVICES}\n$ cd cpu\n$ cat type\n4\n$ ls\ntype format\n"
                "$ cat format/event\nconfig:0-7\n"
            ),
            (
                "[root@box /sys/devices/cpu]# cat type cpus ./format/event\n4\n"
                "cat: cpus: No such file or directory\nconfig:0-7\n"
            ),
            (
                f"box% tail -n +1 {DEVICES}/cpu/{{type,format/*}}\n==> {DEVICES}/cpu/type <==\n"
                f"4\n\n==> {DEVICES}/cpu/format/event <==\nconfig:0-7\n"
            ),
            (
                f"```\ncat {DEVICES}/cpu/type\n\n4\n$ cat /etc/issue\nDebian\n"
                f"$ head -n 1 {DEVICES}/cpu/format/event\nconfig:0-7\n```\n"
            ),
            (
                f"$ cat {DEVICES}/cpu/type\n4\n$ cat {DEVICES}/cpu/cpus\n"
                f"{DEVICES}/cpu/format/event:config:0-7\n"
            ),
        ):
            with self.subTest(session):
                self.assertEqual(files_of("-", stdin=session), expected)

    def test_cpuinfo(self):
        cpuinfo = (
            "processor\t: 0\nvendor_id\t: GenuineIntel\ncpu family\t: 6\nmodel\t\t: 126\n\n"
            "processor\t: 1\n"
        )
        session = (
            "$ cat /proc/cpuinfo\n"
            f"{cpuinfo}$ cat {DEVICES}/cpu/type {DEVICES}/cpu/format/event\n4\nconfig:0-7\n"
        )
        self.assertTrue(ask("any.one", machine="-", stdin=session)["ok"])

    def test_output_that_cannot_be_told_apart(self):
        session = (
            f"$ cat {DEVICES}/cpu/type\n4\n$ cat {DEVICES}/cpu/format/*\nconfig:0-7\nconfig:8-15\n"
        )
        self.assertEqual(files_of("-", stdin=session), {f"{DEVICES}/cpu/type:4"})
        self.assertIn(
            ":3: ignored, since its output does not say",
            run("cs", machine="-", stdin=session).stderr,
        )
        self.assert_trouble(run("cs", machine="-", stdin="$ cat type\n4\n"), "which PMU")

    def test_a_file_that_was_denied(self):
        session = f"$ cat {DEVICES}/cpu/type\ncat: {DEVICES}/cpu/type: Permission denied\n"
        self.assertIn("permission denied", run("cpu/r1/", machine="-", stdin=session).stderr)
