#!/usr/bin/env python3
"""Run the real Codex CLI against a scripted Responses API, with no network.

    drive_codex.py SCRIPT.json --home DIR --cwd DIR [--codex PATH] [--requests FILE] [--tui]

A script is ``{"model"?, "config"?, "hooks"?, "path"?, "thread"?, "runs": [run, ...]}``.
``config`` is extra TOML, ``hooks`` the content of hooks.json, ``path`` the client's PATH and
``thread`` an existing thread to resume or fork. A run is one client process:

    prompt   the user's message
    mode     "new" (default), "resume" or "fork" (of the previous run's thread)
    flags    replaces the default ``codex exec`` flags (untrusted hooks do not run)
    timeout  seconds before the client is killed (default 90)
    steps    the model's responses, in order
    agents   {marker: steps} for subagents; the marker is text in the subagent's messages

A step is one response and may combine these keys:

    think    reasoning summary          say    commentary message
    final    closing message            js     code-mode program for the ``exec`` tool
    patch    apply_patch text           sh     command for ``exec_command``
    call     {name, args, namespace?}   items  raw output items
    usage    [input, cached, output, reasoning] tokens
    delay    seconds to wait first      status answer with this HTTP error instead

``$SESSION`` and ``$CELL`` in a step become the newest process or code-cell id that a tool
result has shown. ``drive()`` always does its work in a child under ``unshare -n``.
With ``--tui`` the interactive client takes this terminal, and is served the first run's steps.
"""

from __future__ import annotations

import argparse
import json
import os
import pwd
import re
import subprocess
import sys
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

Json = dict[str, Any]

FLAGS = ["--json", "--skip-git-repo-check", "--sandbox", "danger-full-access"]
NETNS = "/proc/self/ns/net"
MARK = "# written by drive_codex.py"
LIVE_IDS = {
    "$SESSION": r'(?:session ID |session_id\\*":\s*)(\d+)',
    "$CELL": r"cell ID (\w+)",
}


def new_id(prefix: str) -> str:
    return f"{prefix}_{uuid.uuid4().hex[:24]}"


def output_items(step: Json) -> Iterator[Json]:
    """Expand a step into Responses API output items."""
    if "think" in step:
        summary = [{"type": "summary_text", "text": step["think"]}]
        yield {"type": "reasoning", "id": new_id("rs"), "summary": summary, "encrypted_content": "opaque"}
    for key, phase in (("say", "commentary"), ("final", "final_answer")):
        if key in step:
            content = [{"type": "output_text", "text": step[key]}]
            yield {"type": "message", "id": new_id("msg"), "role": "assistant", "phase": phase, "content": content}
    for key, name in (("js", "exec"), ("patch", "apply_patch")):
        if key in step:
            ids = {"id": new_id("ctc"), "call_id": new_id("call")}
            yield {"type": "custom_tool_call", **ids, "status": "completed", "name": name, "input": step[key]}
    call = {"name": "exec_command", "args": {"cmd": step["sh"]}} if "sh" in step else step.get("call")
    if call:
        named = {key: call[key] for key in ("name", "namespace") if key in call}
        ids = {"id": new_id("fc"), "call_id": new_id("call")}
        yield {"type": "function_call", **ids, **named, "arguments": json.dumps(call["args"])}
    yield from step.get("items", [])


def fill_ids(step: Json, request: Json) -> Json:
    results = json.dumps([item.get("output") for item in request.get("input", [])])
    text = json.dumps(step)
    for name, pattern in LIVE_IDS.items():
        if found := re.findall(pattern, results):
            if name == "$SESSION":  # a number when it is the whole value
                text = text.replace(f'"{name}"', found[-1])
            text = text.replace(name, found[-1])
    filled: Json = json.loads(text)
    return filled


class Model:
    """Hands out one run's steps and keeps the requests that asked for them."""

    def __init__(self, run: Json) -> None:
        self.steps = list(run.get("steps", []))
        self.agents = {marker: list(steps) for marker, steps in run.get("agents", {}).items()}
        self.requests: list[Json] = []
        self.lock = threading.Lock()

    def next_step(self, request: Json, subagent: bool) -> Json:
        with self.lock:
            self.requests.append(request)
            queue = self.steps
            if subagent:
                task = json.dumps([i for i in request.get("input", []) if "content" in i])
                queue = next((q for marker, q in self.agents.items() if marker in task), queue)
            if "format" in (request.get("text") or {}):  # the TUI asks for the thread's title on the side
                queue = [{"final": json.dumps({"title": "A thread"})}]
            step = queue.pop(0) if queue else {"final": "(script exhausted)"}
            return {"usage": [1000 * len(self.requests), 400, 50, 10], **fill_ids(step, request)}


def event_stream(step: Json) -> bytes:
    given, cached, output, reasoning = step["usage"]
    usage = {
        "input_tokens": given,
        "input_tokens_details": {"cached_tokens": cached},
        "output_tokens": output,
        "output_tokens_details": {"reasoning_tokens": reasoning},
        "total_tokens": given + output,
    }
    response = {"id": new_id("resp")}
    events: list[Json] = [
        {"type": "response.created", "response": response},
        *({"type": "response.output_item.done", "item": item} for item in output_items(step)),
        {"type": "response.completed", "response": {**response, "usage": usage}},
    ]
    return "".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events).encode()


