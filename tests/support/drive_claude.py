#!/usr/bin/env python3
"""Run the real Claude Code client against a scripted Messages API, offline.

    drive_claude.py SCRIPT.json --home DIR --cwd DIR [--claude BIN] [-- CLIENT ARGS]

The client's stream-json goes to stdout. It runs in a fresh network namespace with
an empty environment and a dummy key, using whatever hooks DIR/.claude holds.
Tools really execute: only the network is isolated, not the file system. A daemon
started elsewhere is reachable through a Unix socket file, but not over TCP.

Script (every key optional):
    prompt   the user's prompt
    turns    model turns of the main conversation, served in order
    agents   {text found in a subagent's prompt: [turns]}
    side     {text found in the last user message: turn}; never advances `turns`
    args     extra client arguments        env  extra client environment
    gap      seconds to pause between streamed content blocks
    allow    tools to pre-approve (default: DEFAULT_ALLOW; [] for none)
Turn: a string (plain text), or an object with any of
    thinking, text, tools [{name, input, id?}], usage, model, stop_reason,
    delay (seconds before answering), error {status, type, message}
"{cwd}" and "{home}" are expanded anywhere in the script.

As a module: `drive(script, home=..., cwd=...)` returns a `Result`. To run the TUI,
use `MockAPI` and `client_env` from a process that is already `isolated()`.
"""

from __future__ import annotations

import argparse
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
import uuid
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

Json = dict[str, Any]

DUMMY_KEY = "dummy-key-for-a-local-mock"
DEFAULT_ALLOW = ("Bash", "Read", "Edit", "Write", "NotebookEdit", "Agent")
DEFAULT_USAGE: Json = {
    "input_tokens": 100,
    "output_tokens": 20,
    "cache_creation_input_tokens": 0,
    "cache_read_input_tokens": 0,
}
# Requests the client makes for itself on top of the main conversation.
DEFAULT_SIDE: Json = {"Respond with TEXT ONLY": "<summary>Scripted summary.</summary>", "SUGGESTION MODE": ""}
EXHAUSTED = "(script exhausted)"


def _new_id(prefix: str) -> str:
    return f"{prefix}_01{uuid.uuid4().hex[:22]}"


def _text(message: Json) -> str:
    """A message's own text, without tool results."""
    content = message["content"]
    return content if isinstance(content, str) else "\n".join(b.get("text", "") for b in content)


def _message(turn: Json, model: str) -> Json:
    content: list[Json] = []
    if "thinking" in turn:
        content.append({"type": "thinking", "thinking": turn["thinking"], "signature": "c2ln"})
    if "text" in turn:
        content.append({"type": "text", "text": turn["text"]})
    content += [{"type": "tool_use", "id": _new_id("toolu"), **t} for t in turn.get("tools", [])]
    return {
        "id": _new_id("msg"),
        "type": "message",
        "role": "assistant",
        "model": turn.get("model", model),
        "content": content,
        "stop_sequence": None,
        "stop_reason": turn.get("stop_reason", "tool_use" if turn.get("tools") else "end_turn"),
        "usage": {**DEFAULT_USAGE, **turn.get("usage", {})},
    }


def _events(message: Json) -> Iterator[Json]:
    """The SSE events for a message. As on the real API, output_tokens is final only at the end."""
    usage = message["usage"]
    yield {
        "type": "message_start",
        "message": {**message, "content": [], "stop_reason": None, "usage": {**usage, "output_tokens": 1}},
    }
    for index, block in enumerate(message["content"]):
        kind = block["type"]
        if kind == "tool_use":
            start = {**block, "input": {}}
            deltas = [{"type": "input_json_delta", "partial_json": json.dumps(block["input"])}]
        else:
            start = {"type": kind, kind: ""}
            deltas = [{"type": f"{kind}_delta", kind: block[kind]}]
            if kind == "thinking":
                deltas.append({"type": "signature_delta", "signature": block["signature"]})
        yield {"type": "content_block_start", "index": index, "content_block": start}
        for delta in deltas:
            yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    yield {
        "type": "message_delta",
        "usage": {"output_tokens": usage["output_tokens"]},
        "delta": {"stop_reason": message["stop_reason"], "stop_sequence": None},
    }
    yield {"type": "message_stop"}


