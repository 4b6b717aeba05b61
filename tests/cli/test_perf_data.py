"""decode, on perf.data: made up here in each form, and damaged."""

import itertools
import struct

from support import ROOT, TestCase, ask, codes, decode, groups, run, with_code

REAL = ROOT / "tests/fixtures/logs/alderlake-7.3"
# Type, config, the numbers of its flags, and precise_ip.
EVENTS = [(77, 0, [0, 5], 0), (0, 1, [20], 1), (4, 0x1CD, [], 2)]
NAMES = ["tsc", "instructions:pH", "loads, \x1b[2J"]
EXPECTED = [
    {"type": 77, "config": "0x0", "disabled": 1, "exclude_kernel": 1},
    {"type": 0, "config": "0x1", "exclude_guest": 1, "precise_ip": 1},
    {"type": 4, "config": "0x1cd", "precise_ip": 2},
]


class Writer:
    def __init__(self, order="<", attr_size=136, long_size=8):
        self.order, self.attr_size, self.long_size = order, attr_size, long_size

    def pack(self, form, *values):
        return struct.pack(self.order + form, *values)

    def string(self, text):
        return self.pack("I64s", 64, text.encode())

    def attr(self, kind, config, flags, precise):
        """A big-endian compiler gives out bit-fields from the top of the word."""
        if self.order == "<":
            word = sum(1 << n for n in flags) | precise << 15
        else:
            word = sum(1 << 63 - n for n in flags) | precise << 47
        whole = self.pack("IIQ24xQ8xQ", kind, self.attr_size, config, word, 0)
        return whole.ljust(self.attr_size, b"\0")

    def features(self):
        described = (
            self.attr(*e) + self.pack("I", 1) + self.string(n) + self.pack("Q", 9)
            for e, n in zip(EVENTS, NAMES, strict=True)
        )
        return {
            3: self.string("host"),
            9: self.string("GenuineIntel,6,126,5"),
            12: self.pack("II", len(EVENTS), self.attr_size) + b"".join(described),
            16: self.pack("II", 2, 4)
            + self.string("cpu")
            + self.pack("I", 77)
            + self.string("msr"),
            17: self.pack("I", 1) + self.string("pair") + self.pack("II", 1, 2),
            40: b"a feature from the future",
        }

    def file(self, samples=64):
        """What comes before the samples, and what comes after them."""
        attrs = b"".join(self.attr(*event) + bytes(16) for event in EVENTS)
        features, data = self.features(), 104 + len(attrs)
        bitmap, bits = sum(1 << n for n in features), 8 * self.long_size
        longs = [bitmap >> at & (1 << bits) - 1 for at in range(0, 256, bits)]
        header = self.pack(
            "9Q", 0x32454C4946524550, 104, self.attr_size + 16, 104, len(attrs), data, samples, 0, 0
        )
        header += self.pack(f"{len(longs)}{'Q' if bits == 64 else 'I'}", *longs)
        sizes = [len(content) for content in features.values()]
        offsets = itertools.accumulate([data + samples + 16 * len(sizes), *sizes[:-1]])
        places = b"".join(self.pack("QQ", *place) for place in zip(offsets, sizes, strict=True))
        return header + attrs, places + b"".join(features.values())

    def whole_file(self):
        return bytes(64).join(self.file())

    def pipe(self):
        records = [(64, self.attr(*event) + bytes(8)) for event in EVENTS]
        records += [(80, self.pack("Q", n) + content) for n, content in self.features().items()]
        records += [(9, b"a sample")]
        body = b"".join(
            self.pack("IHH", kind, 0, 8 + len(content)) + content for kind, content in records
        )
        return self.pack("QQ", 0x32454C4946524550, 16) + body + b"never read"


class PerfData(TestCase):
    def assert_whole(self, answer, attr_size=136):
        self.assertEqual(
            [e["attr"] for e in answer["events"]], [e | {"size": attr_size} for e in EXPECTED]
        )
        self.assertEqual(groups(answer), [NAMES[:1], NAMES[1:]])
        self.assertEqual([e["pmu"] for e in answer["events"]], ["msr", "cpu", "cpu"])
        self.assertEqual(answer["events"][1]["group_name"], "pair")

    def test_every_form(self):
        for order, attr_size, long_size in itertools.product("<>", (64, 112, 144, 208), (8, 4)):
            with self.subTest(order=order, attr_size=attr_size, long_size=long_size):
                writer = Writer(order, attr_size, long_size)
                self.assert_whole(
                    ask(
                        self.write(writer.whole_file(), "perf.data"),
                        command="decode",
                        machine="icelake",
                    ),
                    attr_size,
                )
                self.assert_whole(decode(writer.whole_file(), "icelake"), attr_size)
                self.assert_whole(decode(writer.pipe(), "icelake"), attr_size)

    def test_the_samples_are_never_read(self):
        """A terabyte of them would take many minutes."""
        before, after = Writer().file(samples=1 << 40)
        with open(self.tmp / "data", "wb") as file:
            file.write(before)
            file.seek(1 << 40, 1)
            file.write(after)
        for path in (self.tmp / "data", self.tmp):
            self.assert_whole(ask(path, command="decode"))

    def test_a_name_is_safe_to_print(self):
        done = run(command="decode", machine="icelake", stdin=Writer().pipe())
        self.assertIn(r"loads, \x1b[2J", done.stdout)

    def test_a_field_that_is_newer_is_reported(self):
        data = bytearray(Writer(attr_size=176).pipe())
        data[16 + 8 + 170] = 1
        self.assertIn(
            "does not know", with_code(decode(bytes(data), "icelake"), "log-damaged")["message"]
        )

    def test_a_recording_that_was_killed(self):
        answer = decode(Writer().file(samples=0)[0], "icelake")
        self.assertEqual([e["call"]["group_unknown"] for e in answer["events"]], [True] * 3)
        self.assertIn("did not finish", with_code(answer, "log-damaged")["message"])

    def test_a_file_cut_short(self):
        whole = (REAL / "perf.data").read_bytes()
        for size in (8, 12, 60, 104, 500, 2000, 5000, len(whole) - 900):
            answer = decode(whole[:size], "alderlake")
            self.assertEqual(
                (answer["ok"], answer["events"], codes(answer)),
                (False, [], ["bad-perf-data"]),
                size,
            )

    def test_damage(self):
        whole, pipe = Writer().whole_file(), Writer().pipe()
        group, described = whole.index(b"pair") + 64, whole.index(b"tsc") - 8 - 136
        for data, at, value, words in (
            (whole, 0, b"PERFFILE", "perf 3.3"),
            (whole, 8, b"\x69", "header claims 105"),
            (whole, 16, b"\0", "at 0 each"),
            (whole, 32, struct.pack("<Q", 152 << 40), "gives its attrs a size"),
            (whole, 32, bytes(8), "no event"),
            (whole, 24, b"\x08", "out of order"),
            (whole, 108, b"\xff", "an attr claims 255"),
            (whole, group, b"\x02", "names events that it lacks"),
            (whole, group - 72, b"\xff\xff\xff\xff", "less of the groups"),
            (whole, described + 8, b"\x05", "two copies of event 1 differ"),
            (pipe, 22, b"\x02\0", "has a size of 2"),
            (pipe, 22, b"\x10\0", "an attr only 8 bytes"),
        ):
            answer = decode(data[:at] + value + data[at + len(value) :], "icelake")
            self.assertIn(words, with_code(answer, "bad-perf-data")["message"])
