"""decode, on logs as people paste them: partial, prefixed and from other machines."""

import re
import resource

from support import (
    ROOT,
    SANITIZED,
    TestCase,
    ask,
    canonical,
    codes,
    configs,
    decode,
    fixed,
    groups,
    run,
    with_code,
    words_of,
)

REPORTS = ROOT / "tests/fixtures/reports"
PERF_LOG = """\
Attempt to add: cpu/config=0x99/
------------------------------------------------------------
perf_event_attr:
  type                             4 (cpu)
  size                             136
  config                           0x1cd (mem-loads)
  { sample_period, sample_freq }   4000
  sample_type                      IP|TID
  exclude_kernel                   1
  exclude_hv                       1
  precise_ip                       2
  { bp_addr, config1 }             0x3
------------------------------------------------------------
sys_perf_event_open: pid 1  cpu -1  group_fd -1  flags 0x8 = 3
------------------------------------------------------------
perf_event_attr:
  size                             128
------------------------------------------------------------
"""
STRACE_LOG = """\
perf_event_open({type=PERF_TYPE_HW_CACHE, size=0x88 /* PERF_ATTR_SIZE_??? */, \
config=PERF_COUNT_HW_CACHE_RESULT_MISS<<16|PERF_COUNT_HW_CACHE_OP_READ<<8|PERF_COUNT_HW_CACHE_LL, \
precise_ip=0 /* arbitrary skid */, ...}, 0, -1, -1, 0) = 3
write(2, "type=7", 6) = 6
perf_event_open({type=0xd /* PERF_TYPE_??? */, config=0, exclude_guest=1, ...}, 0, -1, -1, 0) = 4
perf_event_open({type=PERF_TYPE_BREAKPOINT, bp_type=HW_BREAKPOINT_W, bp_addr=0x10, bp_len=8}, 0) = 5
"""
PREFIXES = (
    lambda n: f"2026-01-01T10:00:{n % 60:02}.{n}Z ",
    lambda n: f"{n + 1:6}\t",
    lambda n: "Jan 01 10:00:00 host perf[57]: ",
    lambda n: f"01-01 10:00:00.{n:03}  1234  1234 I perf    : ",
    lambda n: f"[{n * 7:5}.000] ",
    lambda n: f"build.log:{n}:",
)


def known(answer):
    return [event.get("known_as") for event in answer["events"]]


def errnos(answer):
    return [event.get("errno") for event in answer["events"]]


def prefixed(text, prefix):
    return "".join(f"{prefix(n)}{line}\n" for n, line in enumerate(text.splitlines()))


def essence(answer):
    return [
        (e["attr"], e["leader"], e["canonical"], e["unknown"], e["call"].get("count"))
        for e in answer["events"]
    ]


