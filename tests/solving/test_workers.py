"""A batch on workers that are small, late, paused or lost."""

import os
import threading
import time

import psutil
import pytest

import permsearch
from permsearch import LimitError, Limits, Strategy
from permsearch.solving import workers
from permsearch.solving.cluster import connected, spread

distributed = pytest.importorskip("distributed")
pytestmark = pytest.mark.filterwarnings("ignore:Port .* is already in use")


class Budget(Strategy):
    """Says what it was given."""

    def search(self, puzzle, start, context):
        return context.stopped(f"{context.memory >> 20} MiB on {context.threads}")


@pytest.fixture
def cluster(monkeypatch):
    """One worker with two threads, in this process, and so with Dask's own guard off."""
    import dask

    monkeypatch.setattr(workers, "_LOOK_EVERY", 0.05)
    monkeypatch.setattr(workers, "available_memory", lambda: 64 << 30)
    guard = {f"distributed.worker.memory.{each}": False for each in ("pause", "spill", "target")}
    loopback = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": "127.0.0.1:0"}
    size = {"n_workers": 1, "threads_per_worker": 2, "memory_limit": "2GiB"}
    with dask.config.set(guard), distributed.Client(processes=False, **size, **loopback) as client:
        yield client


@pytest.mark.parametrize(("asked", "given"), [(None, 512), ("100M", 100), ("8G", 640)])
def test_a_task_gets_its_share_of_the_worker(cluster, asked, given):
    puzzle, options = permsearch.load("diamond"), {"limits": Limits(memory=asked, threads=8)}
    (result,) = permsearch.solve_many(
        puzzle, ["1324506"], strategy=Budget(), cluster=cluster, **options
    )
    assert result.reason == f"{given} MiB on 1"


def test_a_cluster_may_be_given_by_its_address(cluster):
    address, puzzle = cluster.scheduler.address, permsearch.load("diamond")
    (result,) = permsearch.solve_many(puzzle, ["1324506"], cluster=address)
    assert result.length == 10


def listening(*pids):
    sockets = [each for pid in pids for each in psutil.Process(pid).net_connections()]
    return {f"{each.laddr.ip}:{each.laddr.port}" for each in sockets if each.status == "LISTEN"}


def test_the_local_cluster_admits_only_its_own_key_and_serves_no_http():
    from distributed.comm import connect

    async def greet(address, security, timeout):
        comm = await connect(address, timeout=timeout, **security.get_connection_args("client"))
        await comm.close()

    before = listening(os.getpid())
    with connected("local", 1) as client:
        (worker,) = client.scheduler_info()["workers"].items()
        addresses = [client.scheduler.address, worker[0], worker[1]["nanny"]]
        ports = listening(os.getpid(), *client.run(os.getpid).values()) - before
        assert {f"tls://{port}" for port in ports} == set(addresses)
        assert all(port.startswith("127.0.0.1:") for port in ports)
        assert client.submit(abs, -3).result() == 3

        # This client trusts the cluster, so that any refusal is the cluster's own.
        stranger = distributed.Security.temporary()
        stranger.tls_ca_file = client.security.tls_ca_file
        for address in addresses:
            client.sync(greet, address, client.security, 30)
            with pytest.raises(OSError):
                client.sync(greet, address, stranger, 0.3)


def test_a_comparison_gets_its_share_of_the_worker(cluster):
    found = permsearch.compare("diamond", "1324506", strategies=Budget(), cluster=cluster)
    assert found.rows[0].reason == "640 MiB on 1"


def test_late_workers_are_all_kept_busy(cluster):
    """No task ends until twelve have been sent, which is more than the first worker is worth."""
    sent = []

    def items():
        for number in range(30):
            sent.append(number)
            if len(sent) == 12:
                distributed.Event("go", cluster).set()
            yield number

    def join():
        while len(sent) < 8:
            time.sleep(0.01)
        cluster.cluster.scale(3)

    threading.Thread(target=join, daemon=True).start()
    results = spread(cluster, lambda n: distributed.Event("go").wait(30) and n, items())
    assert list(results) == list(range(30)) and len(cluster.nthreads()) == 3


def test_a_cluster_that_has_paused_ends_the_batch(cluster, monkeypatch):
    def pause(dask_worker):
        dask_worker.status = distributed.Status.paused

    monkeypatch.setattr(workers, "_STUCK", 0.2)
    cluster.run(pause)
    notices = []
    with pytest.raises(LimitError, match="every worker has paused for lack of memory"):
        list(spread(cluster, abs, [1, 2], notices.append))
    assert "has paused, near its memory limit of 2.0 GiB" in notices[0]


def test_a_stalled_and_then_lost_worker_is_reported(cluster, monkeypatch):
    def fall_silent(dask_worker):
        dask_worker.periodic_callbacks["heartbeat"].stop()

    def notice(message):
        notices.append(message)
        if "stalled" in message:
            monkeypatch.setattr(workers, "_SILENT", 60)
            cluster.cluster.scale(0)
        elif "no workers" in message:
            cluster.cluster.scale(1)

    def task(_):
        return distributed.Event("never").wait(0.5)

    notices = []
    monkeypatch.setattr(workers, "_SILENT", 0.2)
    cluster.run(fall_silent)
    assert list(spread(cluster, task, range(4), notice)) == [False] * 4
    for message, words in zip(notices, ["has stalled", "is lost", "no workers"], strict=True):
        assert words in message