class MockAPI(ThreadingHTTPServer):
    """A scripted Messages API on loopback; a context manager. `requests` logs what it was sent."""

    def __init__(self, script: Json) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.requests: list[Json] = []
        self.gap: float = script.get("gap", 0.0)
        self._main = list(script.get("turns", []))
        self._agents = {key: list(turns) for key, turns in script.get("agents", {}).items()}
        self._side = {**DEFAULT_SIDE, **script.get("side", {})}
        self._lock = threading.Lock()

    def __enter__(self) -> MockAPI:
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *exc: object) -> None:
        self.shutdown()
        self.server_close()

    def _route(self, body: Json, subagent: bool) -> tuple[str, list[Any]]:
        user = [_text(m) for m in body["messages"] if m["role"] == "user"]
        for marker, turn in self._side.items():
            if marker in user[-1]:
                return "side", [turn]
        if not body.get("tools"):
            return "side", ["ok"]
        if not subagent:
            return "main", self._main
        for marker, turns in self._agents.items():
            if marker in user[0]:
                return f"agent:{marker}", turns
        return "agent:?", []

    def next_turn(self, body: Json, headers: Mapping[str, str]) -> Json:
        with self._lock:
            route, queue = self._route(body, "x-claude-code-agent-id" in map(str.lower, headers))
            self.requests.append({"route": route, "headers": dict(headers), "body": body})
            turn = queue.pop(0) if queue else EXHAUSTED
        return {"text": turn} if isinstance(turn, str) else turn


class _Handler(BaseHTTPRequestHandler):
    server: MockAPI

    def log_message(self, format: str, *args: Any) -> None:
        pass

    def _head(self, status: int, content_type: str) -> None:
        self.send_response(status)
        self.send_header("content-type", content_type)
        self.send_header("request-id", _new_id("req"))
        self.end_headers()

    def _json(self, status: int, payload: Json) -> None:
        self._head(status, "application/json")
        self.wfile.write(json.dumps(payload).encode())

    def _error(self, status: int, type: str = "api_error", message: str = "scripted error") -> None:
        self._json(status, {"type": "error", "error": {"type": type, "message": message}})

    def do_GET(self) -> None:
        self._error(404, "not_found_error")

    def do_POST(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers.get("content-length", 0))) or "{}")
        path = self.path.partition("?")[0]
        if path == "/v1/messages/count_tokens":
            return self._json(200, {"input_tokens": 100})
        if path != "/v1/messages":
            return self.do_GET()
        turn = self.server.next_turn(body, dict(self.headers))
        time.sleep(turn.get("delay", 0))
        try:
            if "error" in turn:
                return self._error(**turn["error"])
            message = _message(turn, body["model"])
            if not body.get("stream"):
                return self._json(200, message)
            self._head(200, "text/event-stream")
            for event in _events(message):
                self.wfile.write(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode())
                if event["type"] == "content_block_stop":
                    time.sleep(self.server.gap)
        except ConnectionError:
            pass  # the client was interrupted


def isolated() -> bool:
    """Whether this process is in a network namespace with no route out."""
    routes = Path("/proc/net/route").read_text().splitlines()[1:]
    return not routes and [name for _, name in socket.if_nameindex()] == ["lo"]


def client_env(home: Path, url: str, extra: Mapping[str, str] | None = None) -> dict[str, str]:
    """The client's whole environment. Only PATH is inherited; scratch files go to HOME/.tmp."""
    tmp = home / ".tmp"
    tmp.mkdir(mode=0o700, parents=True, exist_ok=True)
    return {
        "PATH": os.environ.get("PATH", os.defpath),
        "SHELL": "/bin/bash",
        "LANG": "C.UTF-8",
        "CLAUDE_CODE_TMPDIR": str(tmp),
        "CLAUDE_CODE_MAX_RETRIES": "0",
        **(extra or {}),
        "HOME": str(home),
        "CLAUDE_CONFIG_DIR": str(home / ".claude"),
        "ANTHROPIC_API_KEY": DUMMY_KEY,
        "ANTHROPIC_BASE_URL": url,
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    }


@dataclass
class Result:
    returncode: int
    stdout: str
    stderr: str
    requests: list[Json]  # {route, headers, body} per model request: what the model was shown

    @property
    def stream(self) -> list[Json]:
        return [json.loads(line) for line in self.stdout.split("\n") if line.startswith("{")]

    @property
    def session_id(self) -> str:
        return str(next(e["session_id"] for e in reversed(self.stream) if "session_id" in e))