class Reported(TestCase):
    def renumbered(self, machine, **numbers):
        """The fixture, with the PMU numbers that the report's machine had."""
        text = run(command="capture", machine=machine).stdout
        for pmu, number in numbers.items():
            old = re.search(rf"/{pmu}/type:(\d+)", text)[1]
            text = text.replace(f"/type:{number}\n", f"/type:{old}\n")
            text = text.replace(f"/{pmu}/type:{old}\n", f"/{pmu}/type:{number}\n")
        return str(self.write(text, "machine.txt"))

    def test_evlist_leaves_out_a_type_or_config_of_zero(self):
        answer = decode(REPORTS / "evlist-two-events.txt", "icelake")
        self.assertEqual(known(answer), ["cycles", "instructions", "page-faults"])

    def test_evlist_of_perf_6_1(self):
        answer = decode(REPORTS / "evlist-6.1.txt", "icelake")
        self.assertEqual(groups(answer), [["cycles:u"], ["instructions:k"], ["branches"]])
        self.assertEqual(
            canonical(answer), "cpu/hw:cycles/uH,cpu/hw:instructions/k,cpu/hw:branches/H"
        )

    def test_config_in_a_name_is_no_field(self):
        answer = decode(REPORTS / "evlist-7.3-config.txt", "icelake")
        self.assertEqual(canonical(answer), "task-clock,context-switches:u")

    def test_type_in_a_name_is_no_field(self):
        answer = decode(
            REPORTS / "evlist-unknown-type.txt", self.renumbered("rk3399", armv8_cortex_a53=8)
        )
        self.assertEqual(canonical(answer), "armv8_cortex_a53/cpu_cycles/")

    def test_strace_of_threads(self):
        answer = decode(REPORTS / "strace-threads.txt", "icelake")
        self.assertEqual([e["call"]["answer"] for e in answer["events"]], ["opened"] * 13)
        self.assertEqual(known(answer)[:3], ["page-faults", "task-clock", "cpu-clock"])

    def test_strace_without_v(self):
        answer = decode(REPORTS / "strace-short.txt", "icelake")
        warning = with_code(answer, "attr-incomplete")
        self.assertEqual(warning["severity"], "warning")
        self.assertRegex(warning["message"], "strace left fields out.* -v")
        self.assertEqual(canonical(answer), "cpu/event=0xb7,umask=1/,cpu/event=0xcd,umask=1/")
        self.assertIn("config1", answer["events"][1]["unknown"])
        self.assertNotIn("exclude_kernel", answer["events"][1]["unknown"])

    def test_strace_with_only_a_pointer(self):
        answer = decode(REPORTS / "strace-pointer.txt", "icelake")
        self.assertEqual((answer["ok"], answer["events"]), (False, []))
        self.assertRegex(
            words_of(with_code(answer, "no-attr")), "no attr in this text.*strace -f -v"
        )

    def test_msr_refuses_exclude_bits(self):
        answer = decode(REPORTS / "strace-einval.txt", self.renumbered("icelake", msr=9))
        cause = with_code(answer, "exclude-refused")
        self.assertEqual((cause["errno"], errnos(answer)), ("EINVAL", ["EINVAL"]))
        self.assertRegex(cause["message"], "^msr .* exclude_kernel and exclude_hv")
        self.assertIn("exclude_kernel=0, exclude_hv=0, ...}", fixed(answer, cause)[0])

    def test_exclude_guest_is_not_invented(self):
        machine = self.renumbered("apple-m1", apple_icestorm_pmu=8)
        answer = decode(REPORTS / "vv-no-exclude-guest.txt", machine)
        cause = with_code(answer, "exclude-refused")
        self.assertEqual(
            answer["events"][0]["attr"],
            {"type": 0, "config": "0x800000001", "size": 136, "disabled": 1},
        )
        self.assertEqual(cause["errno"], "EOPNOTSUPP")
        self.assertIn("exclude_guest is not set", cause["message"])
        after = decode(fixed(answer, cause)[0], machine)
        self.assertEqual(
            (after["events"][0]["attr"]["exclude_guest"], codes(after)), (1, ["unexplained"])
        )

    def test_a_block_that_another_interrupts(self):
        answer = decode(REPORTS / "vv-interleaved.txt", "alderlake")
        self.assertEqual(configs(answer), [0x400000000, 0xC4])
        self.assertEqual([e["call"]["pid"] for e in answer["events"]], [0, -1])

    def test_the_logs_pmu_numbers_win(self):
        answer = decode(REPORTS / "header-mappings.txt", self.renumbered("alderlake", msr=6))
        self.assertEqual((answer["events"][0]["pmu"], configs(answer)), ("intel_pt", [0x2001]))

    def test_numbers_get_no_defaults(self):
        machine = self.renumbered("icelake", intel_pt=8)
        for answer in (decode("8:0x1", machine), ask("8:0x1", machine=machine)):
            self.assertEqual((answer["events"][0]["pmu"], configs(answer)), ("intel_pt", [1]))
            self.assertEqual(configs(ask(canonical(answer), machine=machine)), [1])

    def test_numbers_get_the_warnings_of_resolving(self):
        machine = self.renumbered("alderlake", uprobe=7)
        for text, code in (("0:0x700000000", "kernel-has-no-pmu"), ("0:0", "one-core-type")):
            self.assertEqual(codes(decode(text, machine)), [code])
            self.assertEqual(
                ask("decode", text, machine=machine)["diagnostics"],
                ask(text, machine=machine)["diagnostics"],
            )

    def test_a_value_too_wide_for_its_field(self):
        answer = decode("type=4, config=0x3c, precise_ip=4", "icelake")
        self.assertEqual((answer["ok"], with_code(answer, "bad-attr")["start"]), (False, 32))

    def test_decoding_logs(self):
        for log, expected in (
            (PERF_LOG, "cpu/mem-loads/upp,cpu/hw:cycles/"),
            (STRACE_LOG, "cpu/hw:LLC-load-misses/,msr/tsc/H,mem:0x10/8:w"),
            ("cycles: type: 4, size: 136, config: 0xc0, pinned: 1", "cpu/instructions/D"),
        ):
            self.assertEqual(
                canonical(ask(command="decode", machine="icelake", stdin=log)), expected
            )


class Altered(TestCase):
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
