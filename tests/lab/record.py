"""Captures the catalogue's machines in the lab, and a sample of their kernels' answers.

With no names, it takes the models that this kernel is the first to know.
"""

import json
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
SAMPLE_SIZE, LONGEST_TEXT = 40, 200
TRACEPOINT = re.compile(r"/sys/kernel/tracing/events/")
KEPT_TRACEPOINT = re.compile(
    r"/events/(sched|irq|raw_syscalls|syscalls(?=/sys_\w+_(read|write|openat)/))/"
)
# Under ACPI, which servers have and the lab has not, the kernel numbers this PMU.
RENAMED = {"armv8_pmuv3": "armv8_pmuv3_0"}


def captured_lines(model):
    lines = [line for line in model.run("./guest capture").splitlines() if line.startswith("/")]
    for old, new in RENAMED.items():
        lines = [line.replace(f"{lab.PMUS}{old}/", f"{lab.PMUS}{new}/") for line in lines]
    return [line for line in lines if not TRACEPOINT.match(line) or KEPT_TRACEPOINT.search(line)]


def reconstruction(model, files):
    """A line for the header, and the PMUs of reconstructed/, numbered on from the captured ones."""
    path = lab.HERE / "reconstructed" / f"{model.name}.txt"
    if not path.exists():
        return [], []
    source, *sections = re.split(r"^\[(\w+) ?(\d*)\]\n", path.read_text(), flags=re.MULTILINE)
    last_type = max(int(text) for name, text in files.items() if re.fullmatch("[^/]+/type", name))
    sockets, lines = files.get("cstate_pkg/cpumask", "0"), []
    for family, count, body in zip(sections[::3], sections[1::3], sections[2::3], strict=True):
        for instance in range(int(count or 1)):
            last_type += 1
            name = f"{family}_{instance}" if count else family
            text = f"type:{last_type}\n" + body.format(instance=instance, sockets=sockets)
            lines += [f"{lab.PMUS}{name}/{line}" for line in text.splitlines()]
    return [f"reconstructed: {', '.join(sections[::3])}; {source.strip('# ').strip()}"], lines


def header(model, lines):
    release = next(line.split(":")[1] for line in lines if "/osrelease:" in line)
    renamed = [f"{o} to {n}" for o, n in RENAMED.items() if any(f"/{n}/" in line for line in lines)]
    return [
        f"about: {model.description}",
        f"kernel: {release}",
        f"cpuids: {model.cpuids}",
        "origin: captured in a lab, from unmodified drivers; its registers were stubbed",
        "trimmed: most tracepoints",
        *[f"renamed: {change}, as under ACPI" for change in renamed],
    ]


def write_snapshot(path, comments, lines):
    head = [f"# {comment}" for comment in ["perf-parse-event snapshot, format 1", *comments]]
    path.write_text("\n".join([*head, *lines, "# end of snapshot", ""]))


def sample(model, machine):
    """The shortest case of each kind, where a kind is what the kernel said and what we did."""
    answers = machine.resolve(list(cases.named_cases(machine)))
    answers |= cases.seeded_cases(machine, model.name, 1000)
    short = [c for c, a in answers.items() if a["ok"] and len(c[0]) <= LONGEST_TEXT]
    short.sort(key=lambda case: (len(case[0]), case))
    kinds = {}
    all_replies = kernel.ask_kernel(model, machine, [answers[case] for case in short])
    for (text, record), replies in zip(short, all_replies, strict=True):
        answer, said = answers[text, record], [str(reply) for reply in replies]
        reasons = [
            d["code"] + d["message"][-20:] * ("{" not in text) for d in answer["diagnostics"]
        ]
        kind = frozenset(said), frozenset(re.sub(r"'.*|\d", "", reason) for reason in reasons)
        if not kernel.is_assumed_count(answer):
            kinds.setdefault(kind, {"text": text, "record": record, "kernel": said})
    found = list(kinds.values())
    count = min(len(found), SAMPLE_SIZE)
    return [found[i * len(found) // count] for i in range(count)]


def record(model):
    lines = captured_lines(model)
    with tempfile.TemporaryDirectory() as folder:
        write_snapshot(Path(folder) / "machine.txt", [], lines)
        machine = lab.Machine(Path(folder) / "machine.txt", "--no-events")
        recorded = "".join(json.dumps(case) + "\n" for case in sample(model, machine))
    (FIXTURES / "recorded" / f"{model.name}.jsonl").write_text(recorded)
    comment, added = reconstruction(model, machine.files)
    comments, entry = header(model, lines) + comment, lab.ROOT / "machines" / f"{model.name}.txt"
    write_snapshot(entry, comments, lines + added)
    # The tests of the directory reader need some of them unpacked.
    tree = FIXTURES / "sysfs-trees" / model.name
    if tree.is_dir():
        shutil.rmtree(tree)
        unpack(entry, tree)
        (tree / "ORIGIN").write_text("\n".join([*comments, ""]))
    print(f"{model.name}: captured", flush=True)


def main():
    names, series = sys.argv[1:], lab.kernel_series()
    models = [m for m in lab.models(names) if m.cpuids and (names or m.first_series == series)]
    list(lab.on_each(models, record))


if __name__ == "__main__":
    main()
