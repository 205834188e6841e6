"""A real Redis of a test's own."""

import subprocess
from contextlib import contextmanager
from types import SimpleNamespace

from redis import Redis

from tests.support import free_port, require_program

PASSWORD = "hunter2"


@contextmanager
def running_redis(folder):
    port = free_port()
    command = [require_program("redis-server"), "--bind", "127.0.0.1", "--port", str(port)]
    command += ["--save", "", "--requirepass", PASSWORD]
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
