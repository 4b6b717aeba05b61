"""Directories, snapshots, pastes and captures, sound and hostile."""

import os
import re
import shutil
import subprocess

from snapshots import unpack
from support import (
    TABLE,
    TOOL,
    TestCase,
    ask,
    ask_each,
    canonical,
    codes,
    configs,
    fixture,
    machines,
    run,
)

STRINGS = ["cycles", "{cycles,cs}", "any.one", "standard", "sched:*", "c2-residency", "odd/secret/"]
DEVICES = "/sys/bus/event_source/devices"
PASTE = """\
/sys/devices/cpu/type:4
/sys/devices/cpu/format/event:config:0-7
/sys/devices/cpu/format/umask:config:8-15
/sys/devices/cpu/events/walks:event=0x3c,umask=0x12
"""


class Directories(TestCase):
    def test_every_layout(self):
        unpack(fixture("alderlake"), self.tmp)
        shutil.copytree(f"{self.tmp}{DEVICES}", self.tmp / "pmus")
        shutil.copytree(self.tmp / "pmus", self.tmp / "old/sys/devices")
        # Some of these lack the CPU's identity, on which a raw code's meaning depends.
        expected = ask("cycles,cpu_atom/r1/", machine="alderlake", table=None)
        for path in ("", "sys", DEVICES[1:], "pmus", "old", "old/sys"):
            answer = ask("cycles,cpu_atom/r1/", machine=self.tmp / path, table=None)
            self.assertEqual(answer, expected, path)

    def test_environment(self):
        unpack(fixture("icelake"), self.tmp)
        env = {"SYSFS_PATH": f"{self.tmp}/sys"}
        self.assertEqual(configs(ask("any.one", env=env)), [0xC4])
        env["PERF_CPUID"] = "GenuineIntel-6-55-4"
        self.assertEqual(configs(ask("sky.only", env=env)), [0x11])
        self.assertFalse(ask("--cpuid=GenuineIntel-6-55-7", "sky.only", env=env)["ok"])
        self.assertFalse(ask("cpu/r1,umask=1/", machine="vm-no-pmu", env=env)["ok"])

    def test_hostile_files_disable_only_themselves(self):
        root = self.tmp / "machine"
        secret = self.write("event=0x77", "secret")
        for name, text in (("type", "9"), ("format/event", "config:0-7"), ("events/ok", "event=1")):
            self.write(text, f"machine/sys/devices/odd/{name}")
        (root / DEVICES[1:]).mkdir(parents=True)
        (root / DEVICES[1:] / "odd").symlink_to("../../../devices/odd")
        events = root / "sys/devices/odd/events"
        (events / "absolute").symlink_to(secret)
        (events / "relative").symlink_to("../../../../../secret")
        (events / "loop").symlink_to("loop")
        (events / "binary").write_bytes(b"event\0=1")
        (events / "folder").mkdir()
        os.mkfifo(events / "fifo")
        with open(events / "huge", "wb") as file:
            file.truncate(1 << 33)
        for path in (root, root / "sys", root / DEVICES[1:]):
            self.assertEqual(configs(ask("odd/ok/", machine=path)), [1])
            for name in ("absolute", "relative", "loop", "binary", "folder", "fifo", "huge"):
                self.assertEqual(codes(ask(f"odd/{name}/", machine=path)), ["bad-machine-file"])
        self.assertFalse(ask("'../../../../secret':x,odd/'../type'/", machine=root)["ok"])
        self.assertNotIn("0x77", run(command="capture", machine=root).stdout)
        self.assert_trouble(run("cs", machine=events / "fifo"), "no PMU")

    def test_control_characters_never_come_out_raw(self):
        self.write("9", "odd\x1b[2J/type")
        self.write("config=1", "odd\x1b[2J/events/ok")
        self.write(b"\x1b]0;x\x07\xff\xc2\x9b\x7f", "odd\x1b[2J/events/ok.unit")
        for command, *args in ((None, "-v", "ok"), (None, b"\x1b\xff"), ("list",), ("capture",)):
            for form in ([], ["--json"]):
                done = run(*args, *form, command=command, machine=self.tmp)
                self.assertNotRegex(done.stdout + done.stderr, "[\x00-\x09\x0b-\x1f\x7f-\x9f]")

    def test_emit_spells_no_odd_name(self):
        lines = [
            "/sys/devices/p\x1b]0;x\x07/type:70",
            "/sys/devices/p\x1b]0;x\x07/events/ev:config=1",
        ]
        lines += ["/sys/kernel/tracing/events/a/b\x07c/id:5", "/sys/devices/tracepoint/type:2"]
        answer = ask("--emit", "ev,a:*", machine=self.write("\n".join(lines)))
        self.assertEqual(answer["output"], "70:0x1/name='ev'/,2:0x5/name='a:bc'/")
        self.assertEqual(codes(answer).count("tied-to-machine"), 2)

    def test_directory_order_does_not_matter(self):
        lines = [line for line in fixture("icelake").read_text().splitlines() if line[:4] == "/sys"]
        unpack(self.write("\n".join(lines), "a.txt"), self.tmp / "a")
        unpack(self.write("\n".join(reversed(lines)), "b.txt"), self.tmp / "b")
        first, second = (ask(command="list", machine=self.tmp / name) for name in "ab")
        self.assertEqual(first, second)

    def test_offline_core_type(self):
        text = re.sub(r"(cpu_atom/cpus:).*", r"\1", fixture("alderlake").read_text())
        answer = ask("cycles", machine=self.write(text))
        self.assertEqual(
            (canonical(answer), codes(answer)), ("cpu_core/hw:cycles/", ["pmu-skipped"])
        )


