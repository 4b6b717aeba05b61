"""What the adapter needs of a perf, and where perfs differ. No version number is looked at."""

from .source import Tree

# A file under tools/perf, and a name that it must have.
NEEDED = {
    "util/parse-events.h": [
        "parse_events_option_args",
        "parse_events__add_event",
        "parse_events__term_type_str",
        "parse_events_terms__init",
        "parse_events_error__handle",
        "fake_tp",
    ],
    "util/parse-events.c": ["config_term_avail", "get_config_terms"],
    "util/pmus.h": [
        "perf_pmus__find",
        "perf_pmus__find_by_type",
        "perf_pmus__scan",
        "perf_pmus__fake_pmu",
    ],
    "util/pmu.h": [
        "perf_pmu__for_each_event",
        "perf_pmu__for_each_format",
        "perf_pmu__have_event",
        "perf_pmu__num_events",
        "sysfs_aliases_loaded",
        "perf_event_attr_init_default",
    ],
    "util/evsel.h": ["alternate_hw_config", "retire_lat"],
    "util/Build": ["perf-util-y"],
}

# The adapter tests PERF_HAS_<key>.
OPTIONAL = {
    "APPLY_HARDCODED": ("util/pmu.h", r"perf_pmu__config\([^;]*apply_hardcoded"),
    "CHANGES_BY_WORD": ("util/evsel_config.h", "USR_CHG_CONFIG4"),
    "CONFIG4": ("../include/uapi/linux/perf_event.h", r"\bconfig4;"),
    "DONT_REGROUP": ("util/evsel.h", r"\bdont_regroup\b"),
    "EVLIST_ACCESSORS": ("util/evlist.h", r"\bevlist__nr_entries\("),
    "EXCLUDE_GH_DEFAULT": ("util/util.h", r"\bexclude_GH_default\b"),
    "FIRST_WILDCARD_MATCH": ("util/evsel.h", r"\bfirst_wildcard_match\b"),
    "LEGACY_CONFIG_TERMS": ("util/parse-events.h", "TERM_TYPE_LEGACY_HARDWARE_CONFIG"),
    "OWN_CPUS": ("../lib/perf/include/internal/evsel.h", r"\bown_cpus;"),
    "RETIREMENT_LATENCY": ("util/pmu.h", r"\bretirement_latency_mean\b"),
    "TOOL_PMU": ("util/tool_pmu.h", "."),
    "TRACEPOINT_PMU": ("util/tp_pmu.h", "."),
}


def missing(tree: Tree) -> list[str]:
    return [
        f"{name} in tools/perf/{path}"
        for path, names in NEEDED.items()
        for name in names
        if not tree.has(path, rf"\b{name}\b")
    ]


def header(tree: Tree) -> str:
    lines = [
        "/* SPDX-License-Identifier: MIT */",
        "/* What this tree's perf has, as found when the patch was made. */",
        *(f"#define PERF_HAS_{name} {int(tree.has(*where))}" for name, where in OPTIONAL.items()),
    ]
    return "".join(f"{line}\n" for line in lines)
