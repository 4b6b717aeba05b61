"""What --emit promises, checked against this tree's stock perf and the system's."""

import os
import random
import re
import shutil
from concurrent.futures import ThreadPoolExecutor

from perfs import STOCK, Pretence, perf
from support import TABLE, TestCase, ask, ask_each, codes, run

import cases
import lab
from spied import DUMMY, Attr, Group, tally

SEED = os.environ.get("SEED") or random.randrange(10**6)
STRINGS = int(os.environ.get("STRINGS") or 200)
PROGRAMS = [STOCK, *filter(None, [shutil.which("perf")])]
MACHINES = (
    *("alderlake", "amd-zen4", "apple-m1", "cascadelake-2s"),
    *("icelake", "neoverse-n1-server", "rk3399", "sapphirerapids-2s"),
)
ANYWHERE = [*cases.BYSTANDERS, "mem:0x1000:w", "mem:8/8:rw:u", "cs/name=slots/", "r11", "msr/tsc/"]
TOPDOWN = ["slots", "topdown-retiring", "topdown-be-bound", "r8100", "cpu/r1a4,name=topdown.x/"]
SAMPLING_TERMS = [*cases.SAMPLING_TERMS, "ratio-to-prev=2", "ratio-to-prev=0.5", "name=7"]


def version_of(program):
    return lab.version(re.search(r"\d+\.\d+", perf("--version", program=program)[1])[0])


class Strings(cases.Generator):
    """Lists of groups across PMUs, with names that fan out."""

    def any_event(self):
        pmu = self.random.choice(self.others if self.others and self.chance(35) else self.cores)
        if self.chance(25):
            return self.random.choice(ANYWHERE)
        if self.chance(25) and any("slots" in names for names in self.names.values()):
            return self.random.choice(TOPDOWN)
        if self.chance(15) and self.names[pmu]:
            return self.random.choice(self.names[pmu])
        text = self.event(pmu, False, 25)
        return re.sub(r"^(uncore_)?(\w+)_\d+/", r"\2/", text) if self.chance(70) else text

    def any_group(self):
        members = [self.any_event() for _ in range(self.random.randint(1, 3))]
        modifiers = self.random.choice([":u", ":D", ":W", ":H"]) if self.chance(20) else ""
        return members[0] if self.chance(40) else "{" + ",".join(members) + "}" + modifiers

    def text(self):
        return ",".join(self.any_group() for _ in range(self.random.randint(1, 3)))


def cpus_in(text):
    ranges = [[int(n) for n in part.split("-")] for part in text.split(",")]
    return [cpu for numbers in ranges for cpu in range(numbers[0], numbers[-1] + 1)]


def promised(answer):
    members = {}
    for event in answer["events"]:
        if event["source"] != "tool":
            fields = {key: int(str(value), 0) for key, value in event["attr"].items()}
            for cpu in cpus_in(event["cpus"]):
                members.setdefault((event["leader"], cpu), []).append(Attr.from_fields(fields))
    return [Group(False, cpu, tuple(attrs)) for (_, cpu), attrs in members.items()]


def essence(groups, keep_groups):
    def plain(attr):
        # Whether to leave guests out when nobody says is each perf's own policy.
        return attr.as_written()._replace(exclude_guest=attr.exclude_guest & attr.exclude_host)

    groups = [group._replace(attrs=tuple(map(plain, group.attrs))) for group in groups]
    if not keep_groups:
        groups = [g._replace(attrs=(attr,)) for g in groups for attr in g.attrs]
    # An old perf opens a dummy for a tool event.
    return tally(group for group in groups if [attr[:2] for attr in group.attrs] != [DUMMY])


def broken_promise(answer, machine, program, version):
    messages = " ".join(d["message"] for d in answer["diagnostics"])
    named = re.findall(r"perf (6\.\d+) (?:refuses|fails|and earlier)", messages)
    if any(version <= lab.version(series) for series in named):
        return None
    status, printed, groups = machine.run("stat", "-a", "-e", answer["output"], program=program)
    keep_groups = "stock-regroups" not in codes(answer)
    ours, theirs = (essence(side, keep_groups) for side in (promised(answer), groups))
    if status == 0 and ours == theirs:
        return None
    detail = printed if status else f"{[*ours - theirs][:2]} as {[*theirs - ours][:2]}"
    return f"{program}: {answer['text']} becomes {answer['output']}: {detail}"


class Emit(TestCase):
    def answers(self, name):
        snapshot = self.write(run(command="capture", machine=name).stdout, f"{name}.txt")
        strings = Strings(lab.Machine(snapshot, "--events", TABLE), f"{SEED} {name}")
        # Only a perf that is built for Arm knows this for an AUX PMU.
        strings.others = [pmu for pmu in strings.others if not pmu.startswith("arm_spe")]
        texts = list(dict.fromkeys(strings.text() for _ in range(STRINGS * 4)))
        return [a for a in ask_each(texts, "--emit", machine=name) if a["ok"]][:STRINGS]

    def faults_on(self, name):
        machine, answers = Pretence(name, self.tmp), self.answers(name)
        self.assertEqual(len(answers), STRINGS)
        faults = []
        for program in PROGRAMS:
            version = version_of(program)
            faults += [broken_promise(answer, machine, program, version) for answer in answers]
        return [f"{name}: {fault}" for fault in faults if fault], answers

    def test_seeded_strings_open_as_promised(self):
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            faults, answers = (
                sum(x, []) for x in zip(*pool.map(self.faults_on, MACHINES), strict=True)
            )
        warned = sum("stock-regroups" in codes(answer) for answer in answers)
        print(
            f"emit: seed {SEED}, {len(answers)} strings, {warned} warned of, {len(faults)} faults"
        )
        self.assertEqual(len(faults), 0, "\n".join(["", *sorted(faults, key=len)[:40]]))

    def test_perf_adds_up_the_instances(self):
        machine = Pretence("cascadelake-2s", self.tmp)

        def counts(text, program):
            printed = machine.run("stat", "-a", "-x;", "-e", text, program=program)[1]
            return re.findall(r"^([\d.]+);", printed, re.MULTILINE)

        for program in PROGRAMS:
            for text in ("imc/cas_count_read/", "cas_count_read", "uncore_cha/event=1,edge/"):
                emitted = ask("--emit", text, machine="cascadelake-2s")["output"]
                self.assertEqual(len(counts(emitted, program)), 1, emitted)
                self.assertEqual(counts(emitted, program), counts(text, program), emitted)
        text = "{imc/r304/,imc/event=1/}"
        emitted = ask("--emit", text, machine="cascadelake-2s")["output"]
        self.assertEqual(len(counts(emitted, STOCK)), 2)

    def test_perf_takes_the_values_of_the_terms_that_it_has(self):
        machine = Pretence("icelake", self.tmp)

        def complaint(text, program):
            printed = machine.run("record", "--dry-run", "-e", text, program=program)[1]
            return printed if "syntax error" in printed else ""

        for program in PROGRAMS:
            listing = complaint("cpu/no_such_term=1/", program)
            known = re.search(r"valid terms: (.*)", listing)[1].split(",")
            terms = [term for term in SAMPLING_TERMS if term.split("=")[0] in known]
            self.assertIn("period=1", terms)
            for term in terms:
                text = f"{{cycles,cpu/event=1,period=1000,{term}/}}"
                if (answer := ask("--emit", "--record", text, machine="icelake"))["ok"]:
                    self.assertRegex(complaint(answer["output"], program), "^$|unknown branch")
