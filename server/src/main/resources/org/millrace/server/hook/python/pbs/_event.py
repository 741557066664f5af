"""The event that a hook is called for, and its verdict."""

from __future__ import annotations

import copy
from typing import Any, Dict, NoReturn

from . import _constants
from ._call import Call, current
from ._errors import EventIncompatibleError
from ._objects import EventJob, EventReservation, Job, NodeJob, Queue, Vnode, server


class Event:
    """What pbs.event() returns. The last accept() or reject() counts, and a hook that calls neither accepts."""

    def __init__(self, call: Call) -> None:
        given = call.event
        self._call = call
        self._rejection: str | None = None
        self._changes: dict[str, Any] | None = None
        self.type = _constants.EVENTS[given["event"]]
        self.hook_type = "site"
        self.user = "pbsadmin"
        for name in ("hook_name", "requestor", "requestor_host", "alarm", "freq", "debug", "alternative"):
            if name in given:
                setattr(self, name, given[name])
        if given["event"] == "resvsub":
            self.resv = EventReservation("", given["job"])
        elif "job" in given:
            self.job = EventJob(given["job_id"], given["job"])
        if "job_o" in given:
            self.job_o = Job(given["job_id"], given["job_o"])
        if "src_queue" in given:
            self.src_queue = Queue(given["src_queue"])

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        event = self._call.event["event"]
        if event == "periodic" and name == "vnode_list":
            self.vnode_list = {vnode.name: vnode for vnode in server().vnodes()}
            return self.vnode_list
        if name == "resv_list":
            raise self._call.lacks("resv_list")
        raise EventIncompatibleError(self._call.at_line(f"{self._call.an_event} event has no {name}"))

    def accept(self, ecode: int = 0) -> NoReturn:
        self._end(None, ecode)

    def reject(self, emsg: object = "", ecode: int = 255) -> NoReturn:
        self._end("" if emsg is None else str(emsg), ecode)

    def _end(self, rejection: str | None, status: int) -> NoReturn:
        self._rejection = rejection
        self._close()
        raise SystemExit(str(status))

    def _close(self) -> dict[str, Any]:
        """As in PBS, what is set after the first verdict does not count."""
        if self._changes is None:
            self._changes = self._collect()
        return self._changes

    def _collect(self) -> dict[str, Any]:
        return copy.deepcopy({"job": self._call.job_changes, "vnodes": self._call.vnode_changes})

    def reply(self) -> dict[str, Any]:
        return {"accept": self._rejection is None, "message": self._rejection or "", **self._close()}


class ProvisionEvent(Event):
    """A vnode that is to be changed. As in PBS, accept(0) waits for a reboot and accept(1) does not."""

    def __init__(self, call: Call) -> None:
        super().__init__(call)
        self.vnode: str = call.event["vnode"]
        self.aoe: str | None = call.event.get("aoe")
        self.provision: dict[str, str] = call.event["provision"]
        self.target: dict[str, str] = call.event["target"]
        self.current: dict[str, str] = call.event["current"]
        self._reboot = True
        self._refused = False
        self._report: dict[str, str] = {}

    def accept(self, ecode: int = 0) -> NoReturn:
        if ecode not in (0, 1):
            raise ValueError(f"accept() takes 0 to wait for a reboot or 1 not to, not {ecode!r}")
        self._reboot, self._refused = ecode == 0, False
        super().accept(ecode)

    def reject(self, emsg: object = "", ecode: int = 255) -> NoReturn:
        self._refused = False
        super().reject(emsg, ecode)

    def refuse(self, emsg: object = "") -> NoReturn:
        """The request is bad, and the vnode has not been touched."""
        self._refused = True
        super().reject(emsg)

    def report(self, name: str, value: object) -> None:
        """States the value that the vnode really has."""
        self._report[str(name)] = "" if value is None else str(value)

    def reply(self) -> dict[str, Any]:
        return {**super().reply(), "reboot": self._reboot, "refused": self._refused, "report": self._report}


class NodeEvent(Event):
    """An event on one host, whose vnodes the hook may change."""

    def __init__(self, call: Call) -> None:
        super().__init__(call)
        self.vnode_list = _OwnVnodes({name: Vnode(name, texts) for name, texts in call.event["vnode_list"].items()})
        if "job" in call.event:
            self.job = NodeJob(call.event["job_id"], call.event["job"])

    def __getattr__(self, name: str) -> Any:
        if name == "job_list" and self._call.event["event"] == "exechost_periodic":
            self.job_list = {job: Job(job, texts) for job, texts in self._call.query("job", own=True).items()}
            return self.job_list
        if name == "vnode_list_fail":
            raise self._call.lacks(name)
        return super().__getattr__(name)

    def reply(self) -> dict[str, Any]:
        if self._call.wants_rerun and self._rejection is None:
            self._rejection = "it has asked for the job to be run again"
        return super().reply()


class _OwnVnodes(Dict[str, Vnode]):
    def __setitem__(self, name: str, vnode: Vnode) -> None:
        if self.get(name) is not vnode:
            raise current().lacks("creating a vnode from a hook")


class LaunchEvent(NodeEvent):
    """A script, shell or task that is about to start. The hook may change the program, its arguments and variables."""

    def __init__(self, call: Call) -> None:
        super().__init__(call)
        self.progname: str = call.event["progname"]
        self.argv: list[str] = list(call.event["argv"])
        self.env: dict[str, str | None] = dict(call.event["env"])

    def _collect(self) -> dict[str, Any]:
        before = self._call.event["env"]
        after = {str(name): None if value is None else str(value) for name, value in self.env.items()}
        return {
            **super()._collect(),
            "progname": str(self.progname),
            "argv": [str(word) for word in self.argv],
            "env": {name: after.get(name) for name in {*before, *after} if before.get(name) != after.get(name)},
        }


_current: list[Event] = []


def begin(call: Call) -> Event:
    special: dict[str, type[Event]] = {"provision": ProvisionEvent, "execjob_launch": LaunchEvent}
    usual = NodeEvent if "host" in call.event else Event
    _current.append(special.get(call.event["event"], usual)(call))
    return event()


def event() -> Event:
    return _current[0]
