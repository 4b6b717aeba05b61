"""Every change to perf. Each step is one patch, and its docstring is the commit message."""

import re
from functools import partial
from pathlib import Path

from . import features
from .source import Tree, Unsupported

ADAPTER = Path(__file__).resolve().parents[2] / "perf/adapter"
PARSER, PARSER_HEADER = "util/parse-events.c", "util/parse-events.h"
PURPOSE = "enum parse_events_purpose purpose"
FOR = "PARSE_EVENTS__FOR_"
COMMANDS = {"stat": "COUNTING", "record": "SAMPLING", "top": "SAMPLING", "trace": "SAMPLING"}


def add_file(tree: Tree, name: str) -> None:
    tree.edited[f"util/libppe/{name}"] = (ADAPTER / name).read_text()


def purpose_of_call(path: str, arguments: str) -> str:
    if "struct evlist" in arguments:
        return PURPOSE
    if "args->" in arguments:
        return "args->purpose"
    return FOR + ("METRIC" if path == "util/metricgroup.c" else "ANYTHING")


def spell_out_parse_event(tree: Tree) -> None:
    """parse_event() is for the strings that perf composes, so it cannot use the common wrapper."""
    wrapper = tree.function(PARSER_HEADER, "parse_events")["body"]
    call = re.sub(r"\berr\b", "&err", wrapper.strip().removeprefix("return "))
    call = call.replace(FOR + "ANYTHING", FOR + "PERF_ITSELF")
    start = tree.statement(PARSER, "parse_event", "parse_events")
    line = tree.read(PARSER)[start:].partition("\n")[0]
    tree.splice(PARSER, start + line.index("parse_events"), start + len(line), call)


def say_purposes(tree: Tree) -> None:
    """perf parse-events: Let callers say what their events are for

    Whether an event is valid depends on whether it will count or sample,
    and on who wrote the string. Pass that to the parser. Nothing uses it
    yet.
    """
    add_file(tree, "purpose.h")
    tree.include(PARSER_HEADER, "libppe/purpose.h")
    for path in tree.mentioning("__parse_events"):
        tree.extend_lists(path, "__parse_events", partial(purpose_of_call, path))
    tree.insert(
        PARSER, tree.function(PARSER, "__parse_events").end("parameters"), " __maybe_unused"
    )
    spell_out_parse_event(tree)
    fields = tree.find(PARSER_HEADER, r"^struct parse_events_option_args \{[^}]*", "its fields")
    tree.insert(PARSER_HEADER, fields.end(), f"\t{PURPOSE};\n")
    for command, purpose in COMMANDS.items():
        path = f"builtin-{command}.c"
        initialiser = r"^(\t*).*struct parse_events_option_args \w+ = \{\n"
        tree.find(path, initialiser, "a struct parse_events_option_args")
        tree.edited[path] = re.sub(
            initialiser, rf"\g<0>\1\t.purpose = {FOR}{purpose},\n", tree.read(path), flags=re.M
        )


def share_term_helpers(tree: Tree) -> None:
    """perf parse-events: Share two helpers for config terms

    Another parser needs them to give an evsel its terms, and to refuse the
    terms that perf stat cannot use.
    """
    for name in ("get_config_terms", "config_term_avail"):
        tree.edited[PARSER] = re.sub(
            rf"^static \w+\s{name}\([^{{;]*\);\n", "", tree.read(PARSER), flags=re.M
        )
        definition = tree.function(PARSER, name)
        head = " ".join(definition["head"].split()).removeprefix("static ")
        tree.splice(PARSER, *definition.span("head"), head)
        neighbour = tree.find(PARSER_HEADER, r"^.*\bparse_events_terms__init\(", "a declaration")
        tree.insert(PARSER_HEADER, neighbour.start(), f"{head};\n")


def hand_over_parsing(tree: Tree) -> None:
    parameters = re.findall(r"\w+", tree.function(PARSER, "__parse_events")["parameters"])
    if lacking := {"evlist", "str", "err", "pmu_filter", "fake_pmu", "fake_tp"} - set(parameters):
        raise Unsupported(f"the parameters {', '.join(sorted(lacking))} of __parse_events()")
    # Until there was another kind of filter, the only one was --cputype.
    cputype_filter = "cputype_filter" if "cputype_filter" in parameters else "true"
    tree.insert(
        PARSER,
        tree.statement(PARSER, "__parse_events", "parse_events__scanner"),
        f"""\
	if (LIBPPE_ENABLED) {{
		const struct libppe_request request = {{
			.text = str,
			.purpose = purpose,
			.pmu_filter = pmu_filter,
			.cputype_filter = {cputype_filter},
			.fake_pmu = fake_pmu,
			.fake_tp = fake_tp,
		}};

		return libppe__parse_events(evlist, &request, err);
	}}

""",
    )
    tree.edited[PARSER] = tree.read(PARSER).replace(f"{PURPOSE} __maybe_unused", PURPOSE)
    tree.include(PARSER, "libppe/libppe.h")


def ask_for_advice(tree: Tree) -> None:
    stat, record = "builtin-stat.c", "util/record.c"
    counting = "\tlibppe__advise_counting(&target);\n\n"
    tree.insert(stat, tree.statement(stat, "cmd_stat", "evlist__create_maps"), counting)
    tree.include(stat, "util/libppe/libppe.h")
    sampling = "\tlibppe__advise_sampling(evlist, opts, callchain);\n"
    tree.insert(record, tree.function(record, "evlist__config").end("body"), sampling)
    tree.include(record, "libppe/libppe.h")


def list_names_that_resolve(tree: Tree) -> None:
    """Some perfs list each generic cache event between its PMU's slashes too."""
    path = "util/print-events.c"
    if alias := re.search(r'\(alias_name,[^;"]*"%s/', tree.read(path)):
        tree.insert(path, alias.end(), '" LIBPPE_GENERIC_PREFIX "')
        tree.include(path, "libppe/libppe.h")


def add_switch(tree: Tree) -> None:
    """Each line goes beside the one for libpfm4."""
    for path, anchor, text in (
        (
            "Makefile.config",
            r"^ifndef NO_LIBPFM4",
            "include $(src-perf)/util/libppe/Makefile.config\n\n",
        ),
        (
            "Makefile.perf",
            r"^# Define NO_LIBPFM4",
            "# Define LIBPPE=1 or LIBPPE=static to parse events with libperf-parse-event.\n#\n",
        ),
        ("util/Build", r"^.*CONFIG_LIBPFM4", "perf-util-$(CONFIG_LIBPPE) += libppe/\n"),
        (
            "builtin-check.c",
            r"^.*HAVE_LIBPFM",
            '\tFEATURE_STATUS("libppe", HAVE_LIBPPE_SUPPORT),\n',
        ),
    ):
        tree.insert(path, tree.find(path, anchor, "the support for libpfm4").start(), text)


def add_adapter(tree: Tree) -> None:
    """perf tools: Parse events with libperf-parse-event if LIBPPE is set

    With the library, pmu/name/ is the PMU's own event and never falls back
    to a generic one, which is written pmu/hw:name/. Groups are rewritten so
    that the kernel takes them, and what it will still refuse is explained.

    Without LIBPPE, nothing changes.
    """
    for file in sorted(ADAPTER.iterdir()):
        add_file(tree, file.name)
    tree.edited["util/libppe/perf-has.h"] = features.header(tree)
    add_switch(tree)
    hand_over_parsing(tree)
    ask_for_advice(tree)
    list_names_that_resolve(tree)


STEPS = (say_purposes, share_term_helpers, add_adapter)
