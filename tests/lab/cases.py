"""Event strings for one machine. A case is a text, and whether it is for sampling."""

import random
import re

from lab import is_aux_pmu, is_core

HARDWARE = [
    *("cycles", "instructions", "cache-references", "cache-misses", "branches", "branch-misses"),
    *("bus-cycles", "stalled-cycles-frontend", "stalled-cycles-backend", "ref-cycles"),
]
CACHES = ["L1-dcache", "L1-icache", "LLC", "dTLB", "iTLB", "branch", "node"]
OPERATIONS = ["loads", "load-misses", "stores", "store-misses", "prefetches", "prefetch-misses"]
GENERIC = HARDWARE + [f"{cache}-{operation}" for cache in CACHES for operation in OPERATIONS]
BYSTANDERS = ["cs", "task-clock", "page-faults", "dummy", "duration_time"]
MODIFIERS = ["u", "k", "h", "uk", "G", "H", "I", "D", "e", "De", "p", "pp", "ppp", "pu"]
BRANCH_TYPES = ["any", "any_call", "any_ret", "ind_call", "cond", "call", "ind_jmp", "in_tx"]
SAMPLING_TERMS = [
    *(f"period={period}" for period in (1, 15, 17, 31, 32, 127, 128, 143, 144, 100003)),
    *(f"branch_type={kind}" for kind in (*BRANCH_TYPES, "u", "stack", "no_flags", "counter")),
    *("freq=99", "freq=200000", "call-graph=lbr", "call-graph=fp", "max-stack=200", "aux-output"),
    *("aux-sample-size=4096", "aux-action=pause", "aux-action=start-paused"),
]
BRANCH_TERMS = [
    "call-graph=lbr",
    *(f"branch_type={t}" for t in ("any", "cond", "stack", "counter")),
]
PRECISE_FAVOURITES = ["hw:instructions", "hw:branches", "hw:cycles", "event=0,umask=1"]
# Every event and umask that some driver has a register or a fixed counter for.
SPECIAL_CODES = [
    *(0x00C0, 0x01C0, 0x003C, 0x013C, 0x0073, 0x019C, 0x02C2, 0x00C4, 0x0076, 0x00C1, 0xFF03),
    *(0x01B7, 0x02B7, 0x04B7, 0x01BB, 0x012A, 0x012B, 0x022A, 0x014F, 0x08D6, 0x0127, 0x0227),
    *(0x01CD, 0x02CD, 0x100B, 0x05D0, 0x06D0, 0x01C6, 0x02C6, 0x03C6, 0x40AD, 0x04C2, 0x8203),
    *range(0x0100, 0x0800, 0x100),
    0x1B00,
]


# Hosts, and what a guest of theirs may have. `guests` explains each.
INTEL_HOSTS = [
    *("haswell", "broadwell", "cascadelake", "icelake-x", "sapphirerapids", "emeraldrapids"),
    *("graniterapids", "sierraforest"),
]
INTEL_FEATURES = ["v5", "pdcm", "pebs", "lbr", "offcore", "ldlat", "frontend"]
INTEL_FIXED = [[], ["fixed"], ["fixed"], ["slots"], ["topdown"], ["topdown"]]
AMD_HOSTS, AMD_FEATURES = ["zen2", "zen3", "zen4", "zen5"], ["extended", "v2"]
ARM_HOSTS = {"neoverse-n1": 6, "neoverse-v1": 6, "neoverse-v2": 6, "neoverse-v3": 20}
RAPL_DOMAINS = ["package", "dram"]


