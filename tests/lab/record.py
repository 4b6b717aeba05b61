"""Captures the catalogue's machines on each kernel of the lab, with samples of their answers.

An entry has the newest kernel's files, and for each older kernel those that differ.
"""

import itertools
import json
import os
import re
import shutil
import sys
import tempfile
from pathlib import Path

import cases
import kernel
import lab

sys.path.append(str(lab.ROOT / "tests"))
from snapshots import unpack  # noqa: E402

FIXTURES = lab.ROOT / "tests/fixtures"
NEWEST = lab.ALL_SERIES[0]
NEWEST_SAMPLE, OLDER_SAMPLE, LONGEST_TEXT = 30, 6, 160
TRACEPOINT = re.compile(r"/sys/kernel/tracing/events/")
KEPT_TRACEPOINT = re.compile(
    r"/events/(sched|irq|raw_syscalls|syscalls(?=/sys_\w+_(read|write|openat)/))/"
)
OF_THE_LAB = re.compile(r"/has_pmem:|:bogomips")
# Under ACPI, which servers have and the lab has not, the kernel numbers this PMU.
RENAMED = {"armv8_pmuv3": "armv8_pmuv3_0"}


def captured_lines(model):
    lines = [line for line in model.run("./guest capture").splitlines() if line.startswith("/")]
    for old, new in RENAMED.items():
        lines = [line.replace(f"{lab.PMUS}{old}/", f"{lab.PMUS}{new}/") for line in lines]
    # What a stub measures is no evidence about a real machine.
    lines = [line for line in lines if not lab.MEASURED_OF_PMU.match(line)]
    lines = [line for line in lines if not OF_THE_LAB.search(line)]
    return [line for line in lines if not TRACEPOINT.match(line) or KEPT_TRACEPOINT.search(line)]


def pmu_files(lines):
    return dict(line.removeprefix(lab.PMUS).split(":", 1) for line in lines if lab.PMUS in line)


def next_type(files_by_series):
    return 1 + max(
        int(text)
        for files in files_by_series.values()
        for name, text in files.items()
        if re.fullmatch("[^/]+/type", name)
    )


def add_unmapped_boxes(files_by_series):
    """Linux 7.3 drops an uncore PMU whose registers it cannot map, and the lab has none to map."""
    newest, older = (files_by_series[series] for series in lab.ALL_SERIES[:2])
    pmus = [path.removesuffix("/type") for path in older if re.fullmatch(r"uncore_\w+/type", path)]
    missing = [pmu for pmu in pmus if f"{pmu}/type" not in newest]
    for pmu in missing:
        newest |= {path: text for path, text in older.items() if path.startswith(f"{pmu}/")}
        newest[f"{pmu}/type"] = str(next_type(files_by_series))
    families = ", ".join(sorted({re.sub(r"_\d+$", "", pmu) for pmu in missing}))
    return [f"taken from Linux {lab.ALL_SERIES[1]}: {families}"] if missing else []


def add_reconstruction(model, files_by_series):
    """Numbers the PMUs of reconstructed/ on from the captured ones. Returns a comment on them."""
    newest, comments = files_by_series[NEWEST], []
    sockets = newest.get("cstate_pkg/cpumask", "0")
    for wanted in model.reconstructed.split():
        file, since, identifier = (*wanted.split(":"), "0.0", "")[:3]
        text = (lab.HERE / "reconstructed" / f"{file}.txt").read_text()
        source, *sections = re.split(r"^\[(\w+) ?(\d*)\]\n", text, flags=re.MULTILINE)
        comments.append(f"{', '.join(sections[::3])}, {source.strip('# ').strip()}")
        for family, count, body in zip(sections[::3], sections[1::3], sections[2::3], strict=True):
            for instance in range(int(count or 1)):
                name = f"{family}_{instance}" if count else family
                filled = body.format(instance=instance, sockets=sockets, identifier=identifier)
                lines = [f"type:{next_type(files_by_series)}", *filled.splitlines()]
                for series, files in files_by_series.items():
                    if lab.version(series) >= lab.version(since):
                        files |= pmu_files(f"{lab.PMUS}{name}/{line}" for line in lines)
    return [f"reconstructed: {'; '.join(comments)}"] if comments else []


def changes(series, older, newer):
    """The lines that take an entry from the newer kernel's files to those of this series."""
    folder = f"{lab.OWN_FOLDER}linux-{series}/"
    pmus = {path.split("/")[0] for path in older}
    gone = [
        path if path.split("/")[0] in pmus else path.split("/")[0] for path in newer.keys() - older
    ]
    return [
        *[f"{folder}lacks:{path}" for path in sorted(set(gone))],
        *[f"{folder}{path}:{text}" for path, text in older.items() if newer.get(path) != text],
    ]


