"""PBS's numbers for events, states and log levels."""

from __future__ import annotations

EVENTS = {
    "queuejob": 0x1,
    "modifyjob": 0x2,
    "resvsub": 0x4,
    "movejob": 0x8,
    "runjob": 0x10,
    "provision": 0x20,
    "execjob_begin": 0x40,
    "execjob_prologue": 0x80,
    "execjob_epilogue": 0x100,
    "execjob_end": 0x200,
    "execjob_preterm": 0x400,
    "execjob_launch": 0x800,
    "exechost_periodic": 0x1000,
    "exechost_startup": 0x2000,
    "execjob_attach": 0x4000,
    "periodic": 0x8000,
    "resv_end": 0x10000,
    "execjob_resize": 0x20000,
    "execjob_abort": 0x40000,
    "execjob_postsuspend": 0x80000,
    "execjob_preresume": 0x100000,
    "management": 0x200000,
    "modifyvnode": 0x400000,
    "jobobit": 0x800000,
    "resv_begin": 0x1000000,
    "resv_confirm": 0x2000000,
    "modifyresv": 0x4000000,
    "postqueuejob": 0x8000000,
}

LOG_LEVELS = {
    "LOG_DEBUG": 5,
    "LOG_WARNING": 6,
    "LOG_ERROR": 7,
    "EVENT_ERROR": 0x1,
    "EVENT_SYSTEM": 0x2,
    "EVENT_ADMIN": 0x4,
    "EVENT_JOB": 0x8,
    "EVENT_JOB_USAGE": 0x10,
    "EVENT_SECURITY": 0x20,
    "EVENT_SCHED": 0x40,
    "EVENT_DEBUG": 0x80,
    "EVENT_DEBUG2": 0x100,
    "EVENT_RESV": 0x200,
    "EVENT_DEBUG3": 0x400,
    "EVENT_DEBUG4": 0x800,
    "EVENT_FORCE": 0x8000,
}

#: By the letter that qstat shows.
JOB_STATES = {
    "T": ("TRANSIT", 0),
    "Q": ("QUEUED", 1),
    "H": ("HELD", 2),
    "W": ("WAITING", 3),
    "R": ("RUNNING", 4),
    "E": ("EXITING", 5),
    "X": ("EXPIRED", 6),
    "B": ("BEGUN", 7),
    "M": ("MOVED", 8),
    "F": ("FINISHED", 9),
    "S": ("SUSPEND", 400),
    "U": ("SUSPEND_USERACTIVE", 410),
}

JOB_SUBSTATES = {
    "QUEUED": 10,
    "HELD": 20,
    "DEPNHOLD": 22,
    "WAITING": 30,
    "PRERUN": 41,
    "RUNNING": 42,
    "SUSPEND": 43,
    "SCHSUSP": 45,
    "EXITING": 50,
    "RERUN": 60,
    "BEGUN": 70,
    "PROVISION": 71,
    "TERMINATED": 91,
    "FINISHED": 92,
    "FAILED": 93,
}

#: By the word that pbsnodes shows.
VNODE_STATES = {
    "free": ("FREE", 0),
    "offline": ("OFFLINE", 0x1),
    "down": ("DOWN", 0x2),
    "unresolvable": ("UNRESOLVABLE", 0x8),
    "job-busy": ("JOBBUSY", 0x10),
    "Stale": ("STALE", 0x20),
    "job-exclusive": ("JOB_EXCLUSIVE", 0x40),
    "busy": ("BUSY", 0x80),
    "state-unknown": ("UNKNOWN", 0x100),
    "provisioning": ("PROV", 0x800),
    "wait-provisioning": ("WAIT_PROV", 0x1000),
    "resv-exclusive": ("RESV_EXCLUSIVE", 0x2000),
    "maintenance": ("MAINTENANCE", 0x20000),
    "sleep": ("SLEEP", 0x40000),
}

SHARING = {
    "default_shared": 1,
    "default_excl": 2,
    "ignore_excl": 3,
    "force_excl": 4,
    "default_exclhost": 5,
    "force_exclhost": 6,
}

QUEUE_TYPES = {"Execution": 1, "Route": 2}

SERVER_STATES = {"Idle": 1, "Active": 3}

NODE_TYPES = {"PBS": 0}


def by_name() -> dict[str, int]:
    """Every constant of the pbs module."""
    names = dict(LOG_LEVELS)
    for word, number in EVENTS.items():
        names[word.upper()] = names[f"HOOK_EVENT_{word.upper()}"] = number
    for word, number in VNODE_STATES.values():
        names[f"ND_{word}"] = names[f"ND_STATE_{word}"] = number
    for prefix, numbers in (
        ("JOB_STATE", dict(JOB_STATES.values())),
        ("JOB_SUBSTATE", JOB_SUBSTATES),
        ("ND", {**SHARING, **NODE_TYPES}),
        ("QTYPE", QUEUE_TYPES),
        ("SV_STATE", SERVER_STATES),
    ):
        names.update({f"{prefix}_{word.upper()}": number for word, number in numbers.items()})
    return names
