"""A provision hook for a change that needs a reboot, such as an OS image.

On one machine a reboot is a restart of the node's agent. A real site runs its own tools in choose_next_boot() and
reboot(), such as wwctl node set and ipmitool chassis power cycle, and has each image write the agent's file at boot.
"""

from __future__ import annotations

import subprocess
import time
from pathlib import Path

import pbs


def choose_next_boot(vnode: str, values: dict[str, str]) -> None:
    """The agent reads this file as it starts, and the server checks what it says."""
    lines = "".join(f"{resource}={value}\n" for resource, value in values.items())
    Path(pbs.pbs_conf["PBS_HOME"], "spool", vnode, "current").write_text(lines)


def reboot(vnode: str) -> None:
    """A cluster that is starting or stopping cannot do it yet. The hook's alarm ends the tries."""
    while subprocess.run(["millrace", "agent", "restart", vnode], check=False).returncode != 0:
        time.sleep(1)


e = pbs.event()
choose_next_boot(e.vnode, e.provision)
reboot(e.vnode)
e.accept(0)
