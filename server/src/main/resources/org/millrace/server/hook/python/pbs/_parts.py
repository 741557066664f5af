"""The attributes that have parts: lists of resources, and variables."""

from __future__ import annotations

from collections import UserDict
from typing import TYPE_CHECKING, Any, Callable, Iterator, Optional

from ._call import Texts, current
from ._errors import BadResourceValueError, UnsetResourceNameError
from ._values import Text, duration, pbs_bool, place, select, size

#: Records a change to one part; None unsets.
Setter = Callable[[str, Optional[str]], None]

_READERS: dict[str, Callable[[str], Any]] = {
    "LONG": int,
    "TIMESTAMP": int,
    "FLOAT": float,
    "SIZE": size,
    "DURATION": duration,
    "BOOLEAN": pbs_bool,
}

_OWN_READERS: dict[str, Callable[[str], Any]] = {"select": select, "place": place, "software": Text}

#: Built into PBS, and so never set here unless a site defines them.
_PBS_ONLY = frozenset(
    {
        "accelerator",
        "accelerator_memory",
        "accelerator_model",
        "cpupercent",
        "exec_vnode",
        "file",
        "max_walltime",
        "min_walltime",
        "mppnppn",
        "mppwidth",
        "naccelerators",
        "nchunk",
        "nice",
        "pcput",
        "pvmem",
        "site",
        "soft_walltime",
        "start_time",
    }
)


def typed(value_type: str, text: str) -> Any:
    return _READERS.get(value_type, str)(text)


def as_text(value_type: str, value: object) -> str | None:
    """Checks a value that a hook gives. Nothing, for one that unsets."""
    if value is None or value == "":
        return None
    if value_type in ("LONG", "TIMESTAMP", "DURATION") and isinstance(value, (int, float)):
        return str(value if isinstance(value, duration) and value_type == "DURATION" else int(value))
    return str(typed(value_type, str(value)))


def never_set(what: str) -> None:
    """Reading what only PBS has is harmless, as it is truly unset, but the admin should know."""
    call = current()
    call.log("warning", call.at_line(f"Millrace has no {what}, so it is always None"))


def read_only(name: str, _text: str | None) -> None:
    raise current().lacks(f"setting {name} here")


class Resources:
    """Resources by name, read and set with [] or as attributes. One that is not set is None."""

    _texts: Texts
    _set: Setter
    _are_limits: bool

    def __init__(self, texts: Texts, setter: Setter, are_limits: bool = False) -> None:
        self.__dict__.update(_texts=texts, _set=setter, _are_limits=are_limits)

    def __getitem__(self, name: str) -> Any:
        value_type = current().types["resource"].get(name)
        text = self._texts.get(name)
        if text:
            if self._are_limits:
                return text
            return _OWN_READERS[name](text) if name in _OWN_READERS else typed(value_type or "STRING", text)
        if value_type is None:
            if name not in _PBS_ONLY:
                raise UnsetResourceNameError(current().at_line(f"there is no resource {name}"))
            never_set(f"resource {name}")
        return None

    def __setitem__(self, name: str, value: object) -> None:
        value_type = current().types["resource"].get(name)
        if value_type is None:
            if name in _PBS_ONLY:
                raise current().lacks(f"the resource {name}")
            raise UnsetResourceNameError(current().at_line(f"there is no resource {name}"))
        try:
            text = as_text(value_type, value)
        except ValueError as bad:
            raise BadResourceValueError(current().at_line(f"bad value for {name}: {bad}")) from None
        self._set(name, text)
        self._texts[name] = text or ""

    def __delitem__(self, name: str) -> None:
        self[name] = None

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return self[name]

    def __setattr__(self, name: str, value: object) -> None:
        self[name] = value

    def __contains__(self, name: str) -> bool:
        """As in PBS, true of every resource that exists, set or not."""
        return name in current().types["resource"] or name in self._texts

    def keys(self) -> list[str]:
        return [name for name, text in self._texts.items() if text]

    def __iter__(self) -> Iterator[str]:
        return iter(self.keys())

    def __str__(self) -> str:
        return ",".join(f"{name}={self._texts[name]}" for name in self)

    __repr__ = __str__


if TYPE_CHECKING:
    _TextDict = UserDict[str, str]
else:
    _TextDict = UserDict


class Variables(_TextDict):
    """A job's environment. Setting a variable to None removes it."""

    def __init__(self, texts: Texts, setter: Setter) -> None:
        super().__init__()
        self.data = texts
        self._set = setter

    def __setitem__(self, name: str, value: object) -> None:
        self._set(name, None if value is None else str(value))
        if value is None:
            self.data.pop(name, None)
        else:
            self.data[name] = str(value)

    def __delitem__(self, name: str) -> None:
        del self.data[name]
        self._set(name, None)

    def copy(self) -> Any:
        return dict(self.data)

    def __str__(self) -> str:
        return ",".join(name + "=" + text.replace(",", "\\,") for name, text in self.data.items())


class vchunk:
    """What a job holds on one vnode."""

    def __init__(self, text: str) -> None:
        self.vnode_name, *terms = text.strip("()").split(":")
        amounts = (term.partition("=") for term in terms)
        self.chunk_resources = Resources({name: amount for name, _, amount in amounts}, read_only)


class exec_vnode(Text):
    """Where a job runs, such as (n1:ncpus=2)+(n2:ncpus=2)."""

    __slots__ = ()

    @property
    def chunks(self) -> list[vchunk]:
        return [vchunk(part) for part in self.split("+")]
