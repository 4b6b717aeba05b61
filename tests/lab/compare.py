"""Compares the tool's verdicts with the answers of real drivers, in each model of the lab."""

import argparse
import gc
import random
import sys
import tempfile
from collections import Counter
from functools import partial
from pathlib import Path

import cases
import kernel
import lab
import maps
import mission
import plans

GROUPS, UNMEASURED_STEP = 5000, 5


def fixes_of(answers):
    """The case that each offered fix makes, with its diagnostic and the case that had it."""
    for (text, record), answer in answers.items():
        for diagnostic in answer["diagnostics"]:
            for fix in diagnostic["fixes"]:
                fixed = text[: fix["start"]] + fix["text"] + text[fix["end"] :]
                yield (fixed, record), diagnostic, (text, record)


def shown(case):
    return " ".join([*case[2:], *["--record"] * case[1], f"'{case[0]}'"])


def faults_without_measuring(unmeasured, answers, replies_by_case):
    """A paste has no measurements. Its answers must be right, or else say what they assume."""
    for case, answer in unmeasured.resolve(list(replies_by_case)).items():
        said, is_assumed = replies_by_case[case], kernel.assumes_shape(answer)
        if kernel.attrs_of(answer) != kernel.attrs_of(answers[case]):
            fault = None if is_assumed or not answer["ok"] else "it resolves otherwise"
        elif is_assumed or kernel.is_assumed_count(answer):
            fault = kernel.false_alarm(answer, said)
        else:
            fault = kernel.disagreement(answer, said, by_member=False)
        if fault:
            yield f"without measuring, {fault}: {shown(case)}"


def compare_on(model, machine, unmeasured, args):
    named = list(cases.named_cases(machine))
    share = len(named) * args.percent // 100
    answers = machine.resolve(random.Random(args.seed).sample(named, share))
    figures = Counter(named=len(answers))
    answers |= cases.seeded_cases(
        machine, f"{args.seed} {model.name}", GROUPS * args.percent // 100
    )
    figures["seeded"] = sum(answer["ok"] for answer in answers.values()) - figures["named"]
    fixes = list(fixes_of(answers))
    answers |= machine.resolve(list({case: 0 for case, _, _ in fixes if case not in answers}))
    figures["fixes"] = len(fixes)
    faults = [
        f"{fault}: {shown(old)} becomes {shown(case)}"
        for case, diagnostic, old in fixes
        if (fault := kernel.fault_of_fix(diagnostic, answers[old], answers[case]))
    ]
    resolved = {case: answer for case, answer in answers.items() if kernel.can_be_asked(answer)}
    # Unless it is measured, an Intel PMU is taken to have three fixed counters.
    some = [] if machine.lacks_fixed_counters else list(resolved)[::UNMEASURED_STEP]
    # Before Linux 6.2, IBS opens only for a whole CPU.
    of_ibs = machine.resolve([case for case in resolved if "ibs_" in case[0]], "-a")
    resolved |= {(*case, "-a"): answer | {"for_cpu": True} for case, answer in of_ibs.items()}
    counted = list(mission.cases_for(machine))
    planned = plans.groups_to_open(machine, random.Random(args.seed), args.percent, figures, faults)
    counts, all_replies = kernel.ask_after(
        mission.script_for(counted), model, machine, [*planned, *resolved.values()]
    )
    faults += plans.faults_in(planned, all_replies[: len(planned)])
    faults += mission.faults_in(counted, counts)
    faults += maps.faults_on(model, machine, figures)
    figures["mission"] = len(counted)
    del all_replies[: len(planned)]
    for (case, answer), replies in zip(resolved.items(), all_replies, strict=True):
        said = [str(reply) for reply in replies]
        fault = kernel.disagreement(answer, said) or kernel.miscount(answer, replies)
        assumed_count = kernel.is_assumed_count(answer)
        figures.update(strings=1, groups=len(said), starved=said.count("never-runs"))
        figures.update(refused=sum("@" in reply for reply in said), assumed=assumed_count)
        if fault and not assumed_count:
            faults.append(f"{fault}: {shown(case)}")
    by_case = dict(zip(resolved, all_replies, strict=True))
    figures["unmeasured"] = len(some)
    faults += faults_without_measuring(
        unmeasured, answers, {case: [str(reply) for reply in by_case[case]] for case in some}
    )
    return figures, faults


def compare(args, model):
    with tempfile.TemporaryDirectory() as folder:
        whole, paste = Path(folder) / "machine.txt", Path(folder) / "paste.txt"
        lines = model.run("./guest capture").splitlines(keepends=True)
        whole.write_text("".join(lines))
        paste.write_text("".join(line for line in lines if not lab.MEASURED_OF_PMU.match(line)))
        table = ["--events", args.events] if args.events else []
        return compare_on(model, lab.Machine(whole, *table), lab.Machine(paste, *table), args)


def report(name, figures):
    print(f"{name}: " + ", ".join(f"{n} {what}" for what, n in figures.items()), flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    parser.add_argument("--percent", type=int, default=100, help="of the usual strings and plans")
    parser.add_argument("--guests", type=int, help="random shapes; 12 if no model is named")
    parser.add_argument("--events", help="another vendor table, for the events' names")
    parser.add_argument("--show", type=int, default=5, help="disagreements, for each model")
    args = parser.parse_args()
    # The answers have no cycles, and looking for some takes a fifth of the time.
    gc.disable()
    models = [model for model in lab.models(args.models) if args.models or not model.same_as]
    if count := (args.guests if args.guests is not None else 0 if args.models else 12):
        models += lab.models(cases.guest_shapes(args.seed, lab.kernel_series(), count))
    print(
        f"drivers: Linux {lab.kernel_series()}, {len(models)} models, seed {args.seed}", flush=True
    )
    total = Counter()
    results = lab.on_each(models, partial(compare, args))
    for model, (figures, faults) in zip(models, results, strict=True):
        figures["disagreements"] = len(faults)
        report(model.name, figures)
        for fault in sorted(faults, key=len)[: args.show]:
            print(f"  FAIL {fault}")
        total.update(figures)
    report("drivers", total)
    return bool(total["disagreements"])


if __name__ == "__main__":
    sys.exit(main())
