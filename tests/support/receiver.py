"""The real Rotel on loopback, and what its log says that it received."""

import re
import socket
import subprocess
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

from support.machine import eventually


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Rotel:
    def __init__(self, folder):
        self.port, self.log = free_port(), folder / "rotel.log"
        self.url = f"http://127.0.0.1:{self.port}"

    @contextmanager
    def running(self):
        command = [Path(find_spec("rotel").origin).with_name("rotel-agent"), "start", "--exporter", "blackhole"]
        command += ["--debug-log", "traces", "--debug-log-verbosity", "detailed"]
        command += [
            "--otlp-http-endpoint",
            f"127.0.0.1:{self.port}",
            "--otlp-grpc-endpoint",
            f"127.0.0.1:{free_port()}",
        ]
        with self.log.open("ab") as log, subprocess.Popen(command, stdout=log, stderr=log) as process:
            try:
                eventually(lambda: _listens(self.port))
                yield self
            finally:
                process.kill()

    def spans(self, at_least=0):
        """Each as its fields and attributes, with its events' under "events"."""

        def fields(text):
            return dict(
                re.findall(r"(?m)^ +([A-Z][\w ]*?) *: (.*)$", text) + re.findall(r"-> ([\w.]+): \w+\((.*)\)", text)
            )

        def read():
            parts = [block.split("SpanEvent #") for block in self.log.read_text().split("\nSpan #")[1:]]
            return [fields(own) | {"events": [*map(fields, events)]} for own, *events in parts]

        eventually(lambda: len(read()) >= at_least, 90)
        return read()
