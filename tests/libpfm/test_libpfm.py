"""--foreign against the real libpfm4, with each of its PMUs forced. It needs the vendors' table."""

import itertools
import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cli"))

from support import BUILD, ENVIRONMENT, TestCase, ask_each, codes  # noqa: E402

# libpfm4's PMU, a machine with the CPU that it is for, and the share of names that must resolve.
CPUS = {
    "clx": ("@cascadelake", "GenuineIntel-6-55-7", 0.9),
    "icl": ("@icelake", "GenuineIntel-6-7E-5", 0.9),
    "spr": ("@sapphirerapids", "GenuineIntel-6-8F-8", 0.9),
    "amd64_fam19h_zen4": ("@zen4", "AuthenticAMD-25-11-1", 0.9),
    "skl": ("@skylake", "GenuineIntel-6-5E-3", 0.5),
    "skx": ("@cascadelake", "GenuineIntel-6-55-4", 0.5),
    "icx": ("@icelake-x", "GenuineIntel-6-6A-6", 0.5),
    "amd64_fam19h_zen3": ("@zen3", "AuthenticAMD-25-1-1", 0.5),
    "amd64_fam17h_zen2": ("@zen2", "AuthenticAMD-23-31-0", 0.5),
    "amd64_fam17h_zen1": ("@zen1", "AuthenticAMD-23-1-1", 0.3),
    "hsw": ("@haswell", "GenuineIntel-6-3C-3", 0.3),
    "bdw": ("@broadwell", "GenuineIntel-6-3D-4", 0.3),
    "ivb": ("@ivybridge", "GenuineIntel-6-3A-9", 0.3),
    "hsw_ep": ("@haswell", "GenuineIntel-6-3F-2", 0.3),
    "bdw_ep": ("@broadwell", "GenuineIntel-6-4F-1", 0.3),
    "ivb_ep": ("@ivybridge-ep", "GenuineIntel-6-3E-4", 0.3),
    "snb": ("@sandybridge", "GenuineIntel-6-2A-7", 0.3),
    "snb_ep": ("@sandybridge-ep", "GenuineIntel-6-2D-7", 0.3),
    "wsm_dp": ("@westmere", "GenuineIntel-6-2C-2", 0.3),
    "nhm": ("@nehalem", "GenuineIntel-6-1A-5", 0.3),
    "slm": ("@silvermont", "GenuineIntel-6-37-3", 0.3),
    "glm": ("@goldmont", "GenuineIntel-6-5C-9", 0.3),
    "tmt": ("@tremont", "GenuineIntel-6-86-4", 0.3),
    "knl": ("@knightslanding", "GenuineIntel-6-57-1", 0.3),
}
COUNTED = ("type", "config", "config1")
# libpfm4 sets exclude_guest unasked, and leaves exclude_hv alone on Intel, where it has no effect.
QUALIFIED = (*COUNTED, "exclude_user", "exclude_kernel", "exclude_host", "pinned", "exclusive")


def libpfm(pmu, *args, texts=()):
    return subprocess.check_output(
        [BUILD / "tests/libpfm/encode", *args],
        input="".join(f"{text}\n" for text in texts),
        env=ENVIRONMENT | {"LIBPFM_FORCE_PMU": pmu},
        text=True,
    ).splitlines()


def both(pmu, texts, *options):
    """Each text that libpfm4 encodes, with its attr and our answer."""
    machine, cpuid, _ = CPUS.get(pmu, CPUS["spr"])
    pairs = [p for p in zip(texts, libpfm(pmu, texts=texts), strict=True) if p[1] != "error"]
    options = ["--foreign", f"--cpuid={cpuid}", *options]
    table = BUILD / "events.ppe"
    answers = ask_each([text for text, _ in pairs], *options, machine=machine, table=table)
    for (text, line), answer in zip(pairs, answers, strict=True):
        yield text, {k: int(v) for k, v in (field.split("=") for field in line.split())}, answer


def fields_of(attr, names):
    attr = {"sample_period": attr.get("sample_freq", 0)} | attr
    return {name: int(str(attr.get(name, 0)), 0) for name in names}


