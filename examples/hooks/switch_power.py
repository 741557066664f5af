"""A provision hook for a change that takes effect at once, such as a power profile.

On one machine a node's setting is a file in its spool. A real site runs its own tool in apply(), such as
ssh VNODE tuned-adm profile VALUE, and asks the node in read_back().
"""

from pathlib import Path

import pbs


def setting(vnode: str, resource: str) -> Path:
    return Path(pbs.pbs_conf["PBS_HOME"], "spool", vnode, "setting." + resource)


def apply(vnode: str, resource: str, value: str) -> None:
    setting(vnode, resource).write_text(value + "\n")


def read_back(vnode: str, resource: str) -> str:
    return setting(vnode, resource).read_text().strip()


e = pbs.event()
for resource, value in e.provision.items():
    apply(e.vnode, resource, value)
    e.report(resource, read_back(e.vnode, resource))
e.accept(1)