def guest_shapes(seed, series, count):
    """Names of guests. Half are Intel's, which have the most to hide."""
    chosen = random.Random(f"{seed} {series}")
    for index in range(count):
        if index % 4 == 1:
            host, most, features = chosen.choice(AMD_HOSTS), 6, AMD_FEATURES + RAPL_DOMAINS
        elif index % 4 == 3:
            (host, most), features = chosen.choice(list(ARM_HOSTS.items())), []
        else:
            host, most, features = chosen.choice(INTEL_HOSTS), 8, INTEL_FEATURES + RAPL_DOMAINS
        some = chosen.choice(INTEL_FIXED) if host in INTEL_HOSTS else []
        some = some + [feature for feature in features if chosen.random() < 0.6]
        # Below version 5, load latency sets a bit that the driver takes for a fixed counter's PEBS,
        # and intel_pmu_drain_pebs_icl() then follows a NULL pointer.
        if "pebs" in some and "ldlat" in some and "v5" not in some:
            some.remove("ldlat")
        yield "+".join([host, str(chosen.randint(2, most)), *some])


def named_cases(machine):
    """Each listed event and each generic one: counted, and sampled at each precision."""
    names = [(e["name"], e["pmu"]) for e in machine.tool("list", "--deprecated")[0]["events"]]
    cores = sorted({pmu for _, pmu in names if is_core(pmu)})
    names += [(f"{pmu}/hw:{name}/", pmu) for pmu in cores for name in GENERIC]
    for name, pmu in dict.fromkeys(names):
        if pmu != "tracepoint":
            yield name, False
            for level in range(4 if is_core(pmu) else 1):
                yield name + ("" if name.endswith("/") or not level else ":") + "p" * level, True