class Pastes(TestCase):
    def test_as_people_send_them(self):
        noise = (
            "me@box:~$ grep . /sys/devices/*/{type,cpus,format/*,events/*}\n"
            "grep: /sys/devices/*/cpus: No such file or directory\n"
            "Binary file /sys/devices/cpu/events/blob matches\n"
            "grep: /sys/devices/cpu/events/root: Permission denied\n"
            f"{PASTE}/sys/devices/pci0000:00/uevent:x\n[root@box ~]#\n"
        )
        variants = [
            noise,
            PASTE.rstrip(),
            PASTE * 2,
            "\ufeff" + PASTE.replace("\n", "\r\n"),
            PASTE.replace("\n", "\r"),
            *(re.sub("^/", f"{margin}/", PASTE, flags=re.M) for margin in ("> > ", "\t", "\xa0 ")),
            *(PASTE.replace("/sys/devices/", start) for start in ("", "./", "devices//")),
            PASTE.replace(":", "\x1b[36m\x1b[K:\x1b[m"),
            *(
                f"\ufeff> \xe9 $ ls\n{PASTE}".encode(name)
                for name in ("utf-8", "utf-16-le", "utf-16-be")
            ),
        ]
        for variant in variants:
            with self.subTest(variant):
                done = run("--json", "walks", machine="-", stdin=variant)
                self.assertIn('"config":"0x123c"', done.stdout)
                self.assertEqual(done.stderr, "")

    def test_damage_is_never_quiet(self):
        for text, words in (
            (PASTE.replace("0x12", "0x1\n2"), ":5: this looks like the rest of the line"),
            (PASTE.replace("/type:4", "/ty\npe:4"), ":1: expected PATH:CONTENT"),
            (PASTE.replace("\n", " ", 1), "joined"),
            ("format/event:config:0-7\n", "which PMU"),
            ("\x1f\x8b\x08\0\0", "binary"),
            ("Hello\n", "no PMU"),
            (f"# perf-parse-event snapshot, format 1\n{PASTE}", "cut short"),
            (f"# perf-parse-event snapshot, format 2\n{PASTE}", "newer"),
        ):
            self.assert_trouble(run("walks", machine=self.write(text)), words)
        self.assertIn(":1: ignored", run("walks", machine=self.write(f"Hi all,\n{PASTE}")).stderr)
        both = PASTE + PASTE.replace("0x12", "0x13")
        self.assertEqual(codes(ask("walks", machine=self.write(both))), ["bad-machine-file"])

    def test_what_is_missing_is_named(self):
        without_type = self.write(PASTE.split("\n", 1)[1])
        self.assertIn("cpu/type is missing", run("walks", machine=without_type).stderr)
        self.assertIn("/proc/cpuinfo", run("any.one", machine=self.write(PASTE)).stderr)


