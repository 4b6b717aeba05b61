"""The limits on input, under a cap on memory."""

import resource

from support import SANITIZED, TestCase, ask, codes, run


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
