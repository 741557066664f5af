"""The module that PBS hooks import, as Millrace provides it."""

from __future__ import annotations

import socket
from typing import Any, Dict, NoReturn

from . import _constants, _values
from ._call import current as _current
from ._errors import (
    BadAttributeValueError,
    BadAttributeValueTypeError,
    BadResourceValueError,
    BadResourceValueTypeError,
    EventIncompatibleError,
    UnsetAttributeNameError,
    UnsetResourceNameError,
    UnsupportedError,
)
from ._event import event
from ._objects import server
from ._parts import exec_vnode, vchunk
from ._values import duration, hold_types, pbs_bool, pbs_env, place, select, size, size_to_kbytes

_BY_TABLE: dict[str, Any] = {
    **_constants.by_name(),
    **dict.fromkeys(_values.TEXT_TYPES, _values.Text),
    "pbs_int": int,
    "pbs_float": float,
    "priority": int,
}
globals().update(_BY_TABLE)

__all__ = [
    "BadAttributeValueError",
    "BadAttributeValueTypeError",
    "BadResourceValueError",
    "BadResourceValueTypeError",
    "EventIncompatibleError",
    "UnsetAttributeNameError",
    "UnsetResourceNameError",
    "UnsupportedError",
    "duration",
    "event",
    "exec_vnode",
    "get_local_nodename",
    "get_pbs_conf",
    "hold_types",
    "logjobmsg",
    "logmsg",
    "pbs_bool",
    "pbs_env",
    "place",
    "select",
    "server",
    "size",
    "size_to_kbytes",
    "vchunk",
]
__all__ += [name for name in _BY_TABLE if name.isupper()]

_LEVELS = {
    _constants.LOG_LEVELS["LOG_ERROR"]: "error",
    _constants.LOG_LEVELS["EVENT_ERROR"]: "error",
    _constants.LOG_LEVELS["LOG_WARNING"]: "warning",
    _constants.LOG_LEVELS["EVENT_DEBUG3"]: "debug",
    _constants.LOG_LEVELS["EVENT_DEBUG4"]: "debug",
}


def logmsg(loglevel: int, message: object) -> None:
    """Writes to the server's or agent's log. As in PBS, EVENT_DEBUG3 and EVENT_DEBUG4 are not shown by default."""
    _current().log(_LEVELS.get(loglevel, "info"), str(message))


def logjobmsg(jobid: object, message: object) -> None:
    _current().log("info", f"{jobid};{message}")


def get_local_nodename() -> str:
    host: str | None = _current().event.get("host")
    return host or socket.gethostname().partition(".")[0]


class _Conf(Dict[str, str]):
    def __missing__(self, key: str) -> NoReturn:
        raise _current().lacks(f"{key} in pbs_conf")


def get_pbs_conf() -> dict[str, str]:
    return _Conf(_current().conf)


def __getattr__(name: str) -> Any:
    if name == "hook_config_filename":
        return _current().event.get("config_file")
    if name == "pbs_conf":
        return get_pbs_conf()
    if name.startswith("_"):
        raise AttributeError(name)
    raise _current().lacks(f"pbs.{name}")