class Libpfm(TestCase):
    def compare(self, pmu, texts, names, *options):
        """How many libpfm4 encodes, how many of those we encode alike, and how many not."""
        total = alike = noted = 0
        wrong = []
        for text, theirs, answer in both(pmu, texts, *options):
            total += 1
            if not answer["ok"]:
                continue
            same = fields_of(answer["events"][-1]["attr"], names) == fields_of(theirs, names)
            alike += same
            noted += not same
            if same == ("libpfm-differs" in codes(answer)):
                wrong.append(
                    f"{text}: {answer['events'][-1]['canonical']}, "
                    f"not {theirs['config']:#x}/{theirs['config1']:#x}"
                )
        self.assertFalse(wrong, "\n".join(wrong))
        return total, alike, noted

    def test_every_event_and_unit_mask(self):
        for pmu, (_, _, share) in CPUS.items():
            with self.subTest(pmu):
                total, alike, noted = self.compare(pmu, libpfm(pmu, "list"), COUNTED)
                print(
                    f"{pmu}: {total} names, {alike} alike ({alike / total:.1%}), {noted} differ "
                    f"with a note, {total - alike - noted} refused"
                )
                self.assertGreaterEqual(alike / total, share)

    def test_pairs_of_unit_masks(self):
        # libpfm4 refuses every pair on Ice Lake and Sapphire Rapids.
        for pmu in "clx", "amd64_fam19h_zen4":
            masks = [name.split(":") for name in libpfm(pmu, "list") if ":" in name]
            pairs = [
                f"{a[0]}:{a[1]}:{b[1]}" for a, b in itertools.combinations(masks, 2) if a[0] == b[0]
            ]
            with self.subTest(pmu):
                total, alike, _ = self.compare(pmu, pairs, COUNTED)
                print(f"{pmu}: {total} pairs of unit masks, {alike} alike")
                self.assertGreater(alike, 0.5 * total)

    def test_qualifiers(self):
        qualifiers = "u k u=1:k=0 U:K u=y c=1:i=1 c=0x10 c=010 e:c=2 i i=n t t=0 intx intxcp mg mh"
        qualifiers += " mg=0:mh=1 excl pinned g=0 cpu=1 e=0:i=0:c=0:u=1:k=1"
        events = "UOPS_ISSUED:ANY UOPS_ISSUED UNHALTED_CORE_CYCLES RETIRED_INSTRUCTIONS"
        texts = [f"{e}:{q}" for e in events.split() for q in qualifiers.split()]
        texts += [
            "MEM_LOAD_RETIRED:0x21",
            "MEM_TRANS_RETIRED:LOAD_LATENCY:ldlat=30",
            "FRONTEND_RETIRED:IDQ_2_BUBBLES:fe_thres=8",
            "OFFCORE_RESPONSE_1:0x10001",
            "OFFCORE_RESPONSE_0:DMND_RFO:L3_HIT:SNP_HITM",
        ]
        for pmu in list(CPUS)[:4]:
            with self.subTest(pmu):
                total, alike, _ = self.compare(pmu, [f"{pmu}::{t}" for t in texts], QUALIFIED)
                self.assertGreater(alike, 0.9 * total)

    def test_sampling_qualifiers(self):
        texts = [f"INST_RETIRED:PREC_DIST:{q}" for q in ("period=9999:precise=2", "freq=99")]
        names = (*COUNTED, "sample_period", "freq", "precise_ip")
        for options in [], ["--record"]:
            self.assertEqual(self.compare("clx", texts, names, *options), (2, 2, 0))

    def test_the_kernels_own_events(self):
        texts = [f"perf::{name}" for name in libpfm("perf", "list") if "PERF_COUNT" in name]
        texts += ["perf::PERF_COUNT_HW_CACHE_LL:WRITE:ACCESS", "perf::cycles", "perf::cs:u"]
        total, alike, _ = self.compare("perf", texts, COUNTED)
        self.assertGreater(alike, 0.9 * total)
