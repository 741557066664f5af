"""A periodic hook: keeps offline the vnodes that its configuration file lists, one to a line."""

import pbs

NOTE = "drained by hook"

with open(pbs.hook_config_filename) as file:
    listed = file.read().split()

for name, vnode in pbs.event().vnode_list.items():
    if name in listed and not vnode.state & pbs.ND_OFFLINE:
        vnode.state = pbs.ND_OFFLINE
        vnode.comment = NOTE
    elif name not in listed and vnode.comment == NOTE:
        vnode.state = pbs.ND_FREE
        vnode.comment = None
