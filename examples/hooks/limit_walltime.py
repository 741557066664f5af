"""A queuejob and modifyjob hook: gives jobs a walltime, and refuses one that is too long.

Its limits come from its configuration file, limit_walltime.json.
"""

import json
import sys

import pbs

with open(pbs.hook_config_filename) as file:
    limits = json.load(file)

event = pbs.event()
walltime = event.job.Resource_List["walltime"]

if walltime is None and event.type == pbs.QUEUEJOB:
    event.job.Resource_List["walltime"] = pbs.duration(limits["default"])
    sys.exit()

if walltime is not None and walltime > pbs.duration(limits["longest"]):
    event.reject(f"{event.requestor}, walltime may be {limits['longest']} at most")
