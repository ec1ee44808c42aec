"""What the drivers of Copilot CLI and Gemini CLI share: a scripted model, and running a client against it offline.

    drive_CLIENT.py SCRIPT.json --home DIR --cwd DIR --program BIN [--tui] [-- CLIENT ARGS]

The client's JSON lines go to stdout. It runs in a fresh network namespace with an empty environment and a dummy key,
with telemetry and updates off, using whatever hooks the home holds. Tools really execute: only the network is
isolated, not the file system. With --tui the interactive client takes this terminal, and `prompt` is not sent.

Script (every key optional):
    prompt   the user's prompt
    turns    model turns of the main conversation, served in order
    agents   {text found in a subagent's prompt: [turns]}
    side     answers to requests that offer no tools, such as summaries
    asks     true if the client is to ask before it runs a tool
    args     extra client arguments        env  extra client environment
Turn: a string (plain text), or an object with any of
    text, tools [{name, input, id?}], usage (in the API's own names), delay (seconds), status (an HTTP error)
"{cwd}" and "{home}" are expanded anywhere in the script.
"""

import argparse
import json
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from support.drive_claude import isolated

DUMMY_KEY = "dummy-key-for-a-local-mock"


class MockAPI(ThreadingHTTPServer):
    """A scripted model on loopback. Requests without tools (titles, summaries) never advance `turns`."""

    def __init__(self, script, client):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.client, self.requests, self.side = client, [], script.get("side", [])
        self.main, self.agents = script.get("turns", []), script.get("agents", {})
        self.lock = threading.Lock()

    def next_turn(self, path, body):
        route, queue = "main", self.main
        if not self.client.has_tools(body):
            route, queue = "side", self.side or ["ok"]
        elif marker := next((m for m in self.agents if m in self.client.user_text(body)), None):
            route, queue = f"agent:{marker}", self.agents[marker]
        with self.lock:
            self.requests.append({"route": route, "path": path, "body": body})
            turn = queue.pop(0) if queue else "(script exhausted)"
        return {"text": turn} if isinstance(turn, str) else turn


class Handler(BaseHTTPRequestHandler):
    server: MockAPI

    def log_message(self, *args):
        pass

    def answer(self, status: int, kind: str = "application/json", text: str = "") -> None:
        data = (text or json.dumps({"error": {"code": status, "message": "scripted error"}})).encode()
        try:
            self.send_response(status)
            self.send_header("content-type", kind)
            self.send_header("content-length", str(len(data)))
            self.end_headers()
            self.wfile.write(data)
        except ConnectionError:
            pass  # the client was interrupted

    def do_GET(self) -> None:
        self.answer(404)

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers.get("content-length", 0))) or "{}")
        turn = self.server.next_turn(self.path, body)
        time.sleep(turn.get("delay", 0))
        if "status" in turn:
            return self.answer(turn["status"])
        return self.answer(200, *self.server.client.render(turn, self.path, body))


def main(client, argv):
    """`client` is a driver's module."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("script", type=Path)
    parser.add_argument("--home", type=Path, required=True, help="a throwaway HOME")
    parser.add_argument("--cwd", type=Path, required=True)
    parser.add_argument("--program", required=True)
    parser.add_argument("--requests", type=Path, help="write the API requests here as JSONL")
    parser.add_argument("--timeout", type=float, default=120)
    parser.add_argument("--tui", action="store_true")
    parser.add_argument("--inside", action="store_true", help=argparse.SUPPRESS)
    split = argv.index("--") if "--" in argv else len(argv)
    opts, extra = parser.parse_args(argv[:split]), argv[split + 1 :]
    if not opts.inside:
        flags = "-n" if os.geteuid() == 0 else "-rn"
        os.execvp("unshare", ["unshare", flags, sys.executable, client.__file__, "--inside", *argv])
    if not isolated():
        parser.error("refusing to run the client outside an empty network namespace")
    ip = shutil.which("ip") or shutil.which("ip", path="/usr/sbin:/sbin") or "ip"
    subprocess.run([ip, "link", "set", "lo", "up"], check=True)

    home, cwd = opts.home.resolve(), opts.cwd.resolve()
    (home / ".tmp").mkdir(mode=0o700, parents=True, exist_ok=True)
    raw = opts.script.read_text()
    for name, path in (("{cwd}", cwd), ("{home}", home)):
        raw = raw.replace(name, json.dumps(str(path))[1:-1])
    script = json.loads(raw)
    api = MockAPI(script, client)
    threading.Thread(target=api.serve_forever, daemon=True).start()
    env = {
        "PATH": os.environ.get("PATH", os.defpath),
        "SHELL": "/bin/bash",
        "LANG": "C.UTF-8",
        "PWD": str(cwd),
        "TERM": "xterm-256color",
        "TMPDIR": str(home / ".tmp"),
        **script.get("env", {}),
        "HOME": str(home),
        **client.configure(home, api.url, script.get("asks")),
    }
    prompt = None if opts.tui else script.get("prompt", "Go.")
    command = [
        os.path.abspath(opts.program),
        *client.arguments(prompt, script.get("asks")),
        *script.get("args", []),
        *extra,
    ]
    process = subprocess.Popen(
        command, cwd=cwd, env=env, stdin=None if opts.tui else subprocess.DEVNULL, start_new_session=not opts.tui
    )
    try:
        code = process.wait(opts.timeout)
    except (subprocess.TimeoutExpired, KeyboardInterrupt):
        process.terminate() if opts.tui else os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        code = 124
    if opts.requests:
        opts.requests.write_text("".join(json.dumps(r) + "\n" for r in api.requests))
    return code
