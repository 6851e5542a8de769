"""Runs a handler on the built layer as Lambda does: under awslambdaric, with a loopback Runtime
API and a loopback S3."""

import json
import logging
import os
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from queue import Queue
from typing import Any
from unittest.mock import patch

from moto.server import ThreadedMotoServer

from infra.provisioning import provision_storage
from infra.template import ROOT, Template, variables_of
from jorl._core.s3.calls import client

_HOST = "127.0.0.1"


@contextmanager
def loopback_aws() -> Iterator[Template]:
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    server = ThreadedMotoServer(_HOST, 0, verbose=False)
    server.start()
    with patch.dict(os.environ, AWS_ENDPOINT_URL=f"http://{_HOST}:{server.get_host_and_port()[1]}"):
        client.cache_clear()
        provision_storage(template := Template())
        yield template
    server.stop()


@dataclass(frozen=True)
class Container:
    process: subprocess.Popen[bytes]
    events: Queue[Any]
    replies: Queue[tuple[str, bytes]]
    timeout: float

    def invoke(self, event: object) -> Any:
        self.events.put(event)
        path, body = self.replies.get(timeout=self.timeout)
        if not path.endswith("/response"):
            raise RuntimeError(body.decode())
        return json.loads(body)

    def peak_megabytes(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6


@contextmanager
def container(python: Path, layer: Path, function: dict[str, Any]) -> Iterator[Container]:
    """Start a function's runtime. `python` is a 3.13 with only awslambdaric installed."""
    events, replies = Queue[Any](), Queue[tuple[str, bytes]]()

    class RuntimeApi(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            if (event := events.get()) is not None:
                deadline = int(1000 * (time.time() + function["Timeout"]))
                self._reply(
                    200,
                    json.dumps(event).encode(),
                    {
                        "Aws-Request-Id": "1",
                        "Deadline-Ms": deadline,
                        "Invoked-Function-Arn": "local",
                    },
                )

        def do_POST(self) -> None:
            body = self.rfile.read(int(self.headers["Content-Length"]))
            self._reply(202, b"", {})
            replies.put((self.path, body))

        def _reply(self, status: int, body: bytes, headers: dict[str, object]) -> None:
            self.send_response_only(status)
            self.send_header("Content-Length", str(len(body)))
            self.send_header("Content-Type", "application/json")
            for name, value in headers.items():
                self.send_header(f"Lambda-Runtime-{name}", str(value))
            self.end_headers()
            self.wfile.write(body)

    with ThreadingHTTPServer((_HOST, 0), RuntimeApi) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        variables = {name: x for name, x in os.environ.items() if name.startswith("AWS_")}
        variables |= variables_of(function) | {
            "AWS_LAMBDA_RUNTIME_API": f"{_HOST}:{server.server_port}",
            "PYTHONPATH": str(layer.absolute() / "python"),
            "PYTHONDONTWRITEBYTECODE": "1",
        }
        command = [str(python.absolute()), "-m", "awslambdaric", function["Handler"]]
        folder = ROOT / function["Code"]["S3Key"]
        with subprocess.Popen(
            command, cwd=folder, env=variables, stdout=subprocess.DEVNULL
        ) as process:
            try:
                yield Container(process, events, replies, function["Timeout"])
            finally:
                process.kill()
                events.put(None)
                server.shutdown()
