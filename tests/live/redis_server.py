"""A real Redis, or Redis Cluster, of a test's own."""

import subprocess
import time
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace

from redis import Redis

from tests.support import free_port, require_program

PASSWORD = "hunter2"
SLOTS = 16_384


@contextmanager
def running_redis(folder, *options):
    port = free_port()
    command = [require_program("redis-server"), "--bind", "127.0.0.1", "--port", str(port)]
    command += ["--save", "", "--requirepass", PASSWORD, *options]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as process:

        def stop():
            process.kill()
            process.wait()

        try:
            assert any("Ready to accept" in line for line in process.stdout), "redis-server did not start"
            url = f"redis://:{PASSWORD}@127.0.0.1:{port}/0"
            with Redis.from_url(url) as client:
                yield SimpleNamespace(url=url, port=port, client=client, stop=stop)
        finally:
            stop()


@contextmanager
def running_cluster(folder, size=3):
    with ExitStack() as stack:
        nodes = []
        for i in range(size):
            bus = free_port()
            options = f"--cluster-enabled yes --cluster-port {bus} --cluster-config-file {bus}.conf".split()
            node = stack.enter_context(running_redis(folder, *options))
            command = node.client.execute_command
            command("CLUSTER", "ADDSLOTSRANGE", SLOTS * i // size, SLOTS * (i + 1) // size - 1)
            command("CLUSTER", "SET-CONFIG-EPOCH", i + 1)
            for other in nodes:
                command("CLUSTER", "MEET", "127.0.0.1", other.port, other.bus)
            node.bus = bus
            nodes.append(node)
        wait_until(lambda: all(node.client.cluster("INFO")["cluster_state"] == "ok" for node in nodes))
        yield nodes


def wait_until(holds):
    for _ in range(6000):
        if holds():
            return
        time.sleep(0.02)
    raise TimeoutError


def contents(*servers):
    return {key: server.client.dump(key) for server in servers for key in server.client.keys()}  # noqa: SIM118
