"""A node health check, for the events exechost_startup, exechost_periodic and execjob_begin.

It takes a host's vnodes offline while one of the folders in its configuration cannot be written to or is nearly full,
and brings them back afterwards. A vnode that someone else has taken offline is left alone. In a folder's name, {host}
stands for the host's.
"""

from __future__ import annotations

import json
import shutil
import tempfile

import pbs

NOTE = "health check: "


def fault_of(folder: str, least_free_mb: int) -> str | None:
    try:
        with tempfile.TemporaryFile(dir=folder):
            free_mb = shutil.disk_usage(folder).free >> 20
    except OSError as failure:
        return f"cannot write to {folder}: {failure.strerror}"
    return f"{folder} has less than {least_free_mb} MB free" if free_mb < least_free_mb else None


with open(pbs.hook_config_filename) as file:
    least_free_mb = json.load(file)["least_free_mb"]

host = pbs.get_local_nodename()
faults = (fault_of(folder.replace("{host}", host), least) for folder, least in least_free_mb.items())
fault = next(filter(None, faults), None)

event = pbs.event()
for vnode in event.vnode_list.values():
    is_ours = (vnode.comment or "").startswith(NOTE)
    if fault and (is_ours or not vnode.state & pbs.ND_OFFLINE):
        vnode.state = pbs.ND_OFFLINE
        vnode.comment = NOTE + fault
    elif is_ours:
        vnode.state = pbs.ND_FREE
        vnode.comment = None

# The job is queued again, for another node.
if fault and event.type == pbs.EXECJOB_BEGIN:
    event.reject(fault)
