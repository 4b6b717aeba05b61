"""Options, input forms and limits."""

import json
import os
import pty
import resource
import select
import subprocess

from support import (
    ENVIRONMENT,
    SANITIZED,
    TOOL,
    TestCase,
    ask,
    ask_each,
    canonical,
    codes,
    fixture,
    machines,
    run,
)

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

    def test_a_long_string_shows_what_matters(self):
        done = run("cs," * 3000 + "cylces,cpu/umsk=1/" + ",cs" * 3000, machine="icelake")
        self.assertLessEqual(max(map(len, done.stderr.splitlines())), 80)
        self.assertRegex(done.stderr, r"try: \.\.\..*,cycles,.*\.\.\.\n(.*\n)+.*try: .*umask=1")

    def test_fleet_as_json(self):
        answer = ask("--machine", fixture("rk3399"), "slots,dummy", machine="icelake")
        self.assertEqual([len(m["events"]) for m in answer["machines"]], [2, 1])
        self.assertFalse(answer["ok"])

    def test_decoding_logs(self):
        for log, expected in (
            (PERF_LOG, "cpu/mem-loads/upp,cpu/hw:cycles/"),
            (STRACE_LOG, "cpu/hw:LLC-load-misses/,msr/tsc/H,mem:0x10/8:w"),
            ("cycles: type: 4, size: 136, config: 0xc0, pinned: 1", "cpu/instructions/D"),
        ):
            self.assertEqual(
                canonical(ask(command="decode", machine="icelake", stdin=log)), expected
            )

    def test_every_listed_name_resolves_as_shown(self):
        for machine in machines():
            listed = ask("--deprecated", command="list", machine=machine)["events"]
            answers = ask_each([event["name"] for event in listed], machine=machine)
            self.assertTrue(listed)
            for event, answer in zip(listed, answers, strict=True):
                own = [e for e in answer["events"] if "added" not in e["flags"]]
                self.assertEqual(len(own), event["instances"], event["name"])
                self.assertEqual(own[0]["attr"], event["attr"], event["name"])


def cap_memory():
    if not SANITIZED:
        resource.setrlimit(resource.RLIMIT_AS, (256 << 20, 256 << 20))


class Limits(TestCase):
    def test_each_limit_is_named_under_a_memory_cap(self):
        cases = [
            ("x" * (9 << 20), "bytes of event text"),
            ("{" * 100000, "nested braces"),
            ("cpu/" + "edge," * 2000 + "/", "terms in one event"),
            ("cs/cpu=0-4000000000/", "16384 CPUs"),
        ]
        if not SANITIZED:
            cases += [
                ("cs," * 1000001, "1000000 events"),
                ("*:*," * 900000, "1000000 events"),
                ("{" + "cha/r1/," * 50000 + "}", "1000000 events"),
                ("$," * 300000, "200000 diagnostics"),
            ]
        for text, words in cases:
            path = self.write(text)
            done = run("--from", path, machine="cascadelake-2s", preexec_fn=cap_memory)
            self.assertEqual(done.returncode, 1, done.stderr[-200:])
            self.assertTrue(words in done.stderr, done.stderr[-200:])

    def test_snapshot_size(self):
        with open(self.tmp / "huge", "wb") as file:
            file.truncate((64 << 20) + 1)
        self.assert_trouble(run("cs", machine=self.tmp / "huge", preexec_fn=cap_memory), "64 MiB")
        self.assert_trouble(run("cs", machine="/dev/zero", preexec_fn=cap_memory), "is binary")
        endless = "# a comment\n" * (6 << 20)
        self.assert_trouble(run("cs", machine="-", stdin=endless, preexec_fn=cap_memory), "64 MiB")

    def test_real_sizes_are_well_within(self):
        machine = self.write("/sys/devices/cpu/type:4\n/sys/devices/system/cpu/online:0-8191\n")
        answer = ask("--from=-", machine=machine, stdin="cycles" + " " * (4 << 20))
        self.assertEqual((answer["events"][0]["cpus"], codes(answer)), ("0-8191", []))
