"""Adds up squares on Dask workers that run as jobs. The argument is a network interface that every node has."""

import sys

from dask_jobqueue import PBSCluster
from distributed import Client


def square(number: int) -> int:
    return number * number


if __name__ == "__main__":
    cluster = PBSCluster(
        cores=1,
        memory="1GB",
        walltime="00:10:00",
        interface=sys.argv[1],
        log_directory="logs",
        # Left alone, the dashboard is open on every interface.
        scheduler_options={"dashboard_address": "127.0.0.1:0"},
    )
    with cluster, Client(cluster) as client:
        cluster.scale(jobs=2)
        client.wait_for_workers(2)
        print(client.submit(sum, client.map(square, range(10))).result())