def header(model, lines):
    release = next(line.split(":")[1] for line in lines if "/osrelease:" in line)
    renamed = [f"{o} to {n}" for o, n in RENAMED.items() if any(f"/{n}/" in line for line in lines)]
    is_guest = any(re.search(r"/measured/guest:1|:flags.* hypervisor", line) for line in lines)
    return [
        f"about: {model.description}",
        f"runs on: {'a hypervisor' if is_guest else 'bare metal'}",
        f"evidence: {model.evidence}",
        f"kernel: {release}",
        f"cpuids: {model.cpuids}".strip(),
        "origin: captured in a lab, from unmodified drivers; its registers were stubbed",
        "trimmed: most tracepoints, and what was measured",
        *[f"renamed: {change}, as under ACPI" for change in renamed],
    ]


def write_snapshot(path, comments, lines):
    head = [f"# {comment}" for comment in ["perf-parse-event snapshot, format 1", *comments]]
    path.write_text("\n".join([*head, *lines, "# end of snapshot", ""]))


def sample(model, machine, size):
    """The shortest case of each kind, where a kind is what the kernel said and what we did."""
    answers = machine.resolve(list(cases.named_cases(machine)))
    answers |= cases.seeded_cases(machine, model.name, 20 * size)
    short = [c for c, a in answers.items() if kernel.can_be_asked(a) and len(c[0]) <= LONGEST_TEXT]
    short.sort(key=lambda case: (len(case[0]), case))
    kinds = {}
    all_replies = kernel.ask_kernel(model, machine, [answers[case] for case in short])
    for (text, record), replies in zip(short, all_replies, strict=True):
        answer, said = answers[text, record], [str(reply) for reply in replies]
        reasons = [
            d["code"] + d["message"][-20:] * ("{" not in text) for d in answer["diagnostics"]
        ]
        kind = frozenset(said), frozenset(re.sub(r"'.*|\d", "", reason) for reason in reasons)
        if not kernel.is_assumed_count(answer) and not kernel.assumes_shape(answer):
            kinds.setdefault(kind, {"text": text, "record": record, "kernel": said})
    found = list(kinds.values())
    count = min(len(found), size)
    return [found[i * len(found) // count] for i in range(count)]


def capture_and_sample(model):
    """On the kernel of LAB_SERIES."""
    series, lines = lab.kernel_series(), captured_lines(model)
    if model.same_as:
        return lines, []
    with tempfile.TemporaryDirectory() as folder:
        write_snapshot(Path(folder) / "machine.txt", [], lines)
        machine = lab.Machine(Path(folder) / "machine.txt", "--no-events")
        found = sample(model, machine, NEWEST_SAMPLE if series == NEWEST else OLDER_SAMPLE)
    return lines, [{"linux": series} | case for case in found]


def write_entry(model, by_series):
    newest = by_series[NEWEST][0]
    files = {series: pmu_files(lines) for series, (lines, _) in by_series.items()}
    comments = header(model, newest) + add_unmapped_boxes(files) + add_reconstruction(model, files)
    lines = [f"{lab.PMUS}{path}:{text}" for path, text in files[NEWEST].items()]
    lines += [line for line in newest if lab.PMUS not in line]
    entry = lab.ROOT / "machines" / f"{model.name}.txt"
    # The tests of the directory reader need some of them unpacked.
    tree = FIXTURES / "sysfs-trees" / model.name
    if tree.is_dir():
        write_snapshot(entry, comments, lines)
        shutil.rmtree(tree)
        unpack(entry, tree)
        (tree / "ORIGIN").write_text("\n".join([*comments, ""]))
    for newer, older in itertools.pairwise(lab.ALL_SERIES):
        lines += changes(older, files[older], files[newer])
    write_snapshot(entry, comments, lines)
    if recorded := [json.dumps(case) + "\n" for _, some in by_series.values() for case in some]:
        (FIXTURES / "recorded" / f"{model.name}.jsonl").write_text("".join(recorded))


def main():
    models = [model for model in lab.models(sys.argv[1:]) if model.evidence]
    found = {model: {} for model in models}
    os.environ.pop("LAB_SOURCE", None)
    for series in lab.ALL_SERIES:
        os.environ["LAB_SERIES"] = series
        for model, result in zip(models, lab.on_each(models, capture_and_sample), strict=True):
            found[model][series] = result
        print(f"Linux {series}: {len(models)} models", flush=True)
    for model, by_series in found.items():
        write_entry(model, by_series)


if __name__ == "__main__":
    main()
