"""Jobs, queues, vnodes and the server, with their attributes under PBS's names."""

from __future__ import annotations

from typing import Any, Callable, ClassVar, Iterator

from . import _constants
from ._call import Texts, current
from ._errors import BadAttributeValueError, UnsetAttributeNameError
from ._parts import Resources, Variables, as_text, exec_vnode, never_set, typed
from ._values import Text, hold_types, pbs_env, select

_OFFLINE = _constants.VNODE_STATES["offline"][1]


class Object:
    """Attributes are fetched when the first is read. One that is not set is None."""

    _kind: ClassVar[str]
    _readers: ClassVar[dict[str, Callable[[str], Any]]] = {}
    _rights: ClassVar[str] = ""
    _pbs_only: ClassVar[str] = ""
    _pbs_methods: ClassVar[str] = ""
    _name: str
    _known: Texts | None
    _parts: dict[str, Any]

    def __init__(self, name: str, texts: Texts | None = None) -> None:
        self.__dict__.update(_name=name, _known=texts, _parts={})

    def __str__(self) -> str:
        return self._name

    __repr__ = __str__

    def __eq__(self, other: object) -> bool:
        return isinstance(other, (str, type(self))) and self._name == str(other)

    def __hash__(self) -> int:
        return hash(self._name)

    def _texts(self) -> Texts:
        if self._known is None:
            self.__dict__["_known"] = current().query(self._kind, self._name).get(self._name, {})
        return self._known or {}

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        value_type = current().types[self._kind].get(name)
        if value_type is None:
            if name not in self._pbs_only.split():
                raise self._unknown(name)
            never_set(f"{self._kind} attribute {name}")
            return None
        if value_type in ("RESOURCES", "RESOURCE_LIMITS", "VARIABLES"):
            if name not in self._parts:
                self._parts[name] = self._compound(name, value_type)
            return self._parts[name]
        if value_type == "NUMBERED":
            parts = ((*key.partition("."), text) for key, text in self._texts().items())
            return {int(number): text for base, _, number, text in parts if base == name} or None
        text = self._texts().get(name)
        if not text:
            return None
        if name in self._readers:
            return self._readers[name](text)
        return Text(text) if value_type.startswith("STRING") else typed(value_type, text)

    def _compound(self, name: str, value_type: str) -> Resources | Variables:
        prefix = name + "."
        texts = {key[len(prefix) :]: text for key, text in self._texts().items() if key.startswith(prefix)}

        def setter(part: str, text: str | None) -> None:
            self._change(prefix + part, text)

        if value_type == "VARIABLES":
            return Variables(texts, setter)
        return Resources(texts, setter, are_limits=value_type == "RESOURCE_LIMITS")

    def __setattr__(self, name: str, value: Any) -> None:
        value_type = current().types[self._kind].get(name)
        if value_type is None:
            raise self._unknown(name)
        if value_type == "VARIABLES":
            self._replace_variables(getattr(self, name), pbs_env(value or ""))
            return
        try:
            text = self._as_text(name, value_type, value)
        except ValueError as bad:
            raise BadAttributeValueError(current().at_line(f"bad value for {name}: {bad}")) from None
        self._change(name, text)
        self.__dict__["_known"] = {**self._texts(), name: text or ""}

    def __delattr__(self, name: str) -> None:
        setattr(self, name, None)

    @staticmethod
    def _replace_variables(variables: Variables, new: dict[str, str]) -> None:
        for name in [name for name in variables if name not in new and not name.startswith("PBS_O_")]:
            del variables[name]
        variables.update({name: text for name, text in new.items() if variables.get(name) != text})

    def _as_text(self, name: str, value_type: str, value: Any) -> str | None:
        if value_type.startswith("RESOURCE"):
            raise ValueError(f'set one resource at a time, as in {name}["ncpus"] = 1')
        return as_text(value_type, value)

    def _unknown(self, name: str) -> AttributeError:
        if name in self._pbs_only.split() + self._pbs_methods.split():
            return current().lacks(f"{self._kind}.{name}")
        return UnsetAttributeNameError(current().at_line(f"Millrace has no {self._kind} attribute {name}"))

    def _change(self, name: str, text: str | None) -> None:
        call = current()
        changes = self._changes()
        if changes is None or name.partition(".")[0] not in call.settable[self._rights or self._kind]:
            raise call.lacks(f"setting {name} of this {self._kind} in {call.an_event} hook")
        changes[name] = text

    def _changes(self) -> dict[str, str | None] | None:
        """Where changes to this object are kept; None if it cannot be changed."""
        return None


class Named(Object):
    @property
    def name(self) -> str:
        return self._name


class Queue(Named):
    _kind = "queue"
    _readers: ClassVar[dict[str, Callable[[str], Any]]] = {"queue_type": _constants.QUEUE_TYPES.get}
    _pbs_only = "backfill_depth checkpoint_min node_group_key partition route_lifetime"

    def job(self, job_id: object) -> Job | None:
        return next(_jobs(str(job_id), self._name), None) if job_id else None

    def jobs(self) -> Iterator[Job]:
        return _jobs("", self._name)


