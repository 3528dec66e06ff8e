"""A Dask cluster on this machine that only its own process can use.

Whoever connects to a cluster can run code on it, and every user of a machine can reach loopback.
So each connection needs a TLS key that is made for this cluster alone. Dask's `LocalCluster`
also serves HTTP from the scheduler and from each worker, with no key and no option to turn it off.
"""

import logging
from typing import Any

from distributed import Nanny, Scheduler, Security, SpecCluster, Worker

from permsearch.model.limits import available_memory


class _WithoutHTTP:
    def start_http_server(self, *_: Any, **__: Any) -> None:
        """Open no port."""


class _Scheduler(_WithoutHTTP, Scheduler):  # type: ignore[misc]
    pass


class _Worker(_WithoutHTTP, Worker):  # type: ignore[misc]
    pass


def local_cluster(workers: int) -> Any:
    """Start so many worker processes, each with one thread and an equal share of the memory."""
    security = Security.temporary()
    private = {"host": "127.0.0.1", "protocol": "tls://", "security": security, "dashboard": False}
    worker = {
        "worker_class": _Worker,
        "nthreads": 1,
        "memory_limit": available_memory() // workers,
        "silence_logs": logging.CRITICAL,
    }
    return SpecCluster(
        scheduler={"cls": _Scheduler, "options": private | {"port": 0}},
        workers={number: {"cls": Nanny, "options": private | worker} for number in range(workers)},
        security=security,
        silence_logs=logging.CRITICAL,
    )