class Captures(TestCase):
    def test_a_capture_answers_like_its_machine(self):
        for machine in [None, *machines()]:
            with self.subTest(machine):
                snapshot = self.write(run(command="capture", machine=machine).stdout)
                folder = self.tmp / f"copy-of-{machine}"
                self.assertEqual(
                    run("-o", folder, command="capture", machine=machine).returncode, 0
                )
                answers = [
                    [answer["events"] for answer in ask_each(STRINGS, machine=source)]
                    for source in (machine, snapshot, folder)
                ]
                self.assertEqual(answers[1:], answers[:1] * 2)

    def test_nothing_personal(self):
        personal = "/proc/cpuinfo:Serial : 1234\n/proc/sys/kernel/hostname:mine\n"
        output = run(command="capture", machine=self.write(PASTE + personal)).stdout
        self.assertNotRegex(output, "1234|mine")

    def test_nothing_half_written(self):
        self.write("precious", "taken/file")
        self.assert_trouble(run("-o", self.tmp / "taken", command="capture"), "cannot create")
        self.assertEqual([path.name for path in self.tmp.rglob("*")], ["taken", "file"])


class Folders(TestCase):
    def test_a_link_in_a_folder_is_followed(self):
        shutil.copy(fixture("icelake"), self.tmp)
        (self.tmp / "zen.txt").symlink_to(fixture("amd-zen4"))
        answer = ask("slots", machine=self.tmp)
        self.assertEqual([machine["ok"] for machine in answer["machines"]], [True, False])

    def test_a_damaged_snapshot_in_a_folder_is_an_error(self):
        shutil.copy(fixture("icelake"), self.tmp)
        for content in fixture("amd-zen4").read_text()[:5000], "":
            self.write(content, "zen.txt")
            self.assert_trouble(run("--json", "cs", machine=self.tmp), "zen.txt")
        (self.tmp / "zen.txt").unlink()
        (self.tmp / "zen.txt").symlink_to("absent")
        self.assert_trouble(run("cs", machine=self.tmp), "zen.txt")

    def without_reading(self, machine, folder, *args):
        root = self.tmp / machine
        if not root.exists():
            run("-o", root, command="capture", machine=machine)
        hidden = root / "sys/bus/event_source/devices" / folder
        hidden.chmod(0)
        drop = [] if os.geteuid() else ["setpriv", "--bounding-set=-all", "--inh-caps=-all"]
        argv = [*drop, TOOL, *args, f"--events={TABLE}", "--machine", root]
        done = subprocess.run(argv, capture_output=True, text=True, check=False)
        hidden.chmod(0o755)
        return " ".join(done.stderr.split())

    def test_a_pmu_that_cannot_be_read_is_named(self):
        for machine, folder, requests in (
            (
                "cascadelake-2s",
                "uncore_imc_1/events",
                (["cas_count_read"], ["uncore_imc/cas_count_read/"], ["list"]),
            ),
            ("cascadelake-2s", "uncore_imc_1", (["unc.bytes"], ["uncore_imc/event=4/"])),
            ("alderlake", "cpu_atom", (["cycles"], ["any.one"], ["topdown-retiring"], ["list"])),
        ):
            for request in requests:
                said = self.without_reading(machine, folder, *request)
                self.assertIn("pmu-unreadable", re.findall(r"\[(.*?)]", said), (folder, request))
                self.assertIn(folder.split("/")[0], said)
        self.assertEqual(self.without_reading("alderlake", "cpu_atom", "cs,cpu_core/r1/"), "")
        unrelated = "uncore_imc_1/events"
        self.assertEqual(self.without_reading("cascadelake-2s", unrelated, "any.one,cs"), "")

    def test_cpuid_is_for_the_machine_before_it(self):
        first, second = (["--machine", fixture(name)] for name in ("sapphirerapids-2s", "icelake"))
        cpuid = ["--cpuid", "GenuineIntel-6-AD"]
        for args, oks in (
            (first + cpuid + second, [True, False]),
            (first + second + cpuid, [False, True]),
        ):
            self.assertEqual([m["ok"] for m in ask(*args, "granite.only")["machines"]], oks)
        self.assertTrue(ask(*cpuid, *first, "granite.only")["ok"])
        self.assert_trouble(run(*cpuid, *first, *second, "cs"), "must follow")
        self.assert_trouble(run(*cpuid, *first, *cpuid, "cs"), "twice")
