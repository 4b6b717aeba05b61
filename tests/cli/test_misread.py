"""Logs, files, machines and plans that could be misread without a word."""

import os
import re
import resource
import shutil
import subprocess

from support import (
    ROOT,
    SANITIZED,
    TABLE,
    TOOL,
    TestCase,
    ask,
    codes,
    configs,
    decode,
    fixture,
    groups,
    run,
    with_code,
)

REPORTS = ROOT / "tests/fixtures/reports"
PREFIXES = (
    lambda n: f"2026-01-01T10:00:{n % 60:02}.{n}Z ",
    lambda n: f"{n + 1:6}\t",
    lambda n: "Jan 01 10:00:00 host perf[57]: ",
    lambda n: f"01-01 10:00:00.{n:03}  1234  1234 I perf    : ",
    lambda n: f"[{n * 7:5}.000] ",
    lambda n: f"build.log:{n}:",
)


def prefixed(text, prefix):
    return "".join(f"{prefix(n)}{line}\n" for n, line in enumerate(text.splitlines()))


def essence(answer):
    return [
        (e["attr"], e["leader"], e["canonical"], e["unknown"], e["call"].get("count"))
        for e in answer["events"]
    ]


class Logs(TestCase):
    def test_a_prefixed_block(self):
        self.assertEqual(configs(decode(REPORTS / "vv-prefixed.txt", "icelake")), [0x20D1])

    def test_a_prefix_changes_nothing(self):
        paths = [*(ROOT / "tests/fixtures/logs/alderlake-7.3").glob("*.txt")]
        paths += [
            REPORTS / name
            for name in ("strace-attached.txt", "strace-threads.txt", "vv-interleaved.txt")
        ]
        self.assertGreater(len(paths), 5)
        for path in paths:
            expected = essence(decode(path, "alderlake"))
            for number, prefix in enumerate(PREFIXES):
                with self.subTest(path.name, prefix=number):
                    self.assertEqual(
                        essence(decode(prefixed(path.read_text(), prefix), "alderlake")), expected
                    )

    def test_a_field_that_was_not_read_is_unknown(self):
        lines = [
            "perf_event_attr:",
            "  type  4",
            "  config  0x3c",
            "  exclude_kernel  1",
            "sys_perf_event_open: pid 5  cpu -1  group_fd -1  flags 0x8 = 3",
        ]
        spoilt = [
            decode("\n".join([*lines[:n], lines[n] + '\\n"}', *lines[n + 1 :]]), "icelake")
            for n in (2, 3)
        ]
        self.assertEqual(
            (spoilt[0]["events"], sorted(codes(spoilt[0]))), ([], ["log-damaged", "no-attr"])
        )
        self.assertIn("exclude_kernel", spoilt[1]["events"][0]["unknown"])

    def test_an_interrupted_call(self):
        text = (REPORTS / "strace-attached.txt").read_text()
        whole = text.replace("strace: Process 11 attached\n", "")
        for form in (
            text,
            text.replace("attached\n", "attached\nstrace: Process 12 attached\nof the program\n"),
            text.replace("strace: Process 11 attached", "of the program"),
            whole.replace(") = -1", "strace: Process 11 attached\n) = -1"),
        ):
            self.assertEqual(
                [e.get("errno") for e in decode(form, "vm-no-pmu")["events"]], [None, "ENOENT"]
            )
        self.assertIn(
            "log-damaged", codes(decode(text[: text.index("attached\n") + 9], "vm-no-pmu"))
        )

    def test_a_long_log_is_read_or_refused_in_256_mib(self):
        call = (
            "perf_event_open({type=4, size=128, config=%d, precise_ip=0, ...}, %d, %d, -1, 0) = 3\n"
        )
        # A sanitizer reserves terabytes.
        limit = resource.RLIM_INFINITY if SANITIZED else 256 << 20
        options = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_AS, (limit, limit))}
        alike = "".join(call % (n % 50, 1 + n // 400, n // 50 % 8) for n in range(300_000))
        done = run("--json", command="decode", machine="icelake", stdin=alike, **options)
        self.assertEqual((done.returncode, done.stdout.count('"count":6000')), (0, 50), done.stderr)
        different = "".join(call % (n, 0, -1) for n in range(300_000))
        self.assert_trouble(
            run(command="decode", machine="icelake", stdin=different, **options),
            "past the limit of 208 MiB",
        )


class Files(TestCase):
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


class Machines(TestCase):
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


class Plans(TestCase):
    def test_a_pinned_exclusive_group_leaves_no_share(self):
        for text in "branches:De,branch-misses", "branch-misses:D,branches:De":
            plan = run(text, command="plan", machine="icelake").stdout
            self.assertEqual((plan.count("all the time"), plan.count("will not count")), (1, 1))

    def test_names_with_one_hash(self):
        answer = ask(
            "branches/name=run_23146/,branches/name=run_24242/", command="plan", machine="icelake"
        )
        self.assertEqual(groups(answer), [["run_23146", "run_24242"]])

    def test_a_literal_feeds_those_that_derive_from_it(self):
        for given, formula, value in (
            (["smt_on=0", "num_cpus_online=6"], "#num_cores", 6),
            (["target_cpu=1"], "#core_wide", 1),
        ):
            literals = [f"--literal={literal}" for literal in given]
            answer = ask(
                *literals,
                f"-Ma={formula}+0*r1",
                "--counts=-",
                machine="icelake",
                stdin="1,,r1,1,100\n",
            )
            self.assertEqual(answer["metrics"][0]["value"], value, given)


class Fix(TestCase):
    def test_each_change_of_meaning_is_named(self):
        for machine, text, words in (
            ("icelake", "cpu/mem-loads,ldlat=30/", "0x1f in stock perf"),
            ("icelake", "low.n0/umask=2/", "0x3d1 in stock perf"),
            ("icelake", "cpu/event=1,config=0x200/", "0x200 in stock perf"),
            ("apple-m1", "apple_icestorm_pmu/cycles/", "generic event"),
            ("neoverse-n1-server", "cycles", "also counts arm_dsu"),
            ("sapphirerapids-2s", "cha_1/event=1/", "also matches uncore_cha_10"),
        ):
            self.assertIn(
                words,
                with_code(ask(text, command="fix", machine=machine), "stock-differs")["message"],
            )

    def test_the_same_meaning_gets_no_note(self):
        text = "cycles,instructions,cpu/r1c4,cmask=2/,any.one/cmask=1/,cpu/event=0x3c,inv/,slots"
        self.assertNotIn("stock-differs", codes(ask(text, command="fix", machine="icelake")))
