"""Reads the log of spy.c."""

from collections import Counter
from typing import NamedTuple

EXCLUDE_HOST, EXCLUDE_GUEST, PRECISE_IP = 19, 20, 15
DUMMY = (1, 9)


class Attr(NamedTuple):
    type: int
    config: int
    config1: int
    config2: int
    config3: int
    bp_type: int
    pinned: int
    exclusive: int
    exclude_user: int
    exclude_kernel: int
    exclude_hv: int
    exclude_idle: int
    exclude_host: int
    exclude_guest: int
    precise_ip: int
    # What perf's commands add, and no event string says by itself.
    sample_period: int = 0
    sample_type: int = 0
    read_format: int = 0
    other_flags: int = 0
    other_words: tuple = ()

    @classmethod
    def from_words(cls, words):
        flags = words[5]
        known = 0xFC | 3 << PRECISE_IP | 1 << EXCLUDE_HOST | 1 << EXCLUDE_GUEST
        return cls(
            *(words[0] & 0xFFFFFFFF, words[1], words[7], words[8], words[16], words[6] >> 32),
            *(flags >> bit & 1 for bit in (*range(2, 8), EXCLUDE_HOST, EXCLUDE_GUEST)),
            flags >> PRECISE_IP & 3,
            *words[2:5],
            flags & ~known,
            (words[6] & 0xFFFFFFFF, *words[9:16], words[17]),
        )

    @classmethod
    def from_fields(cls, fields):
        """Of those that an event string says."""
        return cls(
            *(fields.get(name, 0) for name in cls._fields if name not in cls._field_defaults)
        )

    def as_written(self):
        return Attr.from_fields(self._asdict())

    def __repr__(self):
        fields = [f"{self.type}:{self.config:#x}"]
        for name, value in list(self._asdict().items())[2:]:
            if any(value) if isinstance(value, tuple) else value:
                fields.append(f"{name}={value}" if name == "other_words" else f"{name}={value:#x}")
        return f"<{' '.join(fields)}>"


class Group(NamedTuple):
    for_task: bool
    cpu: int
    attrs: tuple  # the leader's first

    def __repr__(self):
        return f"{list(self.attrs)}{' for a task' * self.for_task} on CPU {self.cpu}"


def read_log(text):
    """The groups that perf used, the type and config of what never opened, and each errno."""
    attrs, group_of, groups, used, refused, opened = [], {}, [], set(), set(), set()
    errors = set()
    for line in text.splitlines():
        kind, *numbers = line.split()
        if kind == "attr":
            attrs.append(Attr.from_words([int(word, 16) for word in numbers]))
        elif kind == "use":
            used.add(group_of[int(numbers[0])])
        else:
            number, pid, cpu, leader, fd = map(int, numbers)
            (refused if fd < 0 else opened).add(attrs[number][:2])
            if fd < 0:
                errors.add(-fd)
            elif leader < 0:
                group_of[fd] = len(groups)
                groups.append((pid != -1, cpu, [attrs[number]]))
            else:
                group_of[fd] = group_of[leader]
                groups[group_of[fd]][2].append(attrs[number])
    kept = (Group(*groups[n][:2], tuple(groups[n][2])) for n in sorted(used))
    return list(kept), refused - opened, errors


def tally(groups):
    """For comparing: the order of groups, and of the members behind a leader, means nothing."""
    return Counter(g._replace(attrs=(g.attrs[0], *sorted(g.attrs[1:]))) for g in groups)