class Job(Object):
    _kind = "job"
    _readers: ClassVar[dict[str, Callable[[str], Any]]] = {
        "job_state": lambda letter: _constants.JOB_STATES[letter][1],
        "queue": Queue,
        "server": lambda name: Server(name),
        "Hold_Types": hold_types,
        "schedselect": select,
        "exec_vnode": exec_vnode,
        "Job_Name": str,
        "Job_Owner": str,
        "Account_Name": str,
        "comment": str,
        "euser": str,
        "egroup": str,
    }
    _pbs_only = (
        "accounting_id accrue_type alt_id create_resv_from_job eligible_time estimated forward_x11_cookie "
        "forward_x11_port gui no_stdio_sockets queue_type release_nodes_on_stageout reserve_ID "
        "resources_released resv sandbox tolerate_node_failures topjob_ineligible"
    )
    _pbs_methods = "delete in_ms_mom is_checkpointed release_nodes rerun stderr_file stdout_file"

    @property
    def id(self) -> str:
        return self._name


class EventJob(Job):
    """The job that the event is about, which the hook may change."""

    @property
    def queue(self) -> Queue | str:
        """As in PBS, empty if the request names none."""
        name = self._texts().get("queue")
        return Queue(name) if name else ""

    def _changes(self) -> dict[str, str | None]:
        return current().job_changes


class NodeJob(EventJob):
    """The job that a hook on one of its hosts is called for."""

    def in_ms_mom(self) -> bool:
        first: bool = current().event["first_host"]
        return first

    def rerun(self) -> None:
        """Before the job has started, this is what a rejection does."""
        call = current()
        if call.event["event"] not in ("execjob_begin", "execjob_prologue", "execjob_launch"):
            raise call.lacks(f"job.rerun in {call.an_event} hook")
        call.wants_rerun = True


class EventReservation(Object):
    """The reservation that a resvsub event is about. Its changes travel as those to an event's job do."""

    _kind = "reservation"
    _rights = "job"
    _readers: ClassVar[dict[str, Callable[[str], Any]]] = {"Reserve_Name": str, "Reserve_Owner": str}
    _pbs_only = "Account_Name delete_idle_time interactive reserve_job"

    @property
    def resvid(self) -> str:
        return self._name

    def _changes(self) -> dict[str, str | None]:
        return current().job_changes


def _vnode_state(words: str) -> int:
    return sum(_constants.VNODE_STATES[word][1] for word in words.split(","))


class Vnode(Named):
    _kind = "node"
    _readers: ClassVar[dict[str, Callable[[str], Any]]] = {
        "state": _vnode_state,
        "sharing": _constants.SHARING.get,
        "ntype": _constants.NODE_TYPES.get,
        "queue": Queue,
    }
    _pbs_only = "in_multivnode_host license partition topology_info"

    def _as_text(self, name: str, value_type: str, value: Any) -> str | None:
        if name == "state" and isinstance(value, int):
            if value & ~self.state & ~_OFFLINE:
                raise current().lacks("setting a vnode's state to any but ND_OFFLINE and ND_FREE")
            return "offline" if value & _OFFLINE else "free"
        if name == "sharing" and isinstance(value, int):
            return {number: word for word, number in _constants.SHARING.items()}.get(value, str(value))
        return super()._as_text(name, value_type, value)

    def _changes(self) -> dict[str, str | None] | None:
        """A hook on a node may change only its own host's."""
        own = current().event.get("vnode_list")
        return current().vnode_changes.setdefault(self._name, {}) if own is None or self._name in own else None

    def extract_state_ints(self) -> list[int]:
        return [bit for _, bit in _constants.VNODE_STATES.values() if self.state & bit] or [0]

    def extract_state_strs(self) -> list[str]:
        bits = self.extract_state_ints()
        return [f"ND_STATE_{word}" for word, bit in _constants.VNODE_STATES.values() if bit in bits]


class Server(Named):
    _kind = "server"
    _readers: ClassVar[dict[str, Callable[[str], Any]]] = {
        "default_queue": Queue,
        "server_state": _constants.SERVER_STATES.get,
    }
    _pbs_only = "backfill_depth eligible_time_enable job_sort_formula log_events node_group_enable node_group_key"
    _pbs_methods = "resv resvs"

    def queue(self, name: object) -> Queue | None:
        found = current().query("queue", str(name).partition("@")[0]) if name else {}
        return next((Queue(*queue) for queue in found.items()), None)

    def queues(self) -> Iterator[Queue]:
        return (Queue(*queue) for queue in current().query("queue").items())

    def job(self, job_id: object) -> Job | None:
        return next(_jobs(str(job_id), ""), None) if job_id else None

    def jobs(self) -> Iterator[Job]:
        return _jobs("", "")

    def vnode(self, name: object) -> Vnode | None:
        found = current().query("node", str(name)) if name else {}
        return next((Vnode(*vnode) for vnode in found.items()), None)

    def vnodes(self) -> Iterator[Vnode]:
        return (Vnode(*vnode) for vnode in current().query("node").items())

    def scheduler_restart_cycle(self) -> None:
        """There is nothing to do: the scheduler has no cycles, and acts on each change as it comes."""


def _jobs(job_id: str, queue: str) -> Iterator[Job]:
    return (Job(*job) for job in current().query("job", job_id, queue).items())


_server: list[Server] = []


def server() -> Server:
    if not _server:
        _server.append(Server(current().event["server"]))
    return _server[0]
