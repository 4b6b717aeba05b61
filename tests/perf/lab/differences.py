"""The differences that are meant. Each is a row of docs/perf.md.

A rule takes the two views and returns them without its difference. It must leave every other
difference in them. It counts for a command only if it brings the views closer.
"""

import errno
import re
from collections import Counter

from views import metric_name, unshared, view_of

SLOTS, DEFAULT_LDLAT = 0x400, 3
DISABLED, ENABLE_ON_EXEC, FORMAT_GROUP_AND_ID = 1, 1 << 12, 0xC
SOFTWARE_MEMBER = r"{[^}]*\b(cs|faults|task-clock|duration_time|msr/|temp1)"


def is_topdown_metric(encoding):
    return encoding[0] == 4 and encoding[1] & ~0x700 == 0x8000


def in_no_role(attr):
    """Less what perf sets only in a leader, or only in a group."""
    return attr._replace(
        other_flags=attr.other_flags & ~(DISABLED | ENABLE_ON_EXEC),
        read_format=attr.read_format & ~FORMAT_GROUP_AND_ID,
    )


def both(change, stock, linked):
    return change(stock), change(linked)


def recoded(view, encodings):
    def recode(attr):
        return attr._make((*encodings.get(attr[:3], attr[:3]), *attr[3:]))

    refused = Counter(encodings.get((*encoding, 0), encoding)[:2] for encoding in view.refused)
    return view.with_attrs(recode)._replace(refused=refused)


def generic_prefix(stock, linked, **_):
    listed = Counter(line.replace("/hw:", "/") for line in linked.listed.elements())
    return stock, linked.with_names(lambda name: name.replace("/hw:", "/"))._replace(listed=listed)


def breakpoint_name(stock, linked, **_):
    return stock, linked.with_names(lambda name: re.sub(r"^(mem:\w+).*", r"\1", name))


def guests_left_out(stock, linked, result, **_):
    """Apple's driver refused, and stock perf tried again with H."""
    if errno.EOPNOTSUPP not in result.stock.errors:
        return stock, linked
    ours = {row[0] for row in linked.counts}
    return stock.with_names(lambda n: n if n in ours else re.sub(r":?H(/?)$", r"\1", n)), linked


def generic_or_namesake(stock, linked, facts, **_):
    return both(lambda view: recoded(view, facts.namesakes), stock, linked)


def guests_not_counted(stock, linked, facts, **_):
    """Apple's driver counted guests for stock perf, as a newer one does at EL2."""
    theirs = set(map(in_no_role, stock.attrs()))

    def with_guests(attr):
        is_default = not facts.is_software(attr) and in_no_role(attr) not in theirs
        return attr._replace(exclude_guest=0) if is_default else attr

    return stock, linked.with_attrs(with_guests) if "apple_icestorm_pmu" in facts.types else linked


def term_replaces_bits(stock, linked, facts, result):
    def ored(attr):
        return attr._replace(config1=attr.config1 and attr.config1 | DEFAULT_LDLAT)

    if result.command.arguments.startswith(("mem", "c2c")):
        return stock, linked.with_attrs(lambda a: ored(a) if a not in stock.attrs() else a)
    return both(lambda view: recoded(view, facts.ored), stock, linked)


def each_leader_pinned(stock, linked, result, **_):
    def pinned(group):
        leader, *members = group.attrs
        return [group._replace(attrs=(leader._replace(pinned=1), *members)) if members else group]

    asks = re.search(r"}:\w*D", result.command.arguments)
    return stock.with_groups(pinned) if asks else stock, linked


def leader_stays(stock, linked, **_):
    def unordered(group):
        has_slots = any(attr[:2] == (4, SLOTS) for attr in group.attrs)
        if not has_slots or any(map(is_topdown_metric, group.attrs)):
            return [group]
        return [group._replace(attrs=tuple(sorted(map(in_no_role, group.attrs))))]

    return both(lambda view: view.with_groups(unordered), stock, linked)


def slots_added(stock, linked, result, **_):
    """Stock perf was refused a topdown metric. It gave up, or tried again with guests."""
    refused = set(filter(is_topdown_metric, result.stock.refused))
    if not refused or linked.status or not refused <= {attr[:2] for attr in linked.attrs()}:
        return stock, linked
    if stock.status:
        return linked, linked

    def rest(view):
        view = view.with_groups(lambda g: [] if any(a[:2] in refused for a in g.attrs) else [g])
        view = view.with_attrs(lambda attr: attr._replace(exclude_guest=0))
        view = view.without_counts(r"^(cpu(_core)?/)?(slots|topdown-)")
        return view._replace(refused=view.refused - Counter(refused))

    return both(rest, stock, linked)


def software_member(stock, linked, facts, result):
    """fault_of_software() has made sure that the linked perf counts it once, and everywhere."""
    arguments, lost = result.command.arguments, {row[3] for row in stock.counts - linked.counts}
    unsupported = "<not supported>" in lost and "{duration_time," in arguments
    fails = stock.status or "<not counted>" in lost or unsupported
    if fails and not linked.status and re.search(SOFTWARE_MEMBER, arguments):
        return linked, linked

    def mixes(group):
        return any(map(facts.is_software, group.attrs)) and len({a.type for a in group.attrs}) > 1

    if not any(map(mixes, (stock.groups - linked.groups) + (linked.groups - stock.groups))):
        return stock, linked

    def hardware(group):
        attrs = tuple(in_no_role(attr) for attr in group.attrs if not facts.is_software(attr))
        return [group._replace(attrs=attrs)] if attrs else []

    def software(view):
        return {in_no_role(attr) for attr in view.attrs() if facts.is_software(attr)}

    if software(stock) != software(linked):
        return stock, linked
    return both(lambda view: view.with_groups(hardware), stock, linked)


def first_copy_bound(stock, linked, facts, **_):
    def rest(view):
        rows = (r for r in view.metrics.elements() if metric_name(r[0]) not in facts.mixed_metrics)
        return view._replace(metrics=Counter(rows))

    return both(rest, stock, linked)


RULES = (
    generic_prefix,
    breakpoint_name,
    guests_left_out,
    generic_or_namesake,
    term_replaces_bits,
    each_leader_pinned,
    guests_not_counted,
    leader_stays,
    slots_added,
    software_member,
    first_copy_bound,
)


def distance(views):
    return sum(len(theirs) + len(ours) for _, theirs, ours in unshared(*views))


def explain(result, facts):
    """A difference that no rule explains, if there is one, and the rules that were needed."""
    views = view_of(result.command, result.stock), view_of(result.command, result.linked)
    reasons = []
    for rule in RULES:
        if not distance(views):
            break
        after = rule(*views, facts=facts, result=result)
        if distance(after) < distance(views):
            reasons.append(rule.__name__.replace("_", " "))
        # One group can have two differences, and then the first rule brings it no closer.
        views = min(after, views, key=distance)
    left = [f"{part} {theirs[:2]} became {ours[:2]}" for part, theirs, ours in unshared(*views)]
    return "; ".join(left), reasons
