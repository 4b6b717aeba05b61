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
import mission
import plans


def fixes_of(answers):
    """The case that each offered fix makes, with its diagnostic and the case that had it."""
    for (text, record), answer in answers.items():
        for diagnostic in answer["diagnostics"]:
            for fix in diagnostic["fixes"]:
                fixed = text[: fix["start"]] + fix["text"] + text[fix["end"] :]
                yield (fixed, record), diagnostic, (text, record)


def shown(case):
    return f"{'--record ' * case[1]}'{case[0]}'"


def compare_on(model, machine, args):
    answers = machine.resolve(list(cases.named_cases(machine)))
    figures = Counter(named=len(answers))
    answers |= cases.seeded_cases(machine, f"{args.seed} {model.name}", args.groups)
    figures["seeded"] = sum(answer["ok"] for answer in answers.values()) - figures["named"]
    fixes = list(fixes_of(answers))
    answers |= machine.resolve(list({case: 0 for case, _, _ in fixes if case not in answers}))
    figures["fixes"] = len(fixes)
    faults = [
        f"{fault}: {shown(old)} becomes {shown(case)}"
        for case, diagnostic, old in fixes
        if (fault := kernel.fault_of_fix(diagnostic, answers[old], answers[case]))
    ]
    resolved = {case: answer for case, answer in answers.items() if answer["ok"]}
    all_replies = kernel.ask_kernel(model, machine, list(resolved.values()))
    for (case, answer), replies in zip(resolved.items(), all_replies, strict=True):
        said = [str(reply) for reply in replies]
        fault = kernel.disagreement(answer, said) or kernel.miscount(answer, replies)
        assumed_count = kernel.is_assumed_count(answer)
        figures.update(strings=1, groups=len(said), starved=said.count("never-runs"))
        figures.update(refused=sum("@" in reply for reply in said), assumed=assumed_count)
        if fault and not assumed_count:
            faults.append(f"{fault}: {shown(case)}")
    figures["mission"], wrong = mission.check(model, machine)
    planned, unfit = plans.check(model, machine)
    figures.update(planned)
    return figures, faults + wrong + unfit


def compare(args, model):
    with tempfile.TemporaryDirectory() as folder:
        snapshot = Path(folder) / "machine.txt"
        snapshot.write_text(model.run("./guest capture"))
        table = ["--events", args.events] if args.events else []
        return compare_on(model, lab.Machine(snapshot, *table), args)


def report(name, figures):
    print(f"{name}: " + ", ".join(f"{n} {what}" for what, n in figures.items()), flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    parser.add_argument("--groups", type=int, default=5000, help="seeded ones, in each model")
    parser.add_argument("--events", help="another vendor table, for the events' names")
    parser.add_argument("--show", type=int, default=5, help="disagreements, for each model")
    args = parser.parse_args()
    # The answers have no cycles, and looking for some takes a fifth of the time.
    gc.disable()
    models = lab.models(args.models)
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
