"""Runs the stock and the linked perf in the labs, and compares what they open and print."""

import argparse
import errno
import re
import sys
from collections import Counter
from pathlib import Path
from signal import SIGABRT, SIGBUS, SIGFPE, SIGKILL, SIGSEGV

sys.path[:0] = [str(Path(__file__).resolve().parents[n] / f) for n, f in ((1, ""), (2, "lab"))]

import commands  # noqa: E402
import differences  # noqa: E402
import lab  # noqa: E402
from facts import facts_of  # noqa: E402
from guest import Guest  # noqa: E402
from listing import Listing  # noqa: E402
from pretended import Pretended  # noqa: E402
from spied import DUMMY  # noqa: E402
from views import metric_name  # noqa: E402

# The slowest first, so that two cores finish together.
MODELS = ["sapphirerapids", "alderlake", "zen4", "apple-m1"]
# The lab's Sapphire Rapids has no uncore, which a fifth of its metrics need.
FIXTURES = {"sapphirerapids-2s": "GenuineIntel-6-8F-8"}
NAMES_AT_ONCE = 40
# As a shell and as Python give them. perf's own statuses include 129, 234 and 255.
KILLED = {
    n for number in (SIGABRT, SIGBUS, SIGFPE, SIGKILL, SIGSEGV) for n in (128 + number, -number)
}


def printed_metrics(results):
    runs = (result.linked for result in results if " -M " in result.command.arguments)
    units = {unit for run in runs for unit in re.findall(r'"metric-unit" : "(.*?)"', run.out)}
    return set(map(metric_name, units))


def collect(host):
    results = host.run_all([commands.LISTING, *[commands.TRACEPOINT] * host.has_kernel])
    listing = Listing(results[0].linked.out)
    facts = facts_of(host.snapshot(), listing)
    groups, metrics = listing.metric_groups(), listing.values("MetricName")
    names, chosen = listing.event_names(), commands.metrics(groups, metrics)
    if host.has_kernel:
        # For tracepoints perf 6.12 needs libtraceevent, which the build for arm64 lacks.
        names = [n for n in names if not (results[1].stock.status and re.match(r"\w+:", n))]
        chosen += commands.counting(facts.types, has_hwmon="hwmon_lab" in listing.values("Unit"))
        chosen += commands.sampling(facts.types)
    else:
        names = [name for name in names if name.startswith("unc")]
    batches = [names[at : at + NAMES_AT_ONCE] for at in range(0, len(names), NAMES_AT_ONCE)]
    results += host.run_all([*chosen, *map(commands.name_command, batches)], facts.alike())

    # One name or metric that a perf rejects hides the rest of its batch or group.
    failed = [r.command for r in results if r.command.names and (r.stock.status or r.linked.status)]
    results = [result for result in results if result.command not in failed]
    singles = [commands.name_command([name]) for command in failed for name in command.names]
    singles += map(commands.metric_command, sorted(set(metrics) - printed_metrics(results)))
    results += host.run_all(singles, facts.alike())
    figures = {
        "commands": len(results),
        "listed names": len(names),
        "metric groups": len(groups),
        "metrics": len(metrics),
        "metrics with a value": len(printed_metrics(results) & set(metrics)),
    }
    return results, facts, Counter(figures)


def fault_of_verdicts(result):
    """Each verdict that is shown must come true, and one that the command expects must show."""
    foretold = set(re.findall(r"\[[\w-]+, (E[A-Z0-9]+)\]", result.linked.err))
    returned = {
        errno.errorcode[number].replace("ENOTSUP", "EOPNOTSUPP") for number in result.linked.errors
    }
    if foretold - returned:
        return f"the kernel never returned {', '.join(foretold - returned)}"
    if result.command.verdict not in result.linked.err:
        return f"there is no {result.command.verdict} verdict"
    return None


def fault_of_software(result, facts):
    """A software event counts wherever anything does, and no more often than in stock perf."""

    def opens(run):
        members = ((attr, group.cpu) for group in run.groups for attr in group.attrs)
        return Counter((attr[:2], cpu) for attr, cpu in members if facts.is_software(attr))

    ours, theirs = opens(result.linked), opens(result.stock)
    # 7.3's metrics ask for msr/tsc,cpu=cpu_core/.
    asked = {facts.types.get(pmu) for pmu in re.findall(r"(\w+)/[^/]*,cpu=", result.linked.out)}
    cpus = {group.cpu for group in result.linked.groups} - {-1}
    for (encoding, cpu), times in ours.items():
        if times > max(1, theirs[encoding, cpu]):
            return f"{encoding} is copied on CPU {cpu}"
        wanted = {c for c in cpus if encoding[0] not in asked or (encoding, c) in theirs}
        if encoding != DUMMY and cpu != -1 and any((encoding, c) not in ours for c in wanted):
            return f"{encoding} is narrowed"
    return None


def is_perf_s_own_failure(result, facts):
    statuses = {result.stock.status, result.linked.status}
    # 6.12 answers EINVAL by clearing exclude_guest, and Apple's EOPNOTSUPP by setting it again.
    if "apple_icestorm_pmu" in facts.types and statuses == {128 + SIGKILL}:
        return {errno.EINVAL, errno.EOPNOTSUPP} <= result.stock.errors & result.linked.errors
    # 7.3 crashes while it copies the transaction metrics of a hybrid machine without TSX.
    if "cpu_atom" in facts.types and statuses == {128 + SIGSEGV}:
        return " -T " in result.command.arguments
    return False


def fault_of_signal(result, facts):
    """Two perfs that both hang or crash show no difference, so each such case needs its cause."""
    if result.linked.status in KILLED and not is_perf_s_own_failure(result, facts):
        return f"the linked perf was killed, with status {result.linked.status}"
    return None


def compare_results(results, facts, has_kernel):
    """The faults, and how many commands showed each known difference."""
    faults, known = [], Counter()
    for result in results:
        fault, reasons = differences.explain(result, facts)
        known.update(reasons)
        fault = fault or fault_of_signal(result, facts) or fault_of_software(result, facts)
        if fault := fault or (has_kernel and fault_of_verdicts(result)):
            faults.append(f"perf {result.command.arguments[:200]}: {fault}")
    return faults, known


def compare(host):
    results, facts, figures = collect(host)
    return *compare_results(results, facts, host.has_kernel), figures


def hosts(names):
    return [
        Pretended(name, FIXTURES[name]) if name in FIXTURES else Guest(*lab.models([name]))
        for name in names
    ]


def report(name, figures):
    print(f"{name}: " + ", ".join(f"{n} {what}" for what, n in figures.items()), flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", default=[*MODELS, *FIXTURES])
    parser.add_argument("--show", type=int, default=10, help="faults, for each model")
    args = parser.parse_args()
    chosen = hosts(args.models)
    total, all_known = Counter(), Counter()
    for host, (faults, known, figures) in zip(chosen, lab.on_each(chosen, compare), strict=True):
        figures["unexplained"] = len(faults)
        report(host.name, figures)
        for fault in faults[: args.show]:
            print(f"  FAIL {fault}")
        total.update(figures)
        all_known.update(known)
    report("known differences", all_known)
    report(f"perf {lab.kernel_series()}", total)
    return bool(total["unexplained"])


if __name__ == "__main__":
    sys.exit(main())