def drive(
    script: Json,
    *,
    home: str | Path,
    cwd: str | Path,
    claude: str | None = None,
    settings: str | None = None,
    args: Sequence[str] = (),
    timeout: float = 120,
) -> Result:
    """Run one `claude -p` invocation in its own network namespace."""
    with tempfile.TemporaryDirectory() as tmp:
        script_file, log = Path(tmp, "script.json"), Path(tmp, "requests.jsonl")
        script_file.write_text(json.dumps(script))
        command = [
            sys.executable,
            __file__,
            str(script_file),
            f"--home={home}",
            f"--cwd={cwd}",
            f"--timeout={timeout}",
            f"--requests={log}",
        ]
        command += [f"--{k}={v}" for k, v in (("claude", claude), ("settings", settings)) if v]
        done = subprocess.run([*command, "--", *args], capture_output=True, text=True)
        lines = log.read_text().splitlines() if log.exists() else []
    return Result(done.returncode, done.stdout, done.stderr, [json.loads(x) for x in lines])


def _skip_first_questions(home: Path, cwd: Path) -> None:
    answers = {
        "hasCompletedOnboarding": True,
        "customApiKeyResponses": {"approved": [DUMMY_KEY[-20:]]},
        "projects": {str(cwd): {"hasTrustDialogAccepted": True}},
    }
    (home / ".claude" / ".claude.json").write_text(json.dumps(answers))


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("script", type=Path)
    parser.add_argument("--home", type=Path, required=True, help="a throwaway HOME")
    parser.add_argument("--cwd", type=Path, required=True)
    parser.add_argument("--claude", default=os.environ.get("CLAUDE_BIN"), help="default: $CLAUDE_BIN")
    parser.add_argument("--settings", help="extra settings: a file or a JSON string")
    parser.add_argument("--requests", type=Path, help="write the API requests here as JSONL")
    parser.add_argument("--timeout", type=float, default=120)
    parser.add_argument("--tui", action="store_true", help="the interactive client takes this terminal")
    parser.add_argument("--inside", action="store_true", help=argparse.SUPPRESS)
    split = argv.index("--") if "--" in argv else len(argv)
    opts, extra = parser.parse_args(argv[:split]), argv[split + 1 :]
    claude = shutil.which(opts.claude or "")
    if not claude:
        parser.error("no client found: pass --claude or set CLAUDE_BIN")
    if not opts.inside:
        flags = "-n" if os.geteuid() == 0 else "-rn"
        os.execvp("unshare", ["unshare", flags, sys.executable, __file__, "--inside", *argv])
    if not isolated():
        parser.error("refusing to run the client outside an empty network namespace")
    ip = shutil.which("ip") or shutil.which("ip", path="/usr/sbin:/sbin") or "ip"
    subprocess.run([ip, "link", "set", "lo", "up"], check=True)

    home, cwd = opts.home.resolve(), opts.cwd.resolve()
    (home / ".claude").mkdir(parents=True, exist_ok=True)
    raw = opts.script.read_text()
    for name, path in (("{cwd}", cwd), ("{home}", home)):
        raw = raw.replace(name, json.dumps(str(path))[1:-1])
    script = json.loads(raw)
    command = [os.path.abspath(claude), *([] if opts.tui else ["-p", "--output-format", "stream-json", "--verbose"])]
    if allow := script.get("allow", DEFAULT_ALLOW):
        command += ["--allowedTools", ",".join(allow)]
    if opts.settings:
        command += ["--settings", opts.settings]
    command += [*script.get("args", []), *extra]
    with MockAPI(script) as api:
        if opts.tui:
            _skip_first_questions(home, cwd)
            env = client_env(home, api.url, {"TERM": "xterm-256color", **script.get("env", {})})
            return subprocess.run(command, cwd=cwd, env=env, timeout=opts.timeout).returncode
        client = subprocess.Popen(
            command,
            cwd=cwd,
            env=client_env(home, api.url, script.get("env")),
            stdin=subprocess.PIPE,
            start_new_session=True,
        )
        try:
            client.communicate(script.get("prompt", "Go.").encode(), timeout=opts.timeout)
            code = client.returncode
        except (subprocess.TimeoutExpired, KeyboardInterrupt):
            os.killpg(client.pid, signal.SIGKILL)
            client.wait()
            code = 124
    if opts.requests:
        opts.requests.write_text("".join(json.dumps(r) + "\n" for r in api.requests))
    return code


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
