"""The types of values, under PBS's names."""

from __future__ import annotations

import math
import re
from fractions import Fraction
from functools import total_ordering
from typing import Mapping

from ._errors import BadAttributeValueError, BadResourceValueError

_SIZE = re.compile(r"(\d+)([kmgtp]?)([bw]?)", re.IGNORECASE)
_DURATION = re.compile(r"(?:(?:(\d+):)?(\d+):)?(\d+(?:\.\d*)?)")
_PREFIXES = ("", "k", "m", "g", "t", "p")
_WORD_BYTES = 8


@total_ordering
class size:
    """An amount of memory or storage, such as 2gb. A plain number is bytes."""

    def __init__(self, value: object) -> None:
        parts = _SIZE.fullmatch(str(value).strip())
        if parts is None:
            raise BadResourceValueError(f"{value!r} is not a size, such as 512mb")
        number, prefix, unit = parts.group(0).lower(), parts.group(2).lower(), parts.group(3).lower()
        self._text = number if unit else number + "b"
        self._power = _PREFIXES.index(prefix)
        self._bytes = (int(parts.group(1)) << 10 * self._power) * (_WORD_BYTES if unit == "w" else 1)

    def __str__(self) -> str:
        return self._text

    __repr__ = __str__

    def __int__(self) -> int:
        return self._bytes

    def __hash__(self) -> int:
        return hash(self._bytes)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, (size, int)) and self._bytes == int(other)

    def __lt__(self, other: size | int | str) -> bool:
        return self._bytes < int(size(other))

    def __add__(self, other: size | int | str) -> size:
        return self._plus(size(other), 1)

    __radd__ = __add__

    def __sub__(self, other: size | int | str) -> size:
        return self._plus(size(other), -1)

    def _plus(self, other: size, sign: int) -> size:
        power = min(self._power, other._power)
        total = self._bytes + sign * other._bytes
        if total < 0:
            raise ArithmeticError(f"{self} - {other} is less than nothing")
        return size(f"{total >> 10 * power}{_PREFIXES[power]}b")


def size_to_kbytes(value: object) -> int:
    """Rounded up."""
    return -(-int(size(value)) // 1024)


class duration(int):
    """A number of seconds, given as a number or as [[HH:]MM:]SS. It prints as it was given."""

    _text: str

    def __new__(cls, value: object) -> duration:  # noqa: PYI034
        text = str(value).strip()
        parts = _DURATION.fullmatch(text)
        if parts is None:
            raise BadResourceValueError(f"{value!r} is not a duration, such as 01:30:00")
        hours, minutes, seconds = parts.groups("0")
        made = super().__new__(cls, int(hours) * 3600 + int(minutes) * 60 + int(float(seconds) + 0.5))
        made._text = text
        return made

    def __str__(self) -> str:
        return self._text

    def __format__(self, spec: str) -> str:
        return super().__format__(spec) if spec else self._text


def pbs_bool(value: object) -> bool:
    word = str(value).lower()
    if word not in ("true", "t", "yes", "y", "1", "false", "f", "no", "n", "0"):
        raise BadAttributeValueError(f"{value!r} is neither true nor false")
    return word[0] in "ty1"


class Text(str):
    """Text whose repr() has no quotes, which hooks written for PBS rely on."""

    __slots__ = ()

    def __repr__(self) -> str:
        return str(self)


class place(Text):
    """How chunks are spread over hosts, such as scatter:excl."""

    __slots__ = ()


class select(Text):
    """The chunks that a job asks for, such as 2:ncpus=4+ncpus=1."""

    __slots__ = ()

    def increment_chunks(self, increment: int | str | Mapping[int, int | str]) -> select:
        """Adds a number, or a percentage, to each count, or to those whose positions a dict names.

        The job's very first chunk is left out of the reckoning, since its script runs there.
        """
        chunks = []
        for position, chunk in enumerate(self.split("+")):
            head, _, rest = chunk.partition(":")
            count, terms = (int(head), rest) if head.isdigit() else (1, chunk)
            extra = increment.get(position, 0) if isinstance(increment, Mapping) else increment
            count += _more_chunks(count - 1 if position == 0 else count, str(extra))
            chunks.append(f"{count}:{terms}" if terms else str(count))
        return select("+".join(chunks))


def _more_chunks(count: int, extra: str) -> int:
    more = math.ceil(count * Fraction(extra[:-1]) / 100) if extra.endswith("%") else int(extra)
    return more if count > 0 else 0


class hold_types(Text):
    """Letters from uos, or n for none. + and - add and remove holds."""

    __slots__ = ()

    def __init__(self, value: object) -> None:
        if not re.fullmatch("n|[uos]+", self):
            raise BadAttributeValueError(f"{value!r} is not n, or letters from uos")

    def __add__(self, other: str) -> hold_types:
        return _holds(set(self) | set(other))

    def __sub__(self, other: str) -> hold_types:
        return _holds(set(self) - set(other))


def _holds(letters: set[str]) -> hold_types:
    return hold_types("".join(sorted(letters - {"n"}, key="uos".find)) or "n")


def pbs_env(value: str | Mapping[str, str]) -> dict[str, str]:
    """Variables, from A=1,B=2. A backslash keeps a comma in a value."""
    if not isinstance(value, str):
        return dict(value)
    pairs = (entry.replace("\\,", ",").partition("=") for entry in re.split(r"(?<!\\),", value))
    return {name: text for name, equals, text in pairs if equals}


#: PBS's other types. Their values are checked by the server, when the hook ends.
TEXT_TYPES = (
    "acl",
    "args",
    "checkpoint",
    "depend",
    "email_list",
    "exec_host",
    "group_list",
    "join_path",
    "keep_files",
    "mail_points",
    "name",
    "path",
    "path_list",
    "pbs_str",
    "project",
    "range",
    "route_destinations",
    "software",
    "staging_list",
    "state_count",
    "user_list",
    "version",
)
