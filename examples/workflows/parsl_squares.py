"""Adds up squares on Parsl workers that run as a job. The argument is this host's address, as the nodes reach it."""

import shlex
import sys
from pathlib import Path

import parsl
from parsl.executors import HighThroughputExecutor
from parsl.providers import PBSProProvider


def square(number: int) -> int:
    return number * number


if __name__ == "__main__":
    provider = PBSProProvider(
        cpus_per_node=2,
        walltime="00:10:00",
        worker_init=f"export PATH={shlex.quote(str(Path(sys.executable).parent))}:$PATH",
    )
    # Without an address, Parsl asks a public web service for it.
    executor = HighThroughputExecutor(address=sys.argv[1], max_workers_per_node=2, provider=provider)
    with parsl.load(parsl.Config(executors=[executor], usage_tracking=0)):
        squares = [parsl.python_app(square)(number) for number in range(10)]
        print(sum(future.result() for future in squares))
