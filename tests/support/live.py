"""Both real clients behind one interface, and `rashomon replay` run against their scripted servers with no network."""

import json
import os
import signal
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

if __name__ == "__main__":
    sys.path.insert(0, str(Path(__file__).parent.parent))

from support import drive_claude, drive_codex
from support.machine import RASHOMON, eventually


class Claude:
    agent, program, other_model = "claude-code", "claude", "claude-sonnet-5-6"
    dollar = 50_000  # output tokens of the default model

    def __init__(self, machine, binary):
        self.machine, self.binary = machine, binary
        # `install` asks for its version, and not even that may reach a network.
        offline = f"unshare {'-n' if os.geteuid() == 0 else '-rn'}"
        launcher = machine.bin / self.program
        launcher.write_text(
            f'#!/bin/sh\n[ "$1" = --version ] && exec {offline} "{binary}" "$1"\nexec "{binary}" "$@"\n'
        )
        launcher.chmod(0o755)

    def usage(self, usd):
        return {"usage": {"input_tokens": 0, "output_tokens": round(usd * self.dollar)}}

    def sh(self, command, usd=0.01):
        return {"tools": [{"name": "Bash", "input": {"command": command}}], **self.usage(usd)}

    def say(self, text, usd=0.01):
        return {"text": text, **self.usage(usd)}

    def fail(self):
        return {"error": {"status": 500}}

    def delegate(self, marker, usd=0.01, background=False):
        task = {"description": "Help", "prompt": marker, "subagent_type": "general-purpose"}
        return [{"tools": [{"name": "Agent", "input": {**task, "run_in_background": background}}], **self.usage(usd)}]

    def run(self, prompt, steps, session=None, agents=None, model=None):
        script = {"prompt": prompt, "turns": steps, "agents": agents or {}}
        args = [*(["--resume", session] if session else []), *(["--model", model] if model else [])]
        done = drive_claude.drive(
            script, home=self.machine.home, cwd=self.machine.project, claude=self.binary, args=args
        )
        return SimpleNamespace(session=done.session_id, requests=done.requests, shown=done.stdout + done.stderr)

    def converse(self, *turns):
        """Each turn is a prompt and the model's steps. Returns the session's id."""
        session = None
        for prompt, *steps in turns:
            session = self.run(prompt, steps, session).session
        return session

    def replay(self, *args, steps, config="", interrupt_at=None):
        """With `interrupt_at`, presses Ctrl-C once that file exists."""
        job = [self.agent, [*map(str, args)], steps, config, interrupt_at and str(interrupt_at)]
        (self.machine.root / "tmp").mkdir(exist_ok=True)
        done = subprocess.run(
            ["unshare", "-n" if os.geteuid() == 0 else "-rn", sys.executable, __file__],
            input=json.dumps(job),
            stdout=subprocess.PIPE,
            text=True,
            env={**os.environ, "TMPDIR": str(self.machine.root / "tmp")},
            check=True,
        )
        result = SimpleNamespace(**json.loads(done.stdout))
        assert "Traceback" not in result.stderr, result.stderr
        result.turns = [json.loads(line) for line in result.stdout.splitlines()]
        result.copy = max((self.machine.root / "tmp").glob("rashomon-replay-*/*"), key=os.path.getctime, default=None)
        return result


class Codex(Claude):
    agent, program, other_model = "codex", "codex", "gpt-6-astra"
    dollar = 25_000

    def usage(self, usd):
        return {"usage": [0, 0, round(usd * self.dollar), 0]}

    def sh(self, command, usd=0.01):
        return {"js": f"text((await tools.exec_command({json.dumps({'cmd': command})})).output);", **self.usage(usd)}

    def say(self, text, usd=0.01):
        return {"final": text, **self.usage(usd)}

    def fail(self):
        return {"status": 500}

    def delegate(self, marker, usd=0.01):
        spawn = {"name": "spawn_agent", "args": {"task_name": "helper", "message": marker, "fork_turns": "none"}}
        wait = {"name": "wait_agent", "args": {"timeout_ms": 30_000}}
        return [{"call": {**call, "namespace": "collaboration"}, **self.usage(usd / 2)} for call in (spawn, wait)]

    def run(self, prompt, steps, session=None, agents=None, model=None):
        flags = [*drive_codex.FLAGS, "--dangerously-bypass-hook-trust", *(["-m", model] if model else [])]
        run = {"prompt": prompt, "steps": steps, "agents": agents or {}, "flags": flags}
        script = {"thread": session or "", "runs": [{**run, "mode": "resume" if session else "new"}]}
        (done,) = drive_codex.drive(script, self.machine.home, self.machine.project, self.binary)
        shown = json.dumps(done["events"]) + done["stderr"]
        return SimpleNamespace(session=done["thread_id"], requests=done["requests"], shown=shown)


CLIENTS = {"claude": Claude, "codex": Codex}


def _replay(agent, args, steps, config, interrupt_at):
    assert drive_claude.isolated()
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    with ExitStack() as stack:
        if agent == Codex.agent:
            model = drive_codex.Model({"steps": steps})
            port = stack.enter_context(drive_codex.serve(model))
            env = drive_codex.configure({"config": config, "path": os.environ["PATH"]}, Path.home(), port)
        else:
            model = stack.enter_context(drive_claude.MockAPI({"turns": steps}))
            env = drive_claude.client_env(Path.home(), model.url)
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        env["TMPDIR"] = os.environ["TMPDIR"]
        with subprocess.Popen([RASHOMON, "replay", *args], env=env, text=True, **pipes) as replay:
            try:
                if interrupt_at:
                    eventually(Path(interrupt_at).exists, 60)
                    replay.send_signal(signal.SIGINT)
                stdout, stderr = replay.communicate(timeout=120)
            finally:
                replay.terminate()
    requests = [request.get("body", request) for request in model.requests]
    return {"code": replay.returncode, "stdout": stdout, "stderr": stderr, "requests": requests}


if __name__ == "__main__":
    json.dump(_replay(*json.load(sys.stdin)), sys.stdout)


def hooked_client(request, machine):
    """The client that a fixture's parameter names, with rashomon installed for it."""
    made = CLIENTS[request.param](machine, request.getfixturevalue(request.param))
    machine.install(made.agent)
    return made