@contextmanager
def serve(model: Model) -> Iterator[int]:
    """Serve `model` on a free loopback port, which is yielded."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.send_error(404)

        def do_POST(self) -> None:
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            step = model.next_step(request, "x-openai-subagent" in self.headers)
            time.sleep(step.get("delay", 0))
            status = step.get("status", 200)
            body = event_stream(step) if status == 200 else b'{"error":{"message":"scripted failure"}}'
            self.send_response(status)
            self.send_header("Content-Type", "text/event-stream" if status == 200 else "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, format: str, *args: Any) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield server.server_address[1]
        finally:
            server.shutdown()


def configure(script: Json, home: Path, port: int) -> dict[str, str]:
    """Point the Codex home at the mock and return the client's whole environment."""
    root = home / ".codex"
    config = root / "config.toml"
    foreign = (root / "auth.json").exists() or (config.exists() and MARK not in config.read_text())
    if foreign or home == Path(pwd.getpwuid(os.getuid()).pw_dir):
        raise SystemExit(f"{root} is not a throwaway Codex home; refusing to use it")
    root.mkdir(parents=True, exist_ok=True)
    lines = [
        MARK,
        f"model = {json.dumps(script['model'])}" if "model" in script else "",
        'model_provider = "mock"',
        script.get("config", ""),
        "[model_providers.mock]",
        'name = "mock"',
        f'base_url = "http://127.0.0.1:{port}/v1"',
        'env_key = "MOCK_API_KEY"',
        'wire_api = "responses"',
        "request_max_retries = 0",
        "stream_max_retries = 0",
    ]
    config.write_text("\n".join(lines) + "\n")
    if "hooks" in script:
        (root / "hooks.json").write_text(json.dumps(script["hooks"], indent=2))
    path = script.get("path", "/usr/local/bin:/usr/bin:/bin")
    return {"HOME": str(home), "CODEX_HOME": str(root), "PATH": path, "LANG": "C.UTF-8", "MOCK_API_KEY": "dummy"}


def _run_isolated(script: Json, home: Path, cwd: Path, codex: str) -> list[Json]:
    """Play every run. Call it only where loopback is the sole network interface."""
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    results: list[Json] = []
    thread = script.get("thread", "")
    for run in script["runs"]:
        model = Model(run)
        mode = run.get("mode", "new")
        command = [codex, "exec", *run.get("flags", FLAGS), *([] if mode == "new" else [mode, thread]), run["prompt"]]
        with serve(model) as port:
            env = configure(script, home, port)
            done = subprocess.run(
                command,
                cwd=cwd,
                env=env,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                timeout=run.get("timeout", 90),
            )
        events = [json.loads(line) for line in done.stdout.split("\n") if line.startswith("{")]
        thread = next((e["thread_id"] for e in events if "thread_id" in e), thread)
        results.append(
            {
                "thread_id": thread,
                "exit_code": done.returncode,
                "events": events,
                "stderr": done.stderr,
                "unused_steps": len(model.steps),
                "requests": model.requests,
            }
        )
    return results


def _interact(script: Json, home: Path, cwd: Path, codex: str) -> int:
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    run = script["runs"][0]
    trust = f'[projects.{json.dumps(str(cwd))}]\ntrust_level = "trusted"'
    with serve(Model(run)) as port:
        env = configure({**script, "config": f"{script.get('config', '')}\n{trust}"}, home, port)
        env["TERM"] = "xterm-256color"
        return subprocess.run([codex, *run["flags"]], cwd=cwd, env=env, timeout=run.get("timeout", 180)).returncode


def drive(script: Json, home: Path, cwd: Path, codex: str | None = None) -> list[Json]:
    """Play `script` in a new network namespace and return one result per run."""
    codex = codex or os.environ.get("CODEX_BIN")
    if not codex:
        raise SystemExit("give the client's path with --codex or CODEX_BIN")
    job = [os.readlink(NETNS), script, *(os.path.abspath(path) for path in (home, cwd, codex))]
    unshare = ["unshare", "-n"] if os.geteuid() == 0 else ["unshare", "-r", "-n"]
    command = [*unshare, sys.executable, os.path.abspath(__file__), "--isolated"]
    done = subprocess.run(command, input=json.dumps(job), stdout=subprocess.PIPE, text=True, check=True)
    results: list[Json] = json.loads(done.stdout)
    return results


def main() -> int:
    if sys.argv[1:] == ["--isolated"]:
        outer, script, home, cwd, codex = json.load(sys.stdin)
        if os.readlink(NETNS) == outer:
            raise SystemExit("not in a new network namespace")
        json.dump(_run_isolated(script, Path(home), Path(cwd), codex), sys.stdout)
        return 0
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("script", type=Path)
    parser.add_argument("--home", type=Path, required=True, help="throwaway HOME")
    parser.add_argument("--cwd", type=Path, required=True)
    parser.add_argument("--codex", help="client binary (default: $CODEX_BIN)")
    parser.add_argument("--requests", type=Path, help="save the client's API requests here")
    parser.add_argument("--tui", action="store_true")
    parser.add_argument("--outer", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.tui and not args.outer:
        flags = "-n" if os.geteuid() == 0 else "-rn"
        os.execvp("unshare", ["unshare", flags, sys.executable, *sys.argv, "--outer", os.readlink(NETNS)])
    if args.tui:
        if os.readlink(NETNS) == args.outer:
            raise SystemExit("not in a new network namespace")
        return _interact(json.loads(args.script.read_text()), args.home, args.cwd, args.codex)
    results = drive(json.loads(args.script.read_text()), args.home, args.cwd, args.codex)
    requests = [result.pop("requests") for result in results]
    if args.requests:
        args.requests.write_text(json.dumps(requests))
    for result in results:
        print(json.dumps(result))
    return int(any(result["exit_code"] for result in results))


if __name__ == "__main__":
    sys.exit(main())