class Generator:
    def __init__(self, machine, seed):
        self.random = random.Random(seed)
        self.fields = {}
        for path, text in machine.files.items():
            if match := re.fullmatch(r"([^/]+)/format/(\w+)", path):
                ranges = [bits.split("-") for bits in text.split(":")[1].split(",")]
                width = sum(int(bits[-1]) - int(bits[0]) + 1 for bits in ranges)
                self.fields.setdefault(match[1], {})[match[2]] = width
        pmus = [path.removesuffix("/type") for path in machine.files if path.endswith("/type")]
        self.cores = [pmu for pmu in pmus if is_core(pmu)]
        self.others = [
            pmu
            for pmu in pmus
            if machine.counts_whole_cpus(pmu) or is_aux_pmu(pmu) or pmu.startswith(("ibs", "msr"))
        ]
        self.names = {pmu: [] for pmu in pmus}
        for event in machine.tool("list")[0]["events"]:
            if event["source"] in ("sysfs", "vendor"):
                for pmu in pmus:
                    if pmu.rstrip("0123456789") == event["pmu"].rstrip("0123456789") and (
                        pmu == event["pmu"] or not is_core(pmu)
                    ):
                        self.names[pmu].append(event["known_as"])

    def chance(self, percent):
        return self.random.randrange(100) < percent

    def value(self, width):
        one_bit = 1 << self.random.randrange(width)
        return self.random.choice([1, one_bit, one_bit, self.random.getrandbits(min(width, 8))])

    def raw_terms(self, pmu):
        fields = self.fields.get(pmu, {})
        if "event" not in fields or is_aux_pmu(pmu):
            return []
        code = self.random.randrange(256) | self.value(8) << 8
        if is_core(pmu) and self.chance(35):
            code = self.random.choice(SPECIAL_CODES)
        elif self.chance(10):
            code = self.random.choice([0x11, 0x1E, 0x36, 0x80, 0x83, 0xFF])
        # Which free-running counters there are, beyond the listed ones, is not modelled.
        if "free_running" in pmu and code & 0xFF == 0xFF:
            code = 0xFF
        umask = [f"umask={code >> 8:#x}"] if fields.get("umask", 0) >= 8 else []
        return [f"event={code & 0xFF:#x}", *umask]

    def terms(self, pmu):
        fields = self.fields.get(pmu, {})
        if is_core(pmu) and self.chance(25):
            return ["hw:" + self.random.choice(GENERIC if self.chance(40) else HARDWARE[:6])]
        if self.names[pmu] and self.chance(45):
            terms = [self.random.choice(self.names[pmu])]
        else:
            terms = self.raw_terms(pmu)
        options = [name for name in fields if name not in ("event", "umask")]
        while options and self.chance(25 if terms else 60):
            name = self.random.choice(options)
            terms.append(f"{name}={self.value(fields[name]):#x}")
        return terms

    def event(self, pmu, record, oddity):
        terms, modifiers = self.terms(pmu), ""
        # Linux 6.12 never frees an AUX PMU once a second one has failed to attach to it.
        if record and self.chance(oddity) and not is_aux_pmu(pmu):
            terms.append(self.random.choice(SAMPLING_TERMS))
        if self.chance(oddity):
            modifiers = self.random.choice(MODIFIERS)
        elif record and self.chance(30):
            modifiers = "p" * self.random.randint(1, 3)
        if terms and terms[0].startswith("hw:") and len(terms) == 1 and self.chance(40):
            return terms[0].removeprefix("hw:") + (modifiers and f":{modifiers}")
        return f"{pmu}/{','.join(terms)}/{modifiers}"

    def group(self, pmu, record, largest, alone=False):
        """Repeating a few events is what fills the counters that they are kept to."""
        few = [self.event(pmu, record, 6) for _ in range(self.random.choice([1, 2, 3, 5, 12]))]
        members = self.random.choices(few, k=self.random.randint(2, largest))
        if self.chance(15):
            stranger = self.random.choice(BYSTANDERS)
            # With no buffer an AUX PMU stops its group, which then holds no counter against others.
            if alone and self.others and self.chance(40):
                stranger = self.event(self.random.choice(self.others), record, 0)
            members.insert(self.random.randrange(len(members)), stranger)
        modifiers = self.random.choice([":D", ":S", ":u", ":e", ":W"]) if self.chance(15) else ""
        return "{" + ",".join(members) + "}" + modifiers

    def branch_recorders(self, pmu):
        """A few events that meet in the branch filter and on the counters for precise samples."""

        def recorder():
            terms = [self.random.choice([*PRECISE_FAVOURITES, ",".join(self.terms(pmu))])]
            if self.chance(70):
                terms.append(self.random.choice(BRANCH_TERMS))
            if self.chance(20):
                terms.append("period=1")
            return f"{pmu}/{','.join(terms)}/" + self.random.choice(["", "u", "pp", "ppp", "pppu"])

        members = [recorder() for _ in range(self.random.randint(1, 3))]
        if self.chance(10):
            members.insert(0, self.random.choice(BYSTANDERS))
        return self.random.choice(["{%s,%s}", "{%s}:D,%s"]) % (",".join(members), recorder())

    def case(self, single):
        has_no_core = not self.cores
        pmu = self.random.choice(
            self.others if self.others and (self.chance(20) or has_no_core) else self.cores
        )
        samples = is_core(pmu) or is_aux_pmu(pmu) or pmu.startswith("ibs")
        record = self.chance((60 if single else 30) if samples else 5)
        if single:
            return self.event(pmu, record, 50), record
        if record and pmu.startswith("cpu") and self.chance(25):
            return self.branch_recorders(pmu), record
        if self.chance(15):
            pinned = [
                self.group(pmu, record, 4).rstrip(":DSueW") + ":D",
                self.event(pmu, record, 40),
            ]
            texts = [
                *self.random.sample(pinned, self.random.randint(1, 2)),
                self.group(pmu, record, 6),
            ]
            return ",".join(self.random.sample(texts, len(texts))), record
        return self.group(pmu, record, 18 if pmu == "amd_df" else 13, alone=True), record


def seeded_cases(machine, seed, groups):
    """That many different strings with a group that resolve, and what was tried on the way."""
    generator = Generator(machine, seed)
    if not generator.cores and not generator.others:
        return {}
    answers = machine.resolve(list({generator.case(True): 0 for _ in range(groups // 4)}))
    while groups > 0:
        cases = [generator.case(False) for _ in range(groups + 10)]
        new = machine.resolve([case for case in dict.fromkeys(cases) if case not in answers])
        groups -= sum(answer["ok"] for answer in new.values())
        answers |= new
    return answers
