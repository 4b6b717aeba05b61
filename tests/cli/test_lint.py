"""lint, on the real drivers' files and on each kind of fault."""

from support import ROOT, TestCase, ask, codes, run

SOUND = {
    "software/type": 1,
    "acme/type": 20,
    "acme/format/event": "config:0-7",
    "acme/events/ok": "event=0x1",
}
CORE = {"big/type": 21, "big/cpus": "0-1"}
FAULTS = [
    ({"acme/events/MixedCase": "event=1"}, "sysfs-unreachable", "all lower or all upper"),
    ({"acme/events/a+b": "event=1"}, "sysfs-unreachable", "only letters"),
    ({"acme/events/0x1f": "event=1"}, "sysfs-unreachable", "no number"),
    ({"acme/events/time": "event=1"}, "sysfs-unreachable", "a term of perf's own"),
    ({"acme/events/event": "event=1"}, "sysfs-unreachable", "both an event and a field"),
    ({"acme/format/period": "config:8-9"}, "sysfs-unreachable", "built-in term"),
    ({"acme/format/config1": "config:8-9"}, "sysfs-unreachable", "built-in term"),
    ({"acme/format/a+b": "config:8-9"}, "sysfs-unreachable", "only letters"),
    ({"a+b/type": 21}, "sysfs-unreachable", "cannot find the PMU"),
    ({"acme/events/wide": "event=0x100"}, "sysfs-unusable", "too wide"),
    ({"acme/events/odd": "umask=1"}, "sysfs-unusable", "no field 'umask'"),
    ({"acme/events/odd": "event=1,core=?"}, "sysfs-unusable", "no field 'core'"),
    ({"acme/events/odd": "event=ff"}, "sysfs-unusable", "not a 64-bit number"),
    ({"acme/format/odd": "config:9-8"}, "sysfs-unusable", "runs backwards"),
    ({"acme/events/ok.scale": "1,5"}, "sysfs-unusable", "not a number"),
    ({"acme/cpumask": "all"}, "sysfs-unusable", "list of CPUs"),
    ({"other/type": 0}, "sysfs-unusable", "kept for generic events"),
    ({"other/type": 20}, "sysfs-duplicate", "acme and other have the same type"),
    ({"other/type": 2}, "sysfs-duplicate", "tracepoint and other"),
    ({"acme/events/OK": "event=2"}, "sysfs-duplicate", "only in case"),
    (CORE | {"big/alias": "acme"}, "sysfs-duplicate", "alias"),
    ({"acme/events/gone.scale": "2"}, "sysfs-irregular", "orphan"),
    ({"acme/events/OK.unit": "B"}, "sysfs-irregular", "orphan"),
    ({"acme/events/ok.unit": "B" * 32}, "sysfs-irregular", "31 characters"),
    (
        {"acme/format/low": "config:0-3", "acme/events/odd": "event=1,low=2"},
        "sysfs-irregular",
        "same bits",
    ),
    ({"acme/events/LLC-loads": "event=1"}, "sysfs-irregular", "generic event"),
    ({"acme/cpumask": "9"}, "sysfs-irregular", "not online"),
    (CORE | {"little/type": 22, "little/cpus": "1-3"}, "sysfs-irregular", "both core PMUs"),
    ({"box_19/type": 21, "box_1a/type": 22}, "sysfs-irregular", "three digits"),
]


class Lint(TestCase):
    def machine(self, files):
        lines = (f"/sys/devices/{path}:{text}\n" for path, text in (SOUND | files).items())
        return str(self.write("/sys/devices/system/cpu/online:0-3\n" + "".join(lines)))

    def test_it_is_quiet_on_the_real_drivers(self):
        catalogue = sorted(ROOT.glob("machines/*.txt"))
        self.assertGreater(len(catalogue), 30)
        for machine in (*catalogue, "qemu-biglittle-6.1", "vm-no-pmu"):
            done = run("--strict", command="lint", machine=str(machine))
            self.assertEqual((done.returncode, done.stdout + done.stderr), (0, ""), machine)

    def test_what_is_allowed(self):
        files = {
            "acme/format/config1": "config1:0-63",
            "acme/format/core": "config:8-15",
            "acme/events/UPPER": "event=1,core=?",
            "acme/events/ok.scale": "2.5e-10",
            "acme/events/ok.unit": "Joules",
            "cpum_cf/type": 21,
            "cpum_sf/type": 22,
        }
        self.assertEqual(codes(ask(command="lint", machine=self.machine(files))), [])

    def test_each_fault(self):
        for files, code, words in FAULTS:
            with self.subTest(files):
                answer = ask(command="lint", machine=self.machine(files))
                self.assertEqual((codes(answer), answer["ok"]), ([code], code == "sysfs-irregular"))
                (fault,) = answer["diagnostics"]
                self.assertIn(words, fault["message"])
                self.assertIn(answer["text"][fault["start"] : fault["end"]], SOUND | files)
                self.assertEqual(
                    run("--strict", command="lint", machine=self.machine(files)).returncode, 1
                )

    def test_instances_share_one_message(self):
        files = {
            f"box_{n}/{path}": text
            for n in range(20)
            for path, text in (("type", 30 + n), ("events/x.scale", 1))
        }
        printed = run(command="lint", machine=self.machine(files)).stderr
        self.assertEqual(printed.count("orphan"), 1)
        self.assertIn("19 more times", printed)
